sametick_test(tools SOURCES commands_test.cpp LINKS pugixml::pugixml)
add_dependencies(test-tools sametick-server)
