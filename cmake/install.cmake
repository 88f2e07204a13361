# What `cmake --install` and CPack give. The component `programs` is all that players and hosts
# need, and `development` is for other CMake projects.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sametick)

# Exports a library, with those beneath it that no earlier call has exported.
function(sametick_export part)
  set(pending sametick_${part})
  while(pending)
    list(POP_FRONT pending target)
    if(NOT target MATCHES "^sametick_" OR target IN_LIST exported)
      continue()
    endif()
    list(APPEND exported ${target})
    install(TARGETS ${target} EXPORT sametick-${part} COMPONENT development
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    get_target_property(links ${target} LINK_LIBRARIES)
    if(links)
      list(APPEND pending ${links})
    endif()
  endwhile()
  set(exported ${exported} PARENT_SCOPE)
  install(EXPORT sametick-${part} NAMESPACE sametick:: DESTINATION ${config_folder}
    COMPONENT development)
endfunction()

sametick_export(sim)
install(DIRECTORY base/include/ sim/include/ TYPE INCLUDE COMPONENT development
  FILES_MATCHING PATTERN *.hpp)
write_basic_package_version_file(sametick-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/sametick-config.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/sametick-config-version.cmake
  DESTINATION ${config_folder} COMPONENT development)
if(SAMETICK_SIM_ONLY)
  return()
endif()

sametick_export(client)
sametick_export(server)
install(DIRECTORY protocol/include/ client/include/ server/include/
  TYPE INCLUDE COMPONENT development FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY protocol/schema/ DESTINATION share/sametick/schema COMPONENT development
  FILES_MATCHING PATTERN *.fbs)

# The server looks for its games in ../share/sametick, from wherever it is.
install(TARGETS sametick sametick-server DESTINATION bin COMPONENT programs)
include(cmake/shipped_files.cmake)
# The page is there only if client_web/build.sh has built it.
install(DIRECTORY ${PROJECT_BINARY_DIR}/web DESTINATION share/sametick COMPONENT programs OPTIONAL
  FILES_MATCHING REGEX "\\.(css|html|js|svg|wasm)$")
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/sametick
  COMPONENT programs)
# Lua is linked into the programs, and its licence asks that its notice goes with them.
file(READ ${LUA_INCLUDE_DIR}/lua.h lua_header)
string(REGEX MATCH "\\* Copyright \\(C\\) 1994.*SOFTWARE\\.\n" lua_notice "${lua_header}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lua-copyright CONTENT "${lua_notice}" @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lua-copyright DESTINATION share/doc/sametick COMPONENT programs)
install(PROGRAMS docker/sametick-guest DESTINATION share/sametick COMPONENT programs)

# The programs print their own man pages and completions.
function(sametick_install_manual program format folder name)
  set(file ${PROJECT_BINARY_DIR}/manual/${name})
  install(CODE "
    file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/manual\")
    execute_process(COMMAND \"$<TARGET_FILE:${program}>\" manual ${format}
      OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)" COMPONENT programs)
  install(FILES ${file} DESTINATION share/${folder} COMPONENT programs)
endfunction()

foreach(program sametick sametick-server)
  sametick_install_manual(${program} man man/man6 ${program}.6)
  sametick_install_manual(${program} bash bash-completion/completions ${program})
  sametick_install_manual(${program} zsh zsh/vendor-completions _${program})
  sametick_install_manual(${program} fish fish/vendor_completions.d ${program}.fish)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Sametick")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DESCRIPTION "A server, clients for terminals and browsers, games in Lua, and the C++ libraries beneath them.")
include(CPack)
