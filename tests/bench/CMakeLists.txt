find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)

sametick_program(bench
  SOURCES chipmunk_swarm.cpp main.cpp measure.cpp sametick_swarm.cpp swarm.cpp update_loop.cpp
  LINKS sametick_core fmt::fmt ${CHIPMUNK_LIBRARY})
