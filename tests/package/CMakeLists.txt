# Another project, which builds the examples against an installed Sametick, or against one that it
# fetches from SAMETICK_GIT.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SAMETICK_GIT)
  include(FetchContent)
  FetchContent_Declare(sametick GIT_REPOSITORY ${SAMETICK_GIT} GIT_TAG ${SAMETICK_COMMIT})
  FetchContent_MakeAvailable(sametick)
else()
  find_package(sametick 1.0 REQUIRED COMPONENTS ${PARTS})
endif()

foreach(part IN LISTS PARTS)
  string(REPLACE sim embed example ${part})
  add_executable(${example} ../../examples/${example}/main.cpp)
  target_link_libraries(${example} PRIVATE sametick::${part})
endforeach()
