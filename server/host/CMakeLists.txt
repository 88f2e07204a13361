# What every command needs in order to run a game on this machine.
sametick_library(host SOURCES game_lookup.cpp script_host.cpp PUBLIC sametick_script)
target_compile_definitions(sametick_host PRIVATE SAMETICK_SOURCE_GAMES="${PROJECT_SOURCE_DIR}/games")
