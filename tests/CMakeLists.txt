find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is slow to optimise and cheap to run, since it spends its time in the product.
add_compile_options(-O0)

# Most of the time that it takes to compile a test goes to parsing these headers, so all tests share
# one precompiled copy. The lint preset does without it, and so finds any include that is missing.
add_library(sametick_test_headers OBJECT precompiled.cpp)
sametick_set_rules(sametick_test_headers)
target_link_libraries(sametick_test_headers PRIVATE GTest::gmock)
target_precompile_headers(sametick_test_headers PRIVATE precompiled.hpp)

# sametick_test_library(NAME ...) is sametick_library for code that tests share.
function(sametick_test_library name)
  sametick_library(${name} ${ARGN})
  target_link_libraries(sametick_${name} PRIVATE GTest::gmock)
  target_precompile_headers(sametick_${name} REUSE_FROM sametick_test_headers)
endfunction()

# sametick_test(NAME SOURCES ... LINKS ...) makes the GoogleTest program test-NAME.
function(sametick_test name)
  sametick_program(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE sametick_test_support GTest::gmock GTest::gtest_main)
  target_precompile_headers(test-${name} REUSE_FROM sametick_test_headers)
  gtest_discover_tests(test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# sametick_fuzzer(NAME LINKS ...) makes the program fuzz-NAME of NAME_fuzz.cpp in the fuzz preset.
# Elsewhere it is not built, but the linter reads it, so that it cannot rot unseen.
function(sametick_fuzzer name)
  cmake_parse_arguments(arg "" "" "LINKS" ${ARGN})
  if(SAMETICK_FUZZ)
    add_executable(fuzz-${name} ${name}_fuzz.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${name}_fuzz.cpp)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${arg_LINKS})
  sametick_set_rules(fuzz-${name})
endfunction()

# What several folders of tests share.
add_subdirectory(support)
add_subdirectory(rig)

# These mirror the source.
add_subdirectory(base/log)
add_subdirectory(base/names)
add_subdirectory(base/text)
add_subdirectory(sim/core)
add_subdirectory(sim/content)
add_subdirectory(sim/script)
add_subdirectory(sim/replay)
add_subdirectory(sim/testing)
add_subdirectory(protocol/transport)
add_subdirectory(protocol/udp)
add_subdirectory(protocol/replication)
add_subdirectory(server/players)
add_subdirectory(server/room)
add_subdirectory(server/config)
add_subdirectory(server/storage)
add_subdirectory(server/scheduler)
add_subdirectory(server/replay)
add_subdirectory(server/http)
add_subdirectory(server/websocket)
add_subdirectory(server/web)
add_subdirectory(server/commands)
add_subdirectory(client/connection)
add_subdirectory(client/display)
add_subdirectory(client/controls)
add_subdirectory(client_cli/terminal)
add_subdirectory(games)

# These cross the whole of it.
add_subdirectory(allocation)
add_subdirectory(e2e)
add_subdirectory(released)
add_subdirectory(fuzz)
add_test(NAME package.secrets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/secrets_test.sh)
