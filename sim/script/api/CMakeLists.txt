# What a running script can do to the world.
sametick_library(script_api
  SOURCES entity_api.cpp entity_methods.cpp entity_properties.cpp list_api.cpp part_api.cpp
    script_context.cpp vec_api.cpp world_api.cpp
  PUBLIC sametick_game sametick_sandbox
  PRIVATE fmt::fmt)
