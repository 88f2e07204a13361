# The commands of `sametick-server`, behind the public entry point <sametick/server/main.hpp>.
sametick_library(server
  SOURCES check.cpp command_line.cpp console_host.cpp coverage_output.cpp entity_argument.cpp
    explore.cpp failure_folder.cpp game_port.cpp junit.cpp match_file.cpp new_game.cpp
    parallel_verify.cpp progress_line.cpp recording_test.cpp replay_dump.cpp replay_info.cpp
    replay_input.cpp replay_profile.cpp replay_serve.cpp replay_trace.cpp replay_trim.cpp
    replay_verify.cpp serve.cpp server_process.cpp simulate.cpp test_command.cpp test_files.cpp
    trial_match.cpp
  PUBLIC sametick_sim
  PRIVATE sametick_admin sametick_agones sametick_cli sametick_explorer sametick_json
    sametick_key_file sametick_replay_rooms sametick_testing sametick_value_json CLI11::CLI11
    sametick_screen sametick_web fmt::fmt pugixml::pugixml)
target_include_directories(sametick_server PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
# The flags are parsed once, and CLI11 is slow to optimise.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS -O0)
