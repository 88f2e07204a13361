# How every part of the project is declared, so that all share one set of rules.

function(sametick_set_rules target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Naming only the fields that differ from their defaults is the house style.
    -Wno-missing-field-initializers
    $<$<BOOL:${SAMETICK_WERROR}>:-Werror>)
  set_property(GLOBAL APPEND PROPERTY sametick_parts ${target})
endfunction()

# sametick_library(NAME SOURCES ... [PUBLIC libraries] [PRIVATE libraries]) makes sametick_NAME.
function(sametick_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(sametick_${name} STATIC ${arg_SOURCES})
  add_library(sametick::${name} ALIAS sametick_${name})
  target_link_libraries(sametick_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(sametick_${name} PROPERTIES EXPORT_NAME ${name})
  sametick_set_rules(sametick_${name})
endfunction()

# sametick_program(NAME SOURCES ... LINKS ...)
function(sametick_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINKS})
  sametick_set_rules(${name})
endfunction()

# sametick_schema(NAME a.fbs ...) makes sametick_NAME, which offers <a_generated.h>.
add_custom_target(sametick_generated)
function(sametick_schema name)
  cmake_parse_arguments(arg "" "" "FLAGS" ${ARGN})
  set(folder ${PROJECT_BINARY_DIR}/generated/${name})
  set(schemas ${arg_UNPARSED_ARGUMENTS})
  list(TRANSFORM schemas REPLACE "^(.*/)?([^/]+)\\.fbs$" "${folder}/\\2_generated.h"
    OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${headers} DEPENDS ${schemas}
    COMMAND flatbuffers::flatc --cpp --scoped-enums ${arg_FLAGS} -o ${folder} ${schemas}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(sametick_${name} INTERFACE ${headers})
  target_include_directories(sametick_${name} SYSTEM INTERFACE $<BUILD_INTERFACE:${folder}>)
  target_link_libraries(sametick_${name} INTERFACE flatbuffers::flatbuffers)
  set_target_properties(sametick_${name} PROPERTIES EXPORT_NAME ${name})
  add_dependencies(sametick_generated sametick_${name})
endfunction()

# Lists, for each part, the folders of the parts that it links. check_includes.cmake reads the list.
function(sametick_write_include_rules)
  get_property(parts GLOBAL PROPERTY sametick_parts)
  set(rules "")
  foreach(part IN LISTS parts)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(pending ${part} LINK_LIBRARIES)
    set(allowed ${folder})
    while(pending)
      list(POP_FRONT pending link)
      if(link IN_LIST parts)
        get_target_property(link_folder ${link} SOURCE_DIR)
        get_target_property(more ${link} INTERFACE_LINK_LIBRARIES)
        list(APPEND allowed ${link_folder})
        if(more)
          list(APPEND pending ${more})
        endif()
      endif()
    endwhile()
    string(APPEND rules "allow(\"${folder}\" \"${allowed}\")\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include_rules.cmake CONTENT "${rules}" @ONLY)
endfunction()
