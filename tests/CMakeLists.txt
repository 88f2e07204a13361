find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# sametick_test(NAME SOURCES ... LINKS ...) makes the GoogleTest program test-NAME.
function(sametick_test name)
  sametick_program(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE sametick_test_support GTest::gmock GTest::gtest_main)
  # Assertions are slow to optimise and cheap to run.
  target_compile_options(test-${name} PRIVATE -O0)
  gtest_discover_tests(test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# sametick_fuzzer(NAME LINKS ...) builds NAME_fuzz.cpp: as the program fuzz-NAME in the fuzz preset,
# and elsewhere as an object, so that it cannot rot unseen.
function(sametick_fuzzer name)
  cmake_parse_arguments(arg "" "" "LINKS" ${ARGN})
  if(SAMETICK_FUZZ)
    add_executable(fuzz-${name} ${name}_fuzz.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}_fuzz.cpp)
    target_compile_options(fuzz-${name} PRIVATE -O0)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${arg_LINKS})
  sametick_set_rules(fuzz-${name})
endfunction()

add_subdirectory(support)

add_subdirectory(sim/text)
add_subdirectory(sim/core)
add_subdirectory(sim/content)
add_subdirectory(sim/script)
add_subdirectory(games)
add_subdirectory(sim/replay)

add_subdirectory(protocol)
add_subdirectory(server/recording)
add_subdirectory(server/theatre)
add_subdirectory(server/tools)
add_subdirectory(server/room)
add_subdirectory(server/config)
add_subdirectory(client_cli/connection)
add_subdirectory(client_cli/terminal)
add_subdirectory(client_cli/play)
add_subdirectory(e2e)
add_subdirectory(released)

add_subdirectory(fuzz)
