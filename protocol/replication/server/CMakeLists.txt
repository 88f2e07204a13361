# The end that shows a world to many clients.
sametick_library(replication_server
  SOURCES client_replicator.cpp describe_game.cpp event_router.cpp hud_replicator.cpp
    input_queue.cpp interest_set.cpp interest_set_sending.cpp map_bands.cpp replication_cache.cpp
    replicator.cpp roster.cpp snapshot_writer.cpp structured_states.cpp value_formatter.cpp
  PUBLIC sametick_messages sametick_screen sametick_sim)
