# What each release promised to keep working. Nothing in the numbered folders is ever changed.
add_test(NAME released.1.lua-api COMMAND sametick-server test ${CMAKE_CURRENT_SOURCE_DIR}/1/lua-api)
add_test(NAME released.1.1.lua-api COMMAND sametick-server test ${CMAKE_CURRENT_SOURCE_DIR}/1.1/lua-api)
sametick_program(released-1 SOURCES 1/program.cpp LINKS sametick::client sametick::server)

sametick_test(released SOURCES files_test.cpp second_release_test.cpp traffic_test.cpp
  LINKS sametick_replay sametick_replication_client)
add_dependencies(test-released released-1 sametick sametick-server)
