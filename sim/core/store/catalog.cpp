#include "sim/core/store/catalog.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/store/checks.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// The engine's own fields that have no dot in their names.
constexpr std::array<std::string_view, 12> reserved_states{
    "active", "asleep", "collidable", "exists", "facing",   "force",
    "kind",   "owner",  "position",   "team",   "velocity", "visible"};

template <typename Items, typename NameOf>
void check_names(std::string_view what, const Items& items, std::size_t limit, NameOf name_of) {
  if (items.size() > limit) fail(items.size(), " ", what, "s are more than the limit of ", limit);
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    const std::string_view name = names.emplace_back(name_of(item));
    if (name.empty() || printable(name) != name)
      fail(quote(name), " cannot be the name of a ", what);
  }
  std::sort(names.begin(), names.end());
  const auto twice = std::adjacent_find(names.begin(), names.end());
  if (twice != names.end()) fail(what, " ", quote(*twice), " is declared twice");
}

constexpr auto name_field = [](const auto& item) { return item.name.view(); };

void check_shape(StateSpec& spec, int depth) {
  if (spec.type == Type::unset || spec.type > Type::map) fail("it needs a type");
  if (spec.type >= Type::list && depth == StateSpec::max_depth) refuse_depth();
  if (spec.max_size > StateSpec::max_size_limit)
    fail("its size is over the limit of ", StateSpec::max_size_limit);
  if (spec.item) {
    StateSpec item = *spec.item;
    check_shape(item, depth + 1);
    spec.item_type = item.type;
    spec.item = std::make_shared<const StateSpec>(std::move(item));
  } else if (spec.item_type == Type::unset || spec.item_type >= Type::list) {
    fail("a list's items must be of a type other than list or map, unless `item` declares them");
  }
  const bool has_keys = spec.key_type == Type::integer || spec.key_type == Type::entity ||
                        spec.key_type == Type::name || spec.key_type == Type::text;
  if (spec.type == Type::map && spec.fields.empty() && (!has_keys || !spec.item))
    fail(
        "a map needs either fields, or items and keys that are integers, names, texts or entities");
  if (spec.type != Type::map && !spec.fields.empty()) fail("only a record has fields");
  check_names("field", spec.fields, StateSpec::max_fields, name_field);
  for (StateSpec& field : spec.fields) check_shape(field, depth + 1);
  spec.initial = conform(spec.initial, spec);
}

void check_spec(StateSpec& spec) try {
  check_shape(spec, 0);
  if (spec.saved && any_spec(spec, names_entities))
    fail("an entity cannot be saved, since its id means nothing in another match");
} catch (const Error& error) {
  fail("state ", quote(spec.name.view()), ": ", error.what());
}

std::uint64_t layer_bits(std::span<const Name> names, const std::vector<Name>& layers) {
  std::uint64_t bits = 0;
  for (const Name& name : names) {
    const auto found = std::find(layers.begin(), layers.end(), name);
    if (found == layers.end())
      fail_unknown("no kind is on the layer", name.view(), layers,
                   [](const Name& layer) { return layer.view(); });
    bits |= std::uint64_t{1} << (found - layers.begin());
  }
  return bits;
}

}  // namespace

Kind Kind::extended(const Name& new_name) const {
  Kind child = *this;
  child.ancestors.push_back(name);
  child.name = new_name;
  return child;
}

Kind& Kind::declare(StateSpec state) {
  std::erase_if(states, [&](const StateSpec& old) { return old.name == state.name; });
  states.push_back(std::move(state));
  return *this;
}

std::size_t KindEntry::state(const Name& name) const {
  if (const std::optional<std::size_t> index = find_state(name)) return *index;
  fail_unknown(join_text("kind ", quote(kind->name.view()), " has no state"), name.view(),
               kind->states, name_field);
}

FunctionIndex KindEntry::action(const Name& name) const {
  for (const auto& [known, function] : actions) {
    if (known == name) return function;
  }
  return 0;
}

