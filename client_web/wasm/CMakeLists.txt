# The client as WebAssembly. This is a project of its own, since it needs Emscripten's compiler and
# none of the server's libraries. ../build.sh runs it.
cmake_minimum_required(VERSION 3.25)
project(sametick_wasm LANGUAGES CXX)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)

# The host's headers would clash with Emscripten's, so only these are let through.
set(host_headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${host_headers})
foreach(name flatbuffers fmt nlohmann sodium sodium.h zstd.h zstd_errors.h)
  find_file(header_${name} ${name} PATHS /usr/include /usr/local/include
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${header_${name}} ${host_headers}/${name} SYMBOLIC)
endforeach()

find_program(flatc flatc REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS ${root}/protocol/schema/*.fbs)
list(TRANSFORM schemas REPLACE "^.*/([^/]+)\\.fbs$" "${host_headers}/\\1_generated.h"
  OUTPUT_VARIABLE generated)
add_custom_command(OUTPUT ${generated} DEPENDS ${schemas}
  COMMAND ${flatc} --cpp --scoped-enums -o ${host_headers} ${schemas})

add_executable(client ${generated})
foreach(folder base/json base/text client/connection client/controls client/display client_web/glue
    protocol/messages protocol/replication/client protocol/transport sim/core/physics/movement
    sim/core/values)
  file(GLOB sources CONFIGURE_DEPENDS ${root}/${folder}/*.cpp)
  # These need sockets or files, or only a server runs them.
  list(FILTER sources EXCLUDE REGEX "/(bindings_file|driver|key_files|listener|version_line)\\.cpp$")
  target_sources(client PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(client PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP SUFFIX .wasm)
target_include_directories(client PRIVATE ${root}
  ${root}/base/include ${root}/client/include ${root}/protocol/include ${root}/sim/include)
target_include_directories(client SYSTEM PRIVATE ${host_headers})
target_compile_definitions(client PRIVATE FMT_HEADER_ONLY NDEBUG)
target_compile_options(client PRIVATE -std=c++20 -Os -fwasm-exceptions
  -include ${PROJECT_SOURCE_DIR}/compatibility.hpp)
# What stays undefined is libsodium and zstd. The module imports those from page/libraries.ts.
target_link_options(client PRIVATE -Os -fwasm-exceptions --no-entry -sSTANDALONE_WASM -sWASM_BIGINT
  -sALLOW_MEMORY_GROWTH -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
