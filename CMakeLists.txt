cmake_minimum_required(VERSION 3.25)
project(sametick VERSION 1.1.0 LANGUAGES CXX
  DESCRIPTION "Authoritative multiplayer game server with a deterministic 2D simulation")

option(SAMETICK_SIM_ONLY "Build only the simulation core, which needs no other library" OFF)
option(SAMETICK_TESTS "Build the tests" OFF)
option(SAMETICK_BENCH "Build the benchmarks" OFF)
option(SAMETICK_FUZZ "Build the fuzz targets as programs (needs Clang)" OFF)
option(SAMETICK_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
if(NOT SAMETICK_SIM_ONLY)
  include(cmake/dependencies.cmake)
  sametick_find_client_dependencies(REQUIRED)
  sametick_find_server_dependencies(REQUIRED)
endif()

add_subdirectory(base)
add_subdirectory(sim)

if(NOT SAMETICK_SIM_ONLY)
  add_subdirectory(protocol)
  add_subdirectory(server)
  add_subdirectory(client)
  add_subdirectory(client_cli)
  # Only the linter needs this one natively. client_web/build.sh builds the page.
  add_subdirectory(client_web/glue EXCLUDE_FROM_ALL)
endif()

if(SAMETICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/client)
  add_subdirectory(examples/embed)
  add_subdirectory(examples/server)
endif()
if(SAMETICK_BENCH)
  add_subdirectory(tests/bench)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

sametick_write_include_rules()
