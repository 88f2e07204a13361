sametick_test(client-library SOURCES driver_test.cpp LINKS sametick_client)
add_dependencies(test-client-library sametick-server example-client)
