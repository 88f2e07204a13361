# What one player is shown of a world: the HUD, menus, and what lies in sight.
sametick_library(screen
  SOURCES resolve.cpp viewer.cpp visible_part.cpp
  PUBLIC sametick_sim)
