# The public client library: <sametick/client/...>.
sametick_library(client
  SOURCES client.cpp driver.cpp key_files.cpp link.cpp predictor.cpp session.cpp tick_clock.cpp
  PUBLIC sametick_values
  PRIVATE sametick_replica sametick_udp sametick_key_file fmt::fmt)
target_include_directories(sametick_client PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client_cli/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)
