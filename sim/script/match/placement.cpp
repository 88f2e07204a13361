#include "sim/script/match/placement.hpp"

#include <algorithm>
#include <map>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/content/map/map_words.hpp"
#include "sim/core/values/rules_switches.hpp"
#include "sim/script/game/spawn_points.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_map_problems = 50;

template <typename Named>
std::vector<std::string> names_in(const std::vector<Named>& items,
                                  std::vector<std::string> names = {}) {
  for (const Named& item : items) names.push_back(item.name.str());
  return names;
}

std::string listed(const std::set<std::string>& names) {
  constexpr std::size_t most = 8;
  std::string text;
  std::size_t count = 0;
  for (const std::string& name : names) {
    if (count++ == most) return join_text(text, " and ", names.size() - most, " more");
    text += join_text(text.empty() ? "" : ", ", name);
  }
  return text;
}

}  // namespace

Placement::Placement(const Map& map, const Rules& rules) : map_(map), rules_(rules) {
  for (const MapSymbol& symbol : map.symbols) add_symbol(symbol);
  add_objects();
  report_what_is_left_out();
  std::size_t entities = objects_.size();
  for (const std::uint16_t symbol : map.cells)
    entities += recipes_.at(symbol).kind.empty() ? 0U : 1U;
  if (entities >= rules.limits.entities / 2) {
    // The last round's entities are not yet reclaimed when the next one's are spawned.
    findings_.problems.push_back(join_text("map ", quote(map.name), ": it has ", entities,
                                           " entities, and the limit is ",
                                           rules.limits.entities / 2 - 1));
  }
  findings_.problems.resize(std::min(findings_.problems.size(), max_map_problems));
}

void Placement::report_what_is_left_out() {
  std::vector<std::string>& warnings = findings_.warnings;
  warnings.insert(warnings.end(), map_.left_out.begin(), map_.left_out.end());
  if (!ignored_properties_.empty()) {
    warnings.push_back(
        join_text("map ", quote(map_.name),
                  ": properties that are no state are left out: ", listed(ignored_properties_)));
  }
  if (!ignored_classes_.empty()) {
    findings_.remarks.push_back(
        join_text("map ", quote(map_.name),
                  ": classes of tiles that are no tile or kind of the game are left out: ",
                  listed(ignored_classes_)));
  }
  const auto is_solid = [&](std::uint16_t symbol) { return rules_.tiles[tiles_.at(symbol)].solid; };
  // In a text map, an author sees that there are no walls.
  if (std::none_of(map_.cells.begin(), map_.cells.end(), is_solid))
    (map_.layers.empty() ? findings_.remarks : warnings).push_back(has_no_walls(map_));
  if (std::all_of(map_.cells.begin(), map_.cells.end(), is_solid))
    findings_.remarks.push_back(has_no_floor(map_));
  for (const auto& [recipe, position] : objects_) {
    const Cell cell = Cell::at(position);
    const int index = cell.y * map_.width + cell.x;
    if (recipe.kind != spawn_kind || !is_solid(map_.cells[static_cast<std::size_t>(index)]))
      continue;
    findings_.remarks.push_back(join_text("map ", quote(map_.name), ": the spawn point in column ",
                                          cell.x, " of row ", cell.y, " is in a wall"));
    break;
  }
}

std::string has_no_floor(const Map& map) {
  return join_text("map ", quote(map.name), ": it is all wall");
}

std::string has_no_walls(const Map& map) {
  std::set<std::string> layers;
  for (const MapLayer& layer : map.layers) layers.insert(quote(layer.name));
  return join_text(
      "map ", quote(map.name), ": it has no walls",
      layers.empty() ? "" : "; put \"walls\" in the name of a layer, or name some with --walls: ",
      listed(layers));
}

std::optional<Placement::Recipe> Placement::spawn_point_named(
    std::string_view name, const std::vector<MapProperty>& properties, const std::string& place) {
  if (!RulesSwitches{rules_.version}.maps_as_meant()) return std::nullopt;
  std::vector<std::string> words = words_of(name);
  Name team;
  for (const Name& known : rules_.teams) {
    if (std::erase(words, ascii_lower_case(known.view())) != 0) team = known;
  }
  if (!names_spawn_point(words)) return std::nullopt;
  Recipe point = recipe(*find_kind(spawn_kind.view()), properties, place, false);
  if (point.team.empty()) point.team = team;
  return point;
}

const Kind* Placement::find_kind(std::string_view name) const {
  const auto found = std::find_if(rules_.kinds.begin(), rules_.kinds.end(),
                                  [&](const Kind& kind) { return kind.name.view() == name; });
  return found != rules_.kinds.end() ? &*found : nullptr;
}

