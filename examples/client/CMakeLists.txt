sametick_program(example-client SOURCES main.cpp LINKS sametick::client)
