# The world and its tick: <sametick/sim/...>.
sametick_library(sim
  SOURCES actions.cpp commands.cpp compare.cpp image_bytes.cpp image_keeper.cpp image_record.cpp
    lifecycle.cpp motion_history.cpp move_and_touch.cpp rewind.cpp saved_states.cpp saved_world_bytes.cpp sleep.cpp tick.cpp
    world.cpp world_events.cpp world_image.cpp world_load.cpp world_observer.cpp world_players.cpp
    world_properties.cpp world_queries.cpp world_save.cpp world_states.cpp world_tiles.cpp
  PUBLIC sametick_values
  PRIVATE sametick_paths sametick_physics)

add_subdirectory(values)
add_subdirectory(store)
add_subdirectory(physics)
add_subdirectory(paths)
