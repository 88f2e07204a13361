sametick_test(recording
  SOURCES disk_test.cpp recovery_test.cpp
  LINKS sametick_recording sametick_recording_checks)
set_target_properties(test-recording PROPERTIES UNITY_BUILD ON)

# These run the real program.
find_package(nlohmann_json REQUIRED)
sametick_test(replay-tools
  SOURCES replay_commands_test.cpp restart_test.cpp suite_test.cpp
  LINKS sametick_client sametick_recording_checks nlohmann_json::nlohmann_json)
set_target_properties(test-replay-tools PROPERTIES UNITY_BUILD ON)
add_dependencies(test-replay-tools sametick-server)