std::optional<TileIndex> Placement::find_tile(std::string_view name) const {
  const auto found = std::find_if(rules_.tiles.begin(), rules_.tiles.end(),
                                  [&](const TileType& tile) { return tile.name.view() == name; });
  return found != rules_.tiles.end()
             ? std::optional(static_cast<TileIndex>(found - rules_.tiles.begin()))
             : std::nullopt;
}

void Placement::add_symbol(const MapSymbol& symbol) {
  const auto problem = [&](const auto&... parts) {
    findings_.problems.push_back(join_text(symbol.place, ": ", parts...));
  };
  std::optional<TileIndex> tile = find_tile(symbol.name);
  const Kind* kind = tile ? nullptr : find_kind(symbol.name);
  if (symbol.required && !tile && kind == nullptr) {
    problem("the game has no tile or kind ", quote(symbol.name),
            suggest(symbol.name, names_in(rules_.kinds, names_in(rules_.tiles))));
  }
  if (symbol.required && tile && (!symbol.under.empty() || !symbol.properties.empty())) {
    problem(quote(symbol.name), " is a tile, so it can have no properties and lie on no other");
  }
  if (!tile && !symbol.under.empty()) {
    tile = find_tile(symbol.under);
    if (!tile && symbol.required)
      problem("the game has no tile ", quote(symbol.under),
              suggest(symbol.under, names_in(rules_.tiles)));
  }
  tiles_.push_back(tile ? *tile : find_tile(symbol.solid ? "wall" : "floor").value_or(0));
  std::optional<Recipe> entity;
  if (kind != nullptr) {
    entity = recipe(*kind, symbol.properties, symbol.place, symbol.required);
  } else if (!symbol.name.empty() && !find_tile(symbol.name)) {
    if (!symbol.solid) entity = spawn_point_named(symbol.name, symbol.properties, symbol.place);
    if (!entity && !is_wall_word(symbol.name)) ignored_classes_.insert(quote(symbol.name));
  }
  recipes_.push_back(entity.value_or(Recipe{}));
}

Placement::Recipe Placement::recipe(const Kind& kind, const std::vector<MapProperty>& properties,
                                    const std::string& place, bool strict) {
  Recipe recipe{kind.name};
  for (const MapProperty& property : properties) {
    const Value value = std::visit([](const auto& held) { return Value(held); }, property.value);
    const auto state =
        std::find_if(kind.states.begin(), kind.states.end(),
                     [&](const StateSpec& spec) { return spec.name.view() == property.name; });
    try {
      if (state != kind.states.end()) {
        // A map does not say whether 7 is a number or a label.
        const bool as_text =
            (state->type == Type::text || state->type == Type::name) && value.type() != Type::text;
        recipe.states.push_back({state->name, conform(as_text ? to_string(value) : value, *state)});
      } else if (property.name == "facing") {
        recipe.facing = conform(value, {.type = Type::fixed}).fixed();
      } else if (property.name == "team") {
        // A map that is drawn for teams can also be played without them.
        if (rules_.teams.empty()) continue;
        recipe.team = conform(value, {.type = Type::name}).name();
        if (std::find(rules_.teams.begin(), rules_.teams.end(), recipe.team) != rules_.teams.end())
          continue;
        std::vector<std::string> teams;
        teams.reserve(rules_.teams.size());
        for (const Name& team : rules_.teams) teams.push_back(team.str());
        fail("the game has no team ", quote(recipe.team.view()),
             suggest(recipe.team.view(), teams));
      } else if (strict) {
        fail("kind ", quote(kind.name.view()), " has no such state",
             suggest(property.name, names_in(kind.states, {"facing", "team"})));
      } else {
        ignored_properties_.insert(join_text(quote(property.name), " of ", kind.name.view()));
      }
    } catch (const Error& error) {
      if (findings_.problems.size() < max_map_problems)
        findings_.problems.push_back(
            join_text(place, ": ", printable(property.name), ": ", error.what()));
    }
  }
  return recipe;
}

