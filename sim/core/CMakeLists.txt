# What a client shares with the server: value types, the tile map and the movement function.
sametick_library(values
  SOURCES fixed.cpp input.cpp look.cpp movement.cpp tile_map.cpp value.cpp
  PUBLIC sametick_text)

sametick_library(sim
  SOURCES
    actions.cpp catalog.cpp checks.cpp commands.cpp compare.cpp contacts.cpp drifting.cpp
    entity_store.cpp
    hashing.cpp heap_search.cpp lives.cpp loose_grid.cpp motion_hash.cpp
    pair_search.cpp path_finder.cpp physics.cpp
    saved_world_bytes.cpp shapes.cpp sleep.cpp strips.cpp tick.cpp world.cpp world_players.cpp
    world_properties.cpp world_queries.cpp world_save.cpp world_tiles.cpp
  PUBLIC sametick_values)
