find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

sametick_program(bench
  SOURCES chipmunk_swarm.cpp footprint.cpp hard_scenes.cpp main.cpp measure.cpp recording.cpp
    sametick_swarm.cpp swarm.cpp update_loop.cpp
  LINKS sametick_core sametick_host sametick_replay fmt::fmt ${CHIPMUNK_LIBRARY})
target_compile_definitions(bench PRIVATE SAMETICK_ARENA="${PROJECT_SOURCE_DIR}/games/arena")