Catalog::Catalog(Rules given) : rules(std::move(given)), rate(rules.tick_rate) {
  const Limits& limits = rules.limits;
  if (limits.entities < 1 || limits.entities > Limits::most_entities ||
      limits.players > Limits::most_players) {
    fail("a world can hold 1 to ", Limits::most_entities, " entities and up to ",
         Limits::most_players, " players");
  }
  check_sight(rules.sight);
  if (const auto& settings = rules.lag_compensation;
      settings && (settings->max_lag < 0 || settings->max_lag > rules.tick_rate))
    fail("lag can be compensated for up to a second");
  if (rules.version < 1 || rules.version > rules_version)
    fail("the version of the rules must be from 1 to ", rules_version, ", not ", rules.version);

  check_names("function", rules.functions, Limits::functions,
              [](const auto& entry) { return std::string_view(entry.first); });
  functions.push_back(nullptr);
  function_labels.emplace_back(std::string_view());
  for (const auto& [name, body] : rules.functions) {
    if (!body) fail("function ", quote(name), " is empty");
    functions.push_back(&body);
    function_labels.emplace_back(std::string_view(name));
  }
  add_tiles_and_teams();

  std::vector<Kind*> all{&rules.match, &rules.seat};
  std::vector<Name> layers{Kind{}.layer};
  for (Kind& kind : rules.kinds) {
    all.push_back(&kind);
    if (std::find(layers.begin(), layers.end(), kind.layer) == layers.end())
      layers.push_back(kind.layer);
    if (layers.size() > Limits::layers)
      fail("there are more layers than the limit of ", Limits::layers);
  }
  check_names("kind", all, Limits::kinds, [](const Kind* kind) { return kind->name.view(); });
  for (const Kind* kind : all)
    kinds_by_hash_.emplace_back(kind->name.hash(), kinds_by_hash_.size());
  std::sort(kinds_by_hash_.begin(), kinds_by_hash_.end());
  kinds.assign(all.begin(), all.end());
  entries.resize(all.size());
  for (Kind* kind : all) {
    try {
      if (kind != &rules.seat && std::ranges::any_of(kind->states, &StateSpec::saved))
        fail("only the states of a player can be saved");
      add_kind(*kind, layers);
    } catch (const Error& error) {
      fail("kind ", quote(kind->name.view()), ": ", error.what());
    }
  }
  add_state_handles();
  function(rules.on_reload);

  check_names("choice", rules.choices, Limits::kinds, name_field);
  for (Choice& choice : rules.choices) {
    if (function(choice.function) == 0)
      fail("choice ", quote(choice.name.view()), " has no function");
    check_names("argument", choice.arguments, Limits::arguments, name_field);
    for (StateSpec& argument : choice.arguments) check_spec(argument);
  }
}

void Catalog::add_tiles_and_teams() {
  if (rules.tiles.empty()) fail("there must be at least one tile type");
  check_names("tile", rules.tiles, TileMap::max_types, name_field);
  for (const TileType& tile : rules.tiles) {
    validate(tile.look);
    tile_blocks.push_back(static_cast<Blocks>((tile.solid ? 1 : 0) | (tile.opaque ? 2 : 0)));
  }
  check_names("team", rules.teams, Limits::teams, [](const Name& team) { return team.view(); });
  teams.emplace_back();
  teams.insert(teams.end(), rules.teams.begin(), rules.teams.end());
  for (const Name& team : teams) team_labels.emplace_back(team.view());
}

void Catalog::add_kind(Kind& kind, const std::vector<Name>& layers) {
  const KindIndex index = this->kind(kind.name);
  if (index <= seat_kind &&
      (kind.body || kind.look || kind.waking_radius != 0 || kind.controller != Controller{}))
    fail("it cannot have a body, a look, a controller or a waking radius");
  if (kind.body) validate(*kind.body);
  if (kind.look) check_look(*kind.look, kind);
  validate(kind.controller);
  check_audience(kind.audience);
  check_period({kind.thinker.every, kind.thinker.millionths});
  check_waking_radius(kind.waking_radius);
  check_names("animation", kind.animations, Limits::states_per_kind - 1, name_field);
  for (const Animation& animation : kind.animations) validate(animation);

  KindEntry& entry = entries[index];
  entry.kind = &kind;
  entry.layer_bit = layer_bits({&kind.layer, 1}, layers);
  entry.mask = (kind.touches.empty() ? ~std::uint64_t{0} : layer_bits(kind.touches, layers)) &
               ~layer_bits(kind.ignores, layers);
  entry.thinker = function(kind.thinker.function);
  entry.on_spawn = function(kind.on_spawn);
  entry.on_touch = function(kind.on_touch);
  entry.on_wall = function(kind.on_wall);
  entry.on_sleep = function(kind.on_sleep);
  entry.on_wake = function(kind.on_wake);
  entry.on_destroy = function(kind.on_destroy);
  check_names("action", kind.actions, Limits::states_per_kind,
              [](const auto& action) { return action.first.view(); });
  for (const auto& [action, name] : kind.actions)
    entry.actions.emplace_back(action, function(name));

  check_names("state", kind.states, Limits::states_per_kind, name_field);
  for (StateSpec& state : kind.states) {
    const std::string_view name = state.name.view();
    if (name.find('.') != std::string_view::npos ||
        std::binary_search(reserved_states.begin(), reserved_states.end(), name)) {
      fail(quote(name), " cannot be the name of a state: the engine uses it, or it has a dot");
    }
    check_spec(state);
    any_spec(state, [&](const StateSpec& part) {
      check_audience(part.audience);
      return false;
    });
    entry.state_hashes.push_back(state.name.hash());
  }
  entry.states_by_name.resize(kind.states.size());
  std::iota(entry.states_by_name.begin(), entry.states_by_name.end(), 0);
  std::sort(
      entry.states_by_name.begin(), entry.states_by_name.end(),
      [&](std::size_t a, std::size_t b) { return kind.states[a].name < kind.states[b].name; });

  entry.family.push_back(index);
  for (const Name& ancestor : kind.ancestors) {
    std::vector<KindIndex>& family = entries[this->kind(ancestor)].family;
    if (family.empty() || family.back() != index) family.push_back(index);
  }
}

