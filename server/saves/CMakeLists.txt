# What passes between a room and the store of saved players. It has no database and no thread.
sametick_library(saves SOURCES store_link.cpp tick_saves.cpp PUBLIC sametick_sim Threads::Threads)
