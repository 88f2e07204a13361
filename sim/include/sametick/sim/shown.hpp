#pragma once

#include <string>
#include <vector>

#include <sametick/sim/presentation.hpp>

// The HUD and the menus, as one player is shown them.

namespace sametick::shown {

/// A HUD item that is shown now, with its blanks filled in.
struct HudItem {
  using Type = sametick::HudItem::Type;

  Type type = Type::text;
  std::string label;
  Color color = 0xffffff;
  /// Of a text or a banner.
  std::string text;
  /// Of a bar. `value` may lie outside 0 to `full`, and `full` may be zero.
  double value = 0;
  double full = 0;
  /// Of a list.
  std::vector<std::string> items;
  /// When a countdown reaches zero.
  Tick due;

  friend bool operator==(const HudItem&, const HudItem&) = default;
};

struct MenuEntry {
  std::string label;
  /// What to choose when the player picks this entry.
  Name choice;
  List arguments;
  /// It is shown, and has no choice.
  bool disabled = false;

  friend bool operator==(const MenuEntry&, const MenuEntry&) = default;
};

/// A menu that the player may use now.
struct Menu {
  /// A list or map gives no more entries than make this many.
  static constexpr std::size_t max_entries = 8192;

  Name name;
  std::string title;
  /// The key that opens it. Without one, it opens by itself when it comes to be listed.
  std::string key;
  std::vector<MenuEntry> entries;
  /// The paragraphs above the entries.
  std::vector<std::string> text;
  sametick::Menu::Position position = sametick::Menu::Position::center;
  /// Otherwise it closes when an entry is picked.
  bool stays_open = false;
  /// The choice to send when the player closes it, or empty.
  Name on_close;

  friend bool operator==(const Menu&, const Menu&) = default;
};

/// A value as a player reads it: texts without quotes, and at most two decimals.
std::string display(const Value& value);

}  // namespace sametick::shown
