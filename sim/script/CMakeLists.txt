sametick_library(script
  SOURCES
    # The sandbox.
    base_library.cpp hidden_state.cpp key_order.cpp math_library.cpp pattern.cpp sandbox.cpp
    stack.cpp stock_library.cpp string_library.cpp table_library.cpp
    # What a game declares.
    datum.cpp declarations.cpp declare_kinds.cpp declare_match.cpp declare_screen.cpp settings.cpp
    # What it does to the world.
    entity_api.cpp entity_methods.cpp entity_properties.cpp part_api.cpp stage.cpp vec_api.cpp
    world_api.cpp
    # The match.
    match.cpp open_game.cpp placement.cpp rounds.cpp spawn_points.cpp
    # A game's tests.
    expectations.cpp scenario.cpp test_api.cpp
  PUBLIC sametick_sim sametick_content
  PRIVATE ${LUA_LIBRARIES})
target_include_directories(sametick_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
# A fused multiply and add rounds once where two operations round twice, and only some processors have it.
target_compile_options(sametick_script PRIVATE -ffp-contract=off)
