cmake_minimum_required(VERSION 3.25)
project(sametick VERSION 0.1.0 LANGUAGES CXX)

option(SAMETICK_CORE_ONLY "Build only the simulation core, which needs no other library" OFF)
option(SAMETICK_TESTS "Build the tests" OFF)
option(SAMETICK_BENCH "Build the benchmarks" OFF)
option(SAMETICK_FUZZ "Build the fuzz targets as programs (needs Clang)" OFF)
option(SAMETICK_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
if(NOT SAMETICK_CORE_ONLY)
  find_package(PkgConfig REQUIRED)
  find_package(fmt REQUIRED)
  find_package(FlatBuffers REQUIRED)
endif()

add_subdirectory(sim)

if(NOT SAMETICK_CORE_ONLY)
  add_subdirectory(protocol)
  add_subdirectory(server)
  add_subdirectory(client_cli)
endif()

if(SAMETICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/client)
  add_subdirectory(examples/embed)
endif()
if(SAMETICK_BENCH)
  add_subdirectory(tests/bench)
endif()

sametick_write_include_rules()
