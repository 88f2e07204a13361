sametick_test(config SOURCES configuration_test.cpp LINKS sametick_config)
add_dependencies(test-config sametick-server)
