sametick_test(play SOURCES bindings_test.cpp held_keys_test.cpp LINKS sametick_play)
