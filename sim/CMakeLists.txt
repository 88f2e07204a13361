add_subdirectory(text)
add_subdirectory(core)

if(NOT SAMETICK_CORE_ONLY)
  add_subdirectory(content)
  add_subdirectory(json)
  add_subdirectory(script)
  add_subdirectory(replay)
endif()
