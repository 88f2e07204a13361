find_package(spdlog REQUIRED)

sametick_library(serve
  SOURCES console_log.cpp reloader.cpp room_keeper.cpp serve.cpp udp_service.cpp
  PUBLIC sametick_recording sametick_room sametick_udp
  PRIVATE sametick_host sametick_key_file spdlog::spdlog fmt::fmt)
