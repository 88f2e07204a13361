sametick_test(core
  SOURCES behaviour_test.cpp button_edges_test.cpp determinism_test.cpp entities_test.cpp
    fixed_test.cpp image_test.cpp movement_page_test.cpp
    paths_test.cpp physics_test.cpp queries_test.cpp
    reference_test.cpp rewind_test.cpp seams_test.cpp walls_test.cpp world_fixture.cpp
  LINKS sametick_paths sametick_reference)

add_subdirectory(scenario)
add_subdirectory(reference)
