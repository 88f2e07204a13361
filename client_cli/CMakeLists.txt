add_subdirectory(connection)

add_subdirectory(display)
add_subdirectory(launch)
add_subdirectory(headless)
add_subdirectory(bots)
add_subdirectory(terminal)
add_subdirectory(play)
add_subdirectory(program)
