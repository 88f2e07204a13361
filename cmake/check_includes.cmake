# Fails when a file includes a private header of a part that its own part does not link.
# Run as: cmake -DROOT=<source folder> -DRULES=<build folder>/include_rules.cmake -P <this file>
cmake_minimum_required(VERSION 3.25)

macro(allow folder others)
  list(APPEND folders ${folder})
  list(APPEND "allowed_${folder}" ${others})
endmacro()
include(${RULES})
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  file(GLOB files ${folder}/*.cpp ${folder}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines REGEX "^#include \"")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "^#include \"(.*)/[^/]*\".*" "${ROOT}/\\1" included "${line}")
      if(NOT included IN_LIST "allowed_${folder}")
        message(SEND_ERROR "${file}: ${line}: not in a part that this one links")
      endif()
    endforeach()
  endforeach()
endforeach()
