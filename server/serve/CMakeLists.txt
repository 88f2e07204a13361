sametick_library(serve
  SOURCES console_log.cpp serve.cpp udp_service.cpp
  PUBLIC sametick_config sametick_room sametick_udp
  PRIVATE sametick_admin sametick_agones sametick_host sametick_key_file spdlog::spdlog fmt::fmt)
