# The libraries that the client and the server link. Installed with the package, whose users link
# them too. `mode` is REQUIRED or QUIET.

macro(sametick_find_client_dependencies mode)
  find_package(Threads ${mode})
  find_package(fmt ${mode})
  find_package(FlatBuffers ${mode} NAMES FlatBuffers Flatbuffers flatbuffers)
  find_package(PkgConfig ${mode})
  pkg_check_modules(sodium ${mode} IMPORTED_TARGET libsodium)
  pkg_check_modules(zstd ${mode} IMPORTED_TARGET libzstd)
endmacro()

# Makes the target NAME::NAME for a library that not every system describes to CMake or pkg-config.
macro(sametick_find_bare_library mode name header package)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE_DIR ${header})
  if(${name}_LIBRARY AND ${name}_INCLUDE_DIR)
    set(${name}_FOUND TRUE)
    if(NOT TARGET ${name}::${name})
      add_library(${name}::${name} UNKNOWN IMPORTED)
      set_target_properties(${name}::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
    endif()
  elseif("${mode}" STREQUAL "REQUIRED")
    message(FATAL_ERROR "The library ${name} is missing. Debian calls it ${package}.")
  endif()
endmacro()

# Beyond the client's.
macro(sametick_find_server_dependencies mode)
  find_package(CLI11 ${mode})
  find_package(nlohmann_json ${mode})
  find_package(prometheus-cpp ${mode})
  find_package(pugixml ${mode})
  find_package(tomlplusplus ${mode})
  find_package(ZLIB ${mode})
  pkg_check_modules(crypto ${mode} IMPORTED_TARGET libcrypto)
  pkg_check_modules(icu ${mode} IMPORTED_TARGET icu-uc icu-i18n)
  pkg_check_modules(libpq ${mode} IMPORTED_TARGET libpq)
  pkg_check_modules(sqlite3 ${mode} IMPORTED_TARGET sqlite3>=3.35)
  pkg_check_modules(mpfr ${mode} IMPORTED_TARGET mpfr)
  pkg_check_modules(xxhash ${mode} IMPORTED_TARGET libxxhash)
  sametick_find_bare_library(${mode} http_parser http_parser.h libhttp-parser-dev)
  sametick_find_bare_library(${mode} wslay wslay/wslay.h libwslay-dev)
endmacro()
