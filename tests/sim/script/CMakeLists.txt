sametick_test(script
  SOURCES api_names_test.cpp conditions_test.cpp declaration_test.cpp differential_test.cpp
    exact_math_test.cpp hooks_test.cpp library_test.cpp match_test.cpp modules_test.cpp
    periods_test.cpp records_test.cpp sandbox_test.cpp saved_states_test.cpp spawn_points_test.cpp
    values_test.cpp variables_test.cpp walkers_test.cpp
  LINKS sametick_declare sametick_hoard_game sametick_value_json sametick_map_checks sametick_screen
    sametick_testing PkgConfig::mpfr)

add_subdirectory(hoard)
