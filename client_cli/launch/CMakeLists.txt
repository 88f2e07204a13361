# What the commands share: finding or starting a server, and writing without waiting.
sametick_library(launch
  SOURCES descriptor.cpp local_server.cpp outlet.cpp room_list.cpp target.cpp
  PUBLIC sametick_client
  PRIVATE sametick_reading fmt::fmt nlohmann_json::nlohmann_json)
