find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(host)
add_subdirectory(recording)
add_subdirectory(tools)
add_subdirectory(program)
