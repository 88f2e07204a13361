add_subdirectory(connection)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(display)
add_subdirectory(launch)
add_subdirectory(headless)
add_subdirectory(bots)
add_subdirectory(terminal)
add_subdirectory(play)
add_subdirectory(program)

# Many small files that share their headers compile several times as fast as one.
set_target_properties(sametick_display sametick_launch sametick_headless sametick_bots
  sametick_terminal sametick_play
  PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
