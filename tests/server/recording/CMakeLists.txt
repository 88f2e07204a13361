sametick_test(recording
  SOURCES disk_test.cpp recovery_test.cpp
  LINKS sametick_recording sametick_recording_checks)

# These run the real program.
sametick_test(replay-tools
  SOURCES replay_commands_test.cpp restart_test.cpp suite_test.cpp
  LINKS sametick_client sametick_recording_checks nlohmann_json::nlohmann_json)
add_dependencies(test-replay-tools sametick-server)
