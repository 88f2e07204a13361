# Turns keys and the mouse into a player's input. It knows no terminal.
sametick_library(controls
  SOURCES actions.cpp bindings.cpp bindings_file.cpp controls.cpp held_keys.cpp hints.cpp
    input_event.cpp keyboard_advice.cpp pointer.cpp spectating.cpp
  PUBLIC sametick_display
  PRIVATE sametick_toml fmt::fmt)
# toml++ is slow to optimise.
set_source_files_properties(bindings_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS -O0)