void Placement::add_objects() {
  std::set<std::string> reasons;
  const MapObject* first_left_out = nullptr;
  std::size_t left_out = 0;
  for (const MapObject& object : map_.objects) {
    const Kind* kind = find_kind(object.kind);
    const Cell cell = Cell::at(object.position);
    const bool on_map = cell.x >= 0 && cell.y >= 0 && cell.x < map_.width && cell.y < map_.height;
    std::optional<Recipe> entity;
    if (kind != nullptr && on_map) entity = recipe(*kind, object.properties, object.place, false);
    for (const std::string& name : {object.kind, object.spawn_name}) {
      if (!entity && on_map) entity = spawn_point_named(name, object.properties, object.place);
    }
    if (entity) {
      objects_.emplace_back(std::move(*entity), object.position);
      continue;
    }
    if (left_out++ == 0) first_left_out = &object;
    if (reasons.size() > max_map_problems) continue;
    reasons.insert(!on_map               ? "outside the map"
                   : object.kind.empty() ? "no class"
                                         : join_text("no kind ", quote(object.kind),
                                                     suggest(object.kind, names_in(rules_.kinds))));
  }
  if (first_left_out == nullptr) return;
  findings_.warnings.push_back(join_text(first_left_out->place, ": ", left_out,
                                         left_out == 1 ? " object is" : " objects are",
                                         " left out: ", listed(reasons)));
}

void Placement::spawn(World& world, const Recipe& recipe, Vec position) {
  const EntityId id = world.spawn(recipe.kind, position);
  if (!recipe.team.empty()) world.set_team(id, recipe.team);
  world.set_facing(id, recipe.facing);
  for (const Field& state : recipe.states) world.set(id, state.name, state.value);
}

std::vector<TileIndex> Placement::cells() const {
  std::vector<TileIndex> cells(map_.cells.size());
  std::transform(map_.cells.begin(), map_.cells.end(), cells.begin(),
                 [&](std::uint16_t symbol) { return tiles_[symbol]; });
  return cells;
}

const Name& Placement::tile_at(std::size_t cell) const {
  return rules_.tiles[tiles_[map_.cells[cell]]].name;
}

std::vector<std::pair<Placement::Recipe, Vec>> Placement::entities() const {
  std::vector<std::pair<Recipe, Vec>> all;
  auto symbol = map_.cells.begin();
  for (int y = 0; y < map_.height; ++y) {
    for (int x = 0; x < map_.width; ++x, ++symbol) {
      if (!recipes_[*symbol].kind.empty()) all.emplace_back(recipes_[*symbol], Cell{x, y}.middle());
    }
  }
  all.insert(all.end(), objects_.begin(), objects_.end());
  return all;
}

void Placement::apply(World& world) const {
  world.set_map(map_.width, map_.height, cells());
  world.clear();
  if (RulesSwitches{rules_.version}.maps_as_meant()) choose_main_area(world, map_.blank);
  auto symbol = map_.cells.begin();
  for (int y = 0; y < map_.height; ++y) {
    for (int x = 0; x < map_.width; ++x, ++symbol) {
      if (!recipes_[*symbol].kind.empty()) spawn(world, recipes_[*symbol], Cell{x, y}.middle());
    }
  }
  for (const auto& [recipe, position] : objects_) spawn(world, recipe, position);
}

void Placement::apply_edits(const Placement* earlier, World& world) const {
  if (world.map().width() != map_.width || world.map().height() != map_.height) {
    world.set_map(map_.width, map_.height, cells());
  } else {
    const bool has_earlier_tiles = earlier != nullptr && earlier->map_.width == map_.width &&
                                   earlier->map_.height == map_.height;
    for (std::size_t index = 0; index < map_.cells.size(); ++index) {
      const Cell cell{static_cast<int>(index) % map_.width, static_cast<int>(index) / map_.width};
      if (!has_earlier_tiles || earlier->tile_at(index) != tile_at(index))
        world.set_tile(cell, tile_at(index));
    }
  }
  if (earlier == nullptr) return;

  std::multimap<std::pair<Fixed, Fixed>, Recipe> removed;
  for (auto& [recipe, at] : earlier->entities()) removed.emplace(std::pair(at.x, at.y), recipe);
  std::vector<std::pair<Recipe, Vec>> added;
  for (const auto& entity : entities()) {
    const auto [first, last] = removed.equal_range({entity.second.x, entity.second.y});
    const auto same =
        std::find_if(first, last, [&](const auto& old) { return old.second == entity.first; });
    if (same != last) {
      removed.erase(same);
    } else {
      added.push_back(entity);
    }
  }
  // What the map put down may have walked off since, so the nearest of its kind goes.
  for (const auto& [at, recipe] : removed) {
    if (find_kind(recipe.kind.view()) == nullptr) continue;
    const Vec place{at.first, at.second};
    const std::vector<EntityId> ids = world.entities(recipe.kind);
    const auto nearest = std::ranges::min_element(
        ids, {}, [&](EntityId id) { return length(world.position(id) - place); });
    if (nearest != ids.end()) world.destroy(*nearest);
  }
  for (const auto& [recipe, position] : added) spawn(world, recipe, position);
}

}  // namespace sametick
