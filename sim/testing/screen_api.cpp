#include "sim/testing/screen_api.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/replay/wording.hpp"
#include "sim/screen/observer.hpp"
#include "sim/screen/resolve.hpp"

namespace sametick {
namespace {

/// For the player who is the first argument.
struct PlayerScreen {
  explicit PlayerScreen(lua_State* lua)
      : world(world_of(lua)),
        presentation(context_of(lua).game.presentation),
        player(world.player(entity_at(lua, 1, "the player"))) {}

  const World& world;
  const Presentation& presentation;
  const Player& player;
  EntityId seat = world.seat(player.number);
  screen::Viewer viewer{world, seat, world.controlled_by(seat)};
  screen::EntityNamer namer = [this](EntityId id) { return screen::name_of(world, id); };

  std::vector<shown::Menu> menus() const {
    return screen::resolve(presentation.menus, viewer, namer);
  }
};

std::string line_of(const shown::HudItem& item, const World& world) {
  std::string text = item.type == HudItem::Type::list ? replay::comma_list(item.items) : item.text;
  if (item.type == HudItem::Type::bar) {
    text = join_text(shown::display(number_value(item.value)), "/",
                     shown::display(number_value(item.full)));
  } else if (item.type == HudItem::Type::countdown) {
    const int rate = world.rules().tick_rate;
    text = join_text((item.due - world.tick() + rate - 1) / rate, " s");
  }
  return item.label.empty() ? text : join_text(item.label, " ", text);
}

List entities_in_view(const PlayerScreen& shown) {
  const World& world = shown.world;
  const EntityId own = shown.viewer.entity;
  screen::Observer observer{shown.seat, own, own ? world.position(own) : Vec{}, shown.player.sight,
                            shown.presentation.line_of_sight};
  for (const KindDisplay& kind : shown.presentation.kinds) {
    for (const EntityId id : world.entities(kind.name)) {
      if (kind.sight > 0 && world.kind(id).name == kind.name &&
          screen::owning_seat(world, id) == shown.seat)
        observer.more_eyes.push_back({world.position(id), kind.sight});
    }
  }
  List seen;
  for (const EntityId id : world.entities()) {
    if (world.kind_index(id) < 2 || world.look(id) == nullptr) continue;
    if (id == own ||
        (world.visible(id) && world.in_audience(shown.seat, world.kind(id).audience, id) &&
         observer.sees(world.position(id), observer.sight, world.map())))
      seen.emplace_back(id);
  }
  return seen;
}

void set_field(lua_State* lua, const char* name, const Value& value) {
  push_value(lua, value);
  lua_setfield(lua, -2, name);
}

}  // namespace

int push_screen(lua_State* lua) {
  const PlayerScreen shown(lua);
  List hud;
  List banners;
  for (const HudItem& declared : shown.presentation.hud) {
    if (const auto item = screen::resolve(declared, shown.viewer, shown.namer))
      (item->type == HudItem::Type::banner ? banners : hud)
          .emplace_back(line_of(*item, shown.world));
  }
  lua_newtable(lua);
  set_field(lua, "hud", hud);
  set_field(lua, "banners", banners);
  set_field(lua, "entities", entities_in_view(shown));
  lua_newtable(lua);
  for (const shown::Menu& menu : shown.menus()) {
    List entries;
    List disabled;
    for (const shown::MenuEntry& entry : menu.entries)
      (entry.disabled ? disabled : entries).emplace_back(entry.label);
    lua_newtable(lua);
    set_field(lua, "title", menu.title);
    set_field(lua, "text", List(menu.text.begin(), menu.text.end()));
    set_field(lua, "entries", entries);
    set_field(lua, "disabled", disabled);
    lua_setfield(lua, -2, menu.name.str().c_str());
  }
  lua_setfield(lua, -2, "menus");
  return 1;
}

Choose picked_choice(lua_State* lua) {
  const PlayerScreen shown(lua);
  const Name name = name_at(lua, 2, "the menu");
  const std::string_view label = text_at(lua, 3, "the label");
  const std::vector<shown::Menu> menus = shown.menus();
  const auto menu = std::ranges::find(menus, name, &shown::Menu::name);
  if (menu == menus.end()) fail("the player is shown no menu ", quote(name.view()));
  std::vector<std::string> labels;
  for (const shown::MenuEntry& entry : menu->entries) {
    labels.push_back(quote(entry.label));
    if (entry.label != label) continue;
    if (entry.disabled) fail("the entry ", quote(label), " is disabled");
    Choose choose{shown.player.number, entry.choice, entry.arguments};
    for (Value& pointed : values_from(lua, 4)) choose.arguments.push_back(std::move(pointed));
    return choose;
  }
  fail("the menu has no entry ", quote(label), ": it has ",
       labels.empty() ? "none" : replay::comma_list(labels));
}

}  // namespace sametick