void Catalog::add_state_handles() {
  for (const Kind* kind : kinds) {
    for (const StateSpec& state : kind->states) state_names_.push_back(state.name);
  }
  std::sort(state_names_.begin(), state_names_.end());
  state_names_.erase(std::unique(state_names_.begin(), state_names_.end()), state_names_.end());
  for (KindEntry& entry : entries) {
    std::vector<KindEntry::HandledState>& table = entry.states_by_handle;
    table.resize(std::bit_ceil(2 * entry.kind->states.size()));
    for (std::uint32_t index = 0; index < entry.kind->states.size(); ++index) {
      const StateHandle handle = state_handle(entry.kind->states[index].name);
      std::size_t place = handle.number;
      while (table[place % table.size()].handle.number != 0) ++place;
      table[place % table.size()] = {handle, index};
    }
  }
}

StateHandle Catalog::state_handle(const Name& name) const {
  const auto found = std::lower_bound(state_names_.begin(), state_names_.end(), name);
  if (found != state_names_.end() && *found == name)
    return {static_cast<std::uint32_t>(found - state_names_.begin() + 1)};
  fail_unknown("no kind has the state", name.view(), state_names_,
               [](const Name& state) { return state.view(); });
}

const Name& Catalog::state_name(StateHandle handle) const {
  if (handle.number == 0 || handle.number > state_names_.size())
    fail("the handle of the state is null, or is from a world with other rules");
  return state_names_[handle.number - 1];
}

void Catalog::check_audience(const Audience& audience) const {
  if (audience.who > Audience::Who::nobody) fail("unknown audience");
  if (audience.who == Audience::Who::team) team(audience.name);
  if (audience.who != Audience::Who::group) return;
  std::vector<StateSpec> flags = rules.seat.states;
  std::erase_if(flags, [](const StateSpec& state) { return state.type != Type::flag; });
  if (std::none_of(flags.begin(), flags.end(),
                   [&](const StateSpec& flag) { return flag.name == audience.name; })) {
    fail_unknown("a group is a flag state of the players, and they have no flag",
                 audience.name.view(), flags, name_field);
  }
}

KindIndex Catalog::kind(const Name& name) const {
  auto found = std::lower_bound(kinds_by_hash_.begin(), kinds_by_hash_.end(),
                                std::pair(name.hash(), KindIndex{0}));
  for (; found != kinds_by_hash_.end() && found->first == name.hash(); ++found) {
    if (kinds[found->second]->name == name) return found->second;
  }
  fail_unknown("there is no kind", name.view(), kinds,
               [](const Kind* kind) { return kind->name.view(); });
}

FunctionIndex Catalog::function(std::string_view name) const {
  const auto found = std::lower_bound(
      function_labels.begin(), function_labels.end(), name,
      [](const Label& label, std::string_view wanted) { return label.text < wanted; });
  if (found != function_labels.end() && found->text == name)
    return static_cast<FunctionIndex>(found - function_labels.begin());
  fail_unknown("there is no function", name, function_labels,
               [](const Label& label) { return label.text; });
}

TeamIndex Catalog::team(const Name& name) const {
  const auto found = std::find(teams.begin(), teams.end(), name);
  if (found != teams.end()) return static_cast<TeamIndex>(found - teams.begin());
  fail_unknown("there is no team", name.view(), rules.teams,
               [](const Name& team) { return team.view(); });
}

TileIndex Catalog::tile(const Name& name) const {
  for (std::size_t i = 0; i < rules.tiles.size(); ++i) {
    if (rules.tiles[i].name == name) return static_cast<TileIndex>(i);
  }
  fail_unknown("there is no tile", name.view(), rules.tiles, name_field);
}

}  // namespace sametick
