# find_package(sametick COMPONENTS sim client server) gives sametick::sim, sametick::client and
# sametick::server. With no components it gives those whose own dependencies are installed. The
# simulation has none.

include(${CMAKE_CURRENT_LIST_DIR}/sametick-sim.cmake)
set(sametick_sim_FOUND TRUE)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(sametick_wanted ${sametick_FIND_COMPONENTS})
set(sametick_mode QUIET)
if(NOT sametick_wanted)
  set(sametick_wanted client server)
elseif(sametick_FIND_REQUIRED)
  set(sametick_mode REQUIRED)
endif()

macro(sametick_load part)
  set(sametick_${part}_FOUND TRUE)
  foreach(sametick_needed ${ARGN})
    if(NOT ${sametick_needed}_FOUND)
      set(sametick_${part}_FOUND FALSE)
    endif()
  endforeach()
  if(sametick_${part}_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/sametick-${part}.cmake)
  endif()
endmacro()

if(sametick_wanted MATCHES "client|server" AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/sametick-client.cmake)
  sametick_find_client_dependencies(${sametick_mode})
  sametick_load(client Threads fmt FlatBuffers sodium zstd)
endif()
if(sametick_wanted MATCHES "server" AND sametick_client_FOUND)
  sametick_find_server_dependencies(${sametick_mode})
  sametick_load(server CLI11 nlohmann_json prometheus-cpp pugixml tomlplusplus ZLIB
    crypto http_parser icu libpq mpfr sqlite3 wslay xxhash)
endif()

foreach(sametick_part IN LISTS sametick_FIND_COMPONENTS)
  if(sametick_FIND_REQUIRED_${sametick_part} AND NOT sametick_${sametick_part}_FOUND)
    set(sametick_FOUND FALSE)
    set(sametick_NOT_FOUND_MESSAGE "The component ${sametick_part} or one of its libraries is missing.")
  endif()
endforeach()
