# Draws a match on a grid of characters. It knows no terminal.
sametick_library(display
  SOURCES camera.cpp canvas.cpp dialogs.cpp effects.cpp feed.cpp fog.cpp hud.cpp inspector.cpp
    map_layer.cpp minimap.cpp scoreboard.cpp screen.cpp status_page.cpp svg.cpp timeline.cpp
    world_picture.cpp
  PUBLIC sametick_client
  PRIVATE fmt::fmt)
