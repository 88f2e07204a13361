# Most of these run the real program.
sametick_test(commands
  SOURCES commands_test.cpp debugging_test.cpp parallel_verify_test.cpp replay_commands_test.cpp
    restart_test.cpp safety_test.cpp suite_test.cpp
  LINKS sametick_client sametick_recording_checks sametick_server nlohmann_json::nlohmann_json
    pugixml::pugixml)
add_dependencies(test-commands sametick sametick-server)
