sametick_library(text SOURCES suggest.cpp table.cpp utf8.cpp)
target_include_directories(sametick_text PUBLIC ${PROJECT_SOURCE_DIR}/sim/include)
