sametick_library(bots SOURCES bots.cpp histogram.cpp PUBLIC sametick_launch PRIVATE fmt::fmt)
