#include "sim/screen/resolve.hpp"

#include <algorithm>

#include "base/text/utf8.hpp"

namespace sametick::screen {
namespace {

/// A label's blanks can be of any length, and a menu can have thousands of labels.
constexpr std::size_t max_label_characters = 200;

/// `complete` turns false if a blank is unset.
std::string filled(const Template& text, const Viewer& viewer, const EntityNamer& namer,
                   bool& complete) {
  std::string line;
  for (const TextPiece& piece : text) {
    line += piece.text;
    if (!piece.blank) continue;
    const Value value = viewer.read_blank(*piece.blank);
    complete &= value.is_set();
    line += words(value, namer);
  }
  return line;
}

std::string label(const std::string& plain, const Template& text, const Viewer& viewer,
                  const EntityNamer& namer) {
  if (text.empty()) return plain;
  bool complete = true;
  return std::string(first_characters(filled(text, viewer, namer, complete), max_label_characters));
}

void add_entry(shown::Menu& menu, const MenuEntry& entry, const Viewer& viewer,
               const EntityNamer& namer) {
  if (!viewer.shows(entry.shown)) return;
  shown::MenuEntry made{label(entry.label, entry.label_blanks, viewer, namer)};
  if (entry.each_player && entry.label_blanks.empty())
    made.label = viewer.world.player(viewer.item.entity()).name;
  made.disabled = entry.choice.empty() || !viewer.shows(entry.enabled);
  if (!made.disabled) {
    made.choice = entry.choice;
    if (entry.pass || entry.each || entry.each_player)
      made.arguments.push_back(entry.pass ? viewer.read(*entry.pass) : viewer.key);
    made.arguments.insert(made.arguments.end(), entry.arguments.begin(), entry.arguments.end());
  }
  menu.entries.push_back(std::move(made));
}

void add_entries(shown::Menu& menu, const MenuEntry& entry, const Viewer& viewer,
                 const EntityNamer& namer) {
  if (entry.each) {
    viewer.for_each_item(viewer.read(*entry.each), [&](const Viewer& of_item) {
      add_entry(menu, entry, of_item, namer);
      return menu.entries.size() < shown::Menu::max_entries;
    });
  } else if (entry.each_player) {
    for (const EntityId seat : viewer.world.seats()) {
      if (entry.where.empty() || holds(viewer.state(seat, entry.where)))
        add_entry(menu, entry, {viewer.world, viewer.seat, viewer.entity, seat, seat}, namer);
    }
  } else {
    add_entry(menu, entry, viewer, namer);
  }
}

}  // namespace

std::string name_of(const World& world, EntityId id) {
  if (!world.exists(id)) return {};
  const Kind& kind = world.kind(id);
  if (const EntityId seat = &kind == &world.rules().seat ? id : world.seat_of(id))
    return world.player(seat).name;
  const Look* look = world.look(id);
  return look != nullptr && !look->label.empty() ? look->label : kind.name.str();
}

std::string words(const Value& value, const EntityNamer& namer) {
  if (value.type() == Type::entity) return namer(value.entity());
  if (value.type() < Type::list) return shown::display(value);
  std::string text;
  for (std::size_t index = 0; index < value.item_count(); ++index) {
    if (index > 0) text += ", ";
    if (value.type() == Type::map) text += words(value.key(index), namer) + " ";
    text += words(value.item(index), namer);
  }
  return text;
}

std::optional<shown::HudItem> resolve(const HudItem& item, const Viewer& viewer,
                                      const EntityNamer& namer) {
  bool personal = false;
  if (!viewer.seat) {
    for_each_reference(item, [&](const Reference& one) {
      personal |= one.of == Reference::Of::player || one.of == Reference::Of::entity;
    });
  }
  if (personal || !viewer.shows(item.shown)) return std::nullopt;

  shown::HudItem line{item.type, item.label, item.color};
  if (item.type == HudItem::Type::text || item.type == HudItem::Type::banner) {
    bool complete = true;
    line.text = filled(item.text, viewer, namer, complete);
    return complete && !line.text.empty() ? std::optional(std::move(line)) : std::nullopt;
  }
  const Value value = viewer.read(item.value);
  const std::optional<double> amount = number_in(value);
  if (item.type == HudItem::Type::list && value.type() >= Type::list) {
    viewer.for_each_item(value, [&](const Viewer& of_item) {
      const std::string key = value.type() == Type::map ? words(of_item.key, namer) + " " : "";
      line.items.push_back(item.text.empty() ? key + words(of_item.item, namer)
                                             : label({}, item.text, of_item, namer));
      return true;
    });
  } else if (item.type == HudItem::Type::countdown && value.type() == Type::integer) {
    line.due = {value.integer()};
  } else if (item.type == HudItem::Type::bar && amount) {
    line.value = *amount;
    line.full = number_in(item.full_at ? viewer.read(*item.full_at) : item.full).value_or(0);
  } else {
    return std::nullopt;
  }
  return line;
}

std::vector<shown::Menu> resolve(const std::vector<Menu>& menus, const Viewer& viewer,
                                 const EntityNamer& namer) {
  std::vector<shown::Menu> resolved;
  for (const Menu& menu : menus) {
    if (!viewer.seat || !viewer.shows(menu.shown)) continue;
    shown::Menu made{.name = menu.name,
                     .title = label(menu.title, menu.title_blanks, viewer, namer),
                     .key = menu.key,
                     .position = menu.position,
                     .stays_open = menu.stays_open,
                     .on_close = menu.on_close};
    for (const HudItem& paragraph : menu.text) {
      if (const auto line = resolve(paragraph, viewer, namer)) made.text.push_back(line->text);
    }
    for (const MenuEntry& entry : menu.entries) {
      if (made.entries.size() < shown::Menu::max_entries) add_entries(made, entry, viewer, namer);
    }
    resolved.push_back(std::move(made));
  }
  return resolved;
}

std::vector<Choose> all_choices(Menu menu, const Presentation& presentation, const World& world,
                                PlayerNumber player, Cell pointed) {
  const EntityId seat = world.seat(player);
  const Viewer viewer{world, seat, world.controlled_by(seat)};
  shown::Menu made;
  for (MenuEntry& entry : menu.entries) {
    entry.shown = entry.enabled = {};
    entry.where = {};
    add_entries(made, entry, viewer, [](EntityId /*id*/) { return std::string(); });
  }
  const Vec place = Cell::at(world.map().clamp(pointed.middle())).middle();
  std::vector<Choose> choices;
  for (shown::MenuEntry& entry : made.entries) {
    if (entry.disabled) continue;
    const Choice& choice = *std::ranges::find(world.rules().choices, entry.choice, &Choice::name);
    const auto pointing =
        std::ranges::find(presentation.pointings, entry.choice, &Pointing::choice);
    if (pointing != presentation.pointings.end()) {
      const bool is_box = pointing->target == Pointing::Target::box;
      entry.arguments.resize(choice.arguments.size() - (is_box ? 2 : 1));
      if (is_box) entry.arguments.emplace_back(Vec{});
      const EntityId nearest = world.nearest(place, Limits::sight);
      entry.arguments.push_back(
          pointing->target == Pointing::Target::entity ? Value(nearest ? nearest : seat) : place);
    }
    try {
      choices.push_back({player, entry.choice, conform(entry.arguments, choice)});
    } catch (const Error&) {
      // No client would send it.
      continue;
    }
  }
  return choices;
}

}  // namespace sametick::screen
