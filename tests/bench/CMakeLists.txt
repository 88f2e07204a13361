find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

sametick_program(bench
  SOURCES chipmunk_swarm.cpp footprint.cpp hard_scenes.cpp keyframes.cpp lua_floor.cpp main.cpp
    measure.cpp paths.cpp recording.cpp sametick_swarm.cpp swarm.cpp thinkers.cpp update_loop.cpp
  LINKS sametick_sim sametick_interpreter sametick_server sametick_replay sametick_storage fmt::fmt
    ${CHIPMUNK_LIBRARY})
target_compile_definitions(bench PRIVATE SAMETICK_ARENA="${PROJECT_SOURCE_DIR}/games/arena")

# The scenes that run the real server program.
if(NOT TARGET sametick_callers)
  add_subdirectory(../support/callers callers)
endif()
target_sources(bench PRIVATE floor.cpp load_client.cpp netplay.cpp players.cpp process.cpp
  room_threads.cpp saves.cpp served_game.cpp threaded_room.cpp)
target_link_libraries(bench PRIVATE sametick_callers sametick_client sametick_http sametick_json
  sametick_messages sametick_scheduler sametick_udp)
target_compile_definitions(bench PRIVATE
  SAMETICK_BENCH_GAMES="${CMAKE_CURRENT_SOURCE_DIR}/games"
  SAMETICK_SERVER="$<TARGET_FILE:sametick-server>")
add_dependencies(bench sametick-server)
