# Health, metrics, bans and the admin API, and the commands that call them.
sametick_library(admin
  SOURCES access.cpp admin_command.cpp admin_verbs.cpp api.cpp api_players.cpp api_rooms.cpp
    api_saved.cpp ban_list.cpp body.cpp metrics.cpp
  PUBLIC sametick_http sametick_scheduler
  PRIVATE sametick_cli sametick_json fmt::fmt prometheus-cpp::core)
# The JSON library is slow to optimise, and nothing here is called often.
target_compile_options(sametick_admin PRIVATE -O0)
