sametick_program(example-server SOURCES main.cpp LINKS sametick::server)
