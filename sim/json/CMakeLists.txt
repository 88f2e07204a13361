# How both programs write the simulation's values as JSON.
sametick_library(value_json SOURCES value_json.cpp PUBLIC sametick_values nlohmann_json::nlohmann_json)
