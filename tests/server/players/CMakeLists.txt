sametick_test_library(test_databases SOURCES test_database.cpp
  PUBLIC sametick_players sametick_test_support)

sametick_test(players
  SOURCES bank.cpp changing_games_test.cpp leases_test.cpp saving_test.cpp store_test.cpp
    trade_simulation_test.cpp
  LINKS sametick_replay sametick_rig sametick_test_databases)
