# The commands that need no network.
sametick_library(tools
  SOURCES check.cpp junit.cpp new_game.cpp simulate.cpp test_command.cpp trial_match.cpp
  PUBLIC sametick_host
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads)
