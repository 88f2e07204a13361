# What a script declares while its game loads.
sametick_library(declare
  SOURCES declarations.cpp declare_kinds.cpp declare_match.cpp declare_menus.cpp
    declare_references.cpp declare_screen.cpp declare_states.cpp settings.cpp
  PUBLIC sametick_script_api)
