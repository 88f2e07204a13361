#include "client/controls/hints.hpp"

#include <algorithm>
#include <array>

#include "base/text/ascii.hpp"

namespace sametick::controls {
namespace {

using Keys = std::vector<std::string>;

std::string spoken(std::string key) {
  if (key == "mouse_left") return "click";
  if (key == "mouse_right") return "right click";
  if (key == "begin") return "keypad centre";
  if (key.size() == 7 && key.starts_with("shift+")) return {static_cast<char>(key[6] - 'a' + 'A')};
  return key;
}

/// The keys of several actions side by side, as in `wasd` and `, .`: one text for each set of them.
Keys sets_of(const Bindings& bindings, std::initializer_list<std::string_view> actions) {
  std::vector<Keys> lists;
  for (const std::string_view action : actions) lists.push_back(bindings.keys_of(action));
  Keys sets;
  for (std::size_t i = 0;
       std::all_of(lists.begin(), lists.end(), [&](const Keys& keys) { return i < keys.size(); });
       ++i) {
    std::string run;
    std::string spaced;
    for (const Keys& keys : lists) {
      run += spoken(keys[i]);
      spaced += (spaced.empty() ? "" : " ") + spoken(keys[i]);
    }
    if (spaced == "up left down right") spaced = "arrows";
    if (spaced == "home page_up end page_down") spaced = "keypad";
    if (run == "khjl") run = "hjkl";
    // There is no room for every way to aim.
    if (run != "KHJL" && !spaced.starts_with("shift+up"))
      sets.push_back(run.size() == 4 && lists.size() == 4 ? run : spaced);
  }
  return sets;
}

}  // namespace

void describe_keys(display::Overlays& overlays, const Bindings& bindings,
                   const client::Client& client, Role role, bool has_releases) {
  overlays.brief_hints.clear();
  overlays.all_hints.clear();
  const auto add = [&](const Keys& keys, const std::string& purpose, bool brief = false) {
    if (keys.empty()) return;
    std::string all;
    for (const std::string& key : keys) all += (all.empty() ? "" : ", ") + spoken(key);
    overlays.all_hints.push_back({all, purpose});
    if (brief) overlays.brief_hints.push_back({spoken(keys.front()), ascii_lower_case(purpose)});
  };
  const bool plays = role == Role::player;
  add(sets_of(bindings, {"help"}), "Help", true);
  add(sets_of(bindings, {"pause"}), "Pause", true);
  add(sets_of(bindings, {"seek_back", "seek_forward"}), "Seek", true);
  add(sets_of(bindings, {"seek_far_back", "seek_far_forward"}), "Seek far");
  if (role == Role::replay_viewer) add({"0 to 9", "click"}, "Seek to");
  add(sets_of(bindings, {"step_back", "step_forward"}), "Step", true);
  if (client.timeline().scripts != shown::Timeline::Scripts::only)
    add(sets_of(bindings, {"switch_scripts"}), "Old or new", true);
  add(sets_of(bindings, {"inspect_next", "inspect_previous"}), "Inspect", true);
  add(sets_of(bindings, {"slower", "faster"}), "Speed", true);
  add(sets_of(bindings, {"follow_previous", "follow_next"}), "Follow", true);
  if (plays || client.may_roam()) {
    add(sets_of(bindings, {"move_up", "move_left", "move_down", "move_right"}),
        plays ? "Move" : "Roam", role != Role::replay_viewer);
  }
  if (plays) {
    add(sets_of(bindings, {"move_up_left", "move_up_right", "move_down_left", "move_down_right"}),
        "Diagonals");
  }
  for (int bit = 0; bit < std::ssize(client.game().buttons); ++bit) {
    add(bindings.keys_of({Action::Type::button, {}, bit}),
        client.game().buttons[static_cast<std::size_t>(bit)].label, true);
  }
  for (int i = 0; i < std::ssize(client.menus()); ++i) {
    add(bindings.keys_of({Action::Type::menu, {}, i}),
        client.menus()[static_cast<std::size_t>(i)].title, true);
  }
  for (int i = 0; i < std::ssize(client.game().pointings); ++i) {
    add(bindings.keys_of({Action::Type::point, {}, i}),
        client.game().pointings[static_cast<std::size_t>(i)].label, true);
  }
  if (plays) add(sets_of(bindings, {"stop"}), "Stop", !has_releases);
  if (plays && !client.game().buttons.empty()) {
    Keys aims = sets_of(bindings, {"aim_up", "aim_left", "aim_down", "aim_right"});
    aims.insert(aims.begin(), "mouse");
    add(aims, "Aim");
  }
  add(sets_of(bindings, {"scores"}), "Scores", true);
  add(sets_of(bindings, {"chat"}), "Chat", true);
  if (!client.game().teams.empty()) add(sets_of(bindings, {"team_chat"}), "Team chat");
  add(sets_of(bindings, {"minimap"}), "Minimap");
  add(sets_of(bindings, {"network"}), "Network");
  add(sets_of(bindings, {"leave"}), "Leave", true);
  overlays.advice = has_releases || !plays
                        ? ""
                        : "This terminal does not say when a key is let go. Hold a key to run, and "
                          "add a second to go diagonally or to fire on the move.";
}

}  // namespace sametick::controls
