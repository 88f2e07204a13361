# The store of saved players: its leases, transactions and leaderboards, on SQLite or PostgreSQL.
sametick_library(players
  SOURCES database.cpp leaderboards.cpp match_saver.cpp player_store.cpp player_tables.cpp
    postgres_database.cpp resumed_player.cpp sqlite_database.cpp store_address.cpp
  PUBLIC sametick_log sametick_saves
  PRIVATE sametick_files sametick_json sametick_value_json fmt::fmt PkgConfig::libpq
    PkgConfig::sqlite3)
