add_subdirectory(scenario)
add_subdirectory(reference)

sametick_test(core
  SOURCES
    behaviour_test.cpp determinism_test.cpp entities_test.cpp fixed_test.cpp physics_test.cpp
    queries_test.cpp reference_test.cpp stage.cpp
  LINKS sametick_reference)
