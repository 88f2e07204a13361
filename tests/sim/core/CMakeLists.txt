add_subdirectory(scenario)
add_subdirectory(reference)

sametick_test(core
  SOURCES
    behaviour_test.cpp determinism_test.cpp entities_test.cpp fixed_test.cpp physics_test.cpp
    queries_test.cpp reference_test.cpp stage.cpp
  LINKS sametick_reference)

# It replaces the allocator, so it is a program of its own.
sametick_test(core-allocation SOURCES allocation_test.cpp
  LINKS sametick_allocation_count sametick_sim)
