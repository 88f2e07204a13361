sametick_test(script
  SOURCES api_names_test.cpp declaration_test.cpp library_test.cpp match_test.cpp sandbox_test.cpp
  LINKS sametick_script ${LUA_LIBRARIES})
target_include_directories(test-script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})

add_test(NAME script.whole_api COMMAND sametick-server test ${CMAKE_CURRENT_SOURCE_DIR}/whole_api)
