add_subdirectory(callers)

sametick_test_library(test_support
  SOURCES child.cpp files.cpp screen_model.cpp served.cpp
  PUBLIC sametick_callers sametick_files sametick_values)
target_compile_definitions(sametick_test_support PRIVATE
  SAMETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SAMETICK_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
