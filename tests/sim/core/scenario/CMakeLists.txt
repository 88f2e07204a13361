# Needs nothing but the core, so that it can be built for any compiler and processor.
sametick_library(scenario SOURCES scenario.cpp PUBLIC sametick_sim)
sametick_program(scenario-checksums SOURCES checksums.cpp LINKS sametick_scenario)
