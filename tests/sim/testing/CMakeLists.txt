sametick_test(explorer SOURCES explorer_test.cpp LINKS sametick_explorer)
