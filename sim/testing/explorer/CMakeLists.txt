# Plays a game by itself in search of bugs, guided by what it has not yet reached.
sametick_library(explorer
  SOURCES archive.cpp argument_picker.cpp checked_match.cpp command_generator.cpp explorer.cpp
    features.cpp finding.cpp searcher.cpp shrink.cpp
  PUBLIC sametick_testing
  PRIVATE sametick_screen sametick_variables)
