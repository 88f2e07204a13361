# What a client shares with the server: value types, the tile map and the movement function.
sametick_library(values SOURCES fixed.cpp PUBLIC sametick_text)
