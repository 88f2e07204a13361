# A game's own tests: scenarios, expectations about recordings, invariants and coverage.
sametick_library(testing
  SOURCES coverage.cpp expectations.cpp invariants.cpp scenario.cpp screen_api.cpp test_api.cpp
  PUBLIC sametick_match sametick_replay sametick_sandbox
  PRIVATE sametick_screen sametick_script_api)
target_compile_options(sametick_testing PRIVATE -ffp-contract=off)

add_subdirectory(explorer)
