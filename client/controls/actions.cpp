#include "client/controls/actions.hpp"

#include <array>

namespace sametick::controls {

std::span<const StockAction> stock_actions() {
  using enum Action::Type;
  using enum Role;
  static constexpr std::array actions = std::to_array<StockAction>({
      {"pause", {pause}, "space p", replay_viewer},
      {"step_back", {step, {}, -1}, ",", replay_viewer},
      {"step_forward", {step, {}, 1}, ".", replay_viewer},
      {"slower", {speed, {}, -1}, "-", replay_viewer},
      {"faster", {speed, {}, 1}, "+ =", replay_viewer},
      {"seek_back", {seek_by, {}, -5}, "left", replay_viewer},
      {"seek_forward", {seek_by, {}, 5}, "right", replay_viewer},
      {"seek_far_back", {seek_by, {}, -60}, "page_up shift+left", replay_viewer},
      {"seek_far_forward", {seek_by, {}, 60}, "page_down shift+right", replay_viewer},
      {"seek_start", {seek_to, {}, 0}, "home", replay_viewer},
      {"seek_end", {seek_to, {}, 10}, "end", replay_viewer},
      {"inspect_next", {inspect, {}, 1}, "e", replay_viewer},
      {"inspect_previous", {inspect, {}, -1}, "shift+e", replay_viewer},
      {"switch_scripts", {switch_scripts}, "v", replay_viewer},
      {"follow_previous", {follow, {}, -1}, "[", spectator},
      {"follow_next", {follow, {}, 1}, "]", spectator},

      {"move_up", {move, {0, -1}}, "w up k"},
      {"move_left", {move, {-1, 0}}, "a left h"},
      {"move_down", {move, {0, 1}}, "s down j"},
      {"move_right", {move, {1, 0}}, "d right l"},
      {"move_up_left", {move, {-1, -1}}, "y home"},
      {"move_up_right", {move, {1, -1}}, "u page_up"},
      {"move_down_left", {move, {-1, 1}}, "b end"},
      {"move_down_right", {move, {1, 1}}, "n page_down"},
      {"aim_up", {aim, {0, -1}}, "shift+w shift+up shift+k 8", player, player},
      {"aim_left", {aim, {-1, 0}}, "shift+a shift+left shift+h 4", player, player},
      {"aim_down", {aim, {0, 1}}, "shift+s shift+down shift+j 2", player, player},
      {"aim_right", {aim, {1, 0}}, "shift+d shift+right shift+l 6", player, player},
      {"aim_up_left", {aim, {-1, -1}}, "shift+y 7", player, player},
      {"aim_up_right", {aim, {1, -1}}, "shift+u 9", player, player},
      {"aim_down_left", {aim, {-1, 1}}, "shift+b 1", player, player},
      {"aim_down_right", {aim, {1, 1}}, "shift+n 3", player, player},
      {"stop", {stop}, "x 5 begin", player, spectator},

      {"chat", {chat}, "t enter", player, spectator},
      {"team_chat", {team_chat}, "shift+t", player, player},
      {"scores", {scores}, "tab"},
      {"minimap", {minimap}, "m"},
      {"network", {network}, "i"},
      {"help", {help}, "? f1"},
      {"leave", {leave}, "esc q"},
  });
  return actions;
}

}  // namespace sametick::controls
