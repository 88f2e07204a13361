# `sametick play` and `sametick watch`.
sametick_library(play
  SOURCES actions.cpp bindings.cpp controls.cpp held_keys.cpp hints.cpp key_file.cpp lobby.cpp
    play.cpp spectating.cpp
  PUBLIC sametick_terminal
  PRIVATE sametick_toml fmt::fmt)
# toml++ is slow to optimise.
set_source_files_properties(key_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
