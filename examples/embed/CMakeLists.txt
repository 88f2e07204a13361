sametick_program(example-embed SOURCES main.cpp LINKS sametick::sim)
if(SAMETICK_TESTS)
  add_test(NAME example.embed COMMAND example-embed)
  set_tests_properties(example.embed PROPERTIES
    PASS_REGULAR_EXPRESSION "3 sheep eaten.*a copy from tick 60 ends the same"
    FAIL_REGULAR_EXPRESSION "fault|error")
endif()
