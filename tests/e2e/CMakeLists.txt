# The real programs, as their users run them.
sametick_test(e2e
  SOURCES admin_test.cpp agones_test.cpp browser_client.cpp halting_test.cpp headless_test.cpp
    hosted.cpp match_test.cpp process_test.cpp pseudo_terminal.cpp public_host_test.cpp
    rooms_test.cpp saved_players_test.cpp terminal_test.cpp web_listener_test.cpp
  LINKS sametick_client sametick_http sametick_test_databases nlohmann_json::nlohmann_json)
sametick_program(stallable-server SOURCES stallable_main.cpp LINKS sametick_server)
add_dependencies(test-e2e sametick sametick-server example-server stallable-server)
