sametick_test(core SOURCES fixed_test.cpp LINKS sametick_values)
