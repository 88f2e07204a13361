# The `replay` commands, and recordings as tests.
sametick_library(replay_tools
  SOURCES progress_line.cpp recording_test.cpp replay_dump.cpp replay_info.cpp replay_input.cpp
    replay_trim.cpp replay_verify.cpp
  PUBLIC sametick_host
  PRIVATE sametick_recording sametick_value_json fmt::fmt)

# The other commands that need no network.
sametick_library(tools
  SOURCES check.cpp junit.cpp new_game.cpp simulate.cpp test_command.cpp trial_match.cpp
  PUBLIC sametick_host sametick_replay_tools
  PRIVATE sametick_recording fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads)
