# Health, metrics and the admin API, and the commands that call them.
sametick_library(admin
  SOURCES access.cpp admin_command.cpp admin_verbs.cpp api.cpp api_players.cpp api_rooms.cpp body.cpp
    metrics.cpp
  PUBLIC sametick_hall sametick_http
  PRIVATE sametick_host fmt::fmt nlohmann_json::nlohmann_json prometheus-cpp::core)
# The JSON library is slow to optimise, and nothing here is called often.
target_compile_options(sametick_admin PRIVATE -O0)
