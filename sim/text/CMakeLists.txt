sametick_library(text SOURCES manual.cpp suggest.cpp table.cpp utf8.cpp)
target_include_directories(sametick_text PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include>)
target_compile_definitions(sametick_text PRIVATE SAMETICK_VERSION="${PROJECT_VERSION}")
