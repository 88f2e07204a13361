# A project of its own, which takes in the core as any program that embeds it would.
cmake_minimum_required(VERSION 3.25)
project(sametick_portability LANGUAGES CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(SAMETICK_CORE_ONLY ON)
add_subdirectory(${root} sametick)

add_executable(checksums ../sim/core/scenario/checksums.cpp ../sim/core/scenario/scenario.cpp)
target_include_directories(checksums PRIVATE ${root})
target_link_libraries(checksums PRIVATE sametick::core)
