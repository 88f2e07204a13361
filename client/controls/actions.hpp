#pragma once

#include <span>
#include <string_view>

#include <sametick/sim/tile_map.hpp>

namespace sametick::controls {

/// What a key does.
struct Action {
  enum class Type : std::uint8_t {
    move,
    aim,
    stop,
    button,
    menu,
    point,
    chat,
    team_chat,
    scores,
    minimap,
    network,
    help,
    leave,
    follow,
    pause,
    switch_scripts,
    step,
    inspect,
    speed,
    seek_by,
    seek_to,
  };

  Type type = Type::stop;
  /// The direction of a move or an aim.
  Cell direction;
  /// Which button, menu or pointing, which way to follow or step, how many seconds or tenths to
  /// seek.
  int number = 0;

  friend bool operator==(const Action&, const Action&) = default;
};

/// Each can do what the one before it can, apart from taking part.
enum class Role : std::uint8_t { player, spectator, replay_viewer };

/// An action that the client has in every game.
struct StockAction {
  /// The action's name as the file of keys spells it.
  std::string_view name;
  Action action;
  /// The default keys, with spaces between them.
  std::string_view keys;
  /// The first and the last role that have it.
  Role from = Role::player;
  Role to = Role::replay_viewer;
};

/// Where two have the same key, the earlier one gets it.
std::span<const StockAction> stock_actions();

}  // namespace sametick::controls
