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

# Beyond the client's.
macro(sametick_find_server_dependencies mode)
  find_package(CLI11 ${mode})
  find_package(nlohmann_json ${mode})
  find_package(prometheus-cpp ${mode})
  find_package(pugixml ${mode})
  find_package(tomlplusplus ${mode})
  find_package(ZLIB ${mode})
  pkg_check_modules(icu ${mode} IMPORTED_TARGET icu-uc icu-i18n)
  pkg_check_modules(libpq ${mode} IMPORTED_TARGET libpq)
  pkg_check_modules(sqlite3 ${mode} IMPORTED_TARGET sqlite3>=3.35)
  pkg_check_modules(mpfr ${mode} IMPORTED_TARGET mpfr)
  pkg_check_modules(xxhash ${mode} IMPORTED_TARGET libxxhash)

  # http-parser comes with no description for CMake or pkg-config.
  find_library(http_parser_LIBRARY http_parser)
  find_path(http_parser_INCLUDE_DIR http_parser.h)
  if(http_parser_LIBRARY AND http_parser_INCLUDE_DIR)
    set(http_parser_FOUND TRUE)
    if(NOT TARGET http_parser::http_parser)
      add_library(http_parser::http_parser UNKNOWN IMPORTED)
      set_target_properties(http_parser::http_parser PROPERTIES
        IMPORTED_LOCATION ${http_parser_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${http_parser_INCLUDE_DIR})
    endif()
  elseif("${mode}" STREQUAL "REQUIRED")
    message(FATAL_ERROR "The library http-parser is missing. Debian calls it libhttp-parser-dev.")
  endif()
endmacro()
