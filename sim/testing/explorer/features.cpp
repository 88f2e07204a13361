#include "sim/testing/explorer/features.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/values/hashing.hpp"
#include "sim/script/variables/saved_variables.hpp"

namespace sametick::explorer {
namespace {

/// A tick that has run this many lines is in a loop, which the line hook would only slow down.
constexpr std::int64_t most_lines_per_tick = 200'000;

Feature feature_of_number(std::uint64_t variable, std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  const auto size = static_cast<std::uint64_t>(std::bit_width(number < 0 ? ~bits : bits));
  return {variable, combine(variable, bits), combine(~variable, 2 * size + (number < 0 ? 1 : 0))};
}

Feature feature_of_other(std::uint64_t variable, std::uint64_t hash) {
  return {variable, combine(variable, hash), variable};
}

Feature feature_of(std::uint64_t variable, const Value& value, const World& world) {
  switch (value.type()) {
    case Type::integer: return feature_of_number(variable, value.integer());
    case Type::fixed: return feature_of_number(variable, value.steps() >> 16);
    // Places have features of their own, and an id means nothing.
    case Type::vector: return feature_of_other(variable, 1);
    case Type::entity:
      return feature_of_other(
          variable, world.alive(value.entity()) ? world.kind(value.entity()).name.hash() : 0);
    case Type::list:
    case Type::map:
      return {variable, combine(variable, hash_value(value)),
              feature_of_number(variable, static_cast<std::int64_t>(value.item_count())).rough};
    default: return feature_of_other(variable, hash_value(value));
  }
}

/// Faults gather where a round, its pause and the number of players meet.
Feature stage_feature(const World& world) {
  constexpr std::int64_t most_told_apart = 8;
  const Value& round = world.get(world.match(), "round");
  const std::int64_t early_round = round.is_set() ? std::min(round.integer(), most_told_apart) : 0;
  const std::int64_t players = std::min<std::int64_t>(std::ssize(world.seats()), most_told_apart);
  const bool pauses = world.get(world.match(), "winner").is_set();
  const auto stage =
      static_cast<std::uint64_t>((early_round * 16 + players) * 2 + (pauses ? 1 : 0));
  return feature_of_other(combine(hash_text("stage"), stage), 0);
}

}  // namespace

std::uint64_t place_feature(const World& world, Cell cell) {
  return combine(hash_value(world.get(world.match(), "map")), bits_of(cell.middle()));
}

void add_state_features(const World& world, const Report& report, std::vector<Feature>& features) {
  if (!report.spawned.empty() || !report.removed.empty() ||
      std::ranges::binary_search(report.changed, world.match()))
    features.push_back(stage_feature(world));
  for (const Cell cell : report.changed_tiles)
    features.push_back(feature_of_other(world.tile(cell).name.hash(), place_feature(world, cell)));
  for (const EntityId id : report.changed) {
    if (std::ranges::binary_search(report.only_input, id)) continue;
    const Kind& kind = world.kind(id);
    const bool recurs = id == world.match() || !player_name_of(world, id).empty();
    const std::span<const Value> values = world.states(id);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const std::uint64_t variable = combine(kind.name.hash(), kind.states[index].name.hash());
      features.push_back(feature_of(variable, values[index], world));
      features.back().recurs = recurs;
    }
  }
}

void add_variable_features(const WorldImage& saved, std::vector<Feature>& features) {
  using variables::Item;
  if (saved.variables->empty()) return;
  const variables::SavedVariables heap = variables::saved_variables_from_bytes(*saved.variables);
  const auto hash_of = [&](Item item) {
    return item.has_text() ? hash_text(heap.texts[item.bits]) : item.bits;
  };
  // A node is named by the keys that lead to it, of which only the texts count. So all the items of
  // a list, and all the entries of a table by entity, are one variable.
  const auto name_after = [&](std::uint64_t name, Item key) {
    return combine(name, key.has_text() && key.type != Item::Type::vec ? hash_of(key) : 1);
  };
  std::vector<std::uint64_t> names(heap.nodes.size());
  for (std::size_t node = 1; node < std::min(heap.old_nodes(), names.size()); ++node)
    names[node] = name_after(names[heap.steps[node - 1].from], heap.steps[node - 1].key);
  for (std::size_t node = 0; node < heap.nodes.size(); ++node) {
    const std::vector<variables::Entry>& entries = heap.nodes[node].entries;
    features.push_back(feature_of_number(~names[node], std::ssize(entries)));
    for (const auto& [key, value] : entries) {
      const std::uint64_t variable = name_after(names[node], key);
      if (value.type == Item::Type::node) {
        if (names[value.node()] == 0) names[value.node()] = variable;
      } else if (value.type == Item::Type::integer) {
        features.push_back(feature_of_number(variable, static_cast<std::int64_t>(value.bits)));
      } else if (value.type == Item::Type::flag || value.type == Item::Type::text) {
        features.push_back(feature_of_other(variable, hash_of(value)));
      }
    }
  }
}

bool LineFeatures::on_line(std::string_view script, int line) {
  Coverage::on_line(script, line);
  const std::uint64_t hash = combine(hash_text(script), static_cast<std::uint64_t>(line));
  const std::size_t place = hash % counters_.size();
  if (counters_[place].runs++ == 0) {
    counters_[place].line = hash;
    touched_.push_back(place);
  }
  return ++runs_ < most_lines_per_tick;
}

void LineFeatures::take(std::vector<Feature>& features) {
  for (const std::size_t place : touched_) {
    // How often a line runs mostly follows how many entities there are, so few sizes count.
    const std::uint32_t runs = std::exchange(counters_[place].runs, 0);
    const std::uint64_t size = runs == 1 ? 0 : runs < 8 ? 1 : 2;
    const std::uint64_t hash = combine(counters_[place].line, size);
    features.push_back({counters_[place].line, hash, hash});
  }
  touched_.clear();
  runs_ = 0;
}

}  // namespace sametick::explorer
