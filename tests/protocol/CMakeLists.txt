add_subdirectory(transport)
add_subdirectory(udp)
