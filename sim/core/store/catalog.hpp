#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <sametick/sim/rules.hpp>

#include "sim/core/store/instructions.hpp"
#include "sim/core/values/hashing.hpp"
#include "sim/core/values/rules_switches.hpp"

namespace sametick {

using KindIndex = std::uint16_t;
/// For both, 0 is none.
using FunctionIndex = std::uint16_t;
using TeamIndex = std::uint8_t;

inline constexpr KindIndex match_kind = 0;
inline constexpr KindIndex seat_kind = 1;

/// A kind with its names looked up.
struct KindEntry {
  std::uint64_t layer_bit = 0;
  std::uint64_t mask = 0;
  FunctionIndex thinker = 0;
  FunctionIndex on_spawn = 0;
  FunctionIndex on_touch = 0;
  FunctionIndex on_wall = 0;
  FunctionIndex on_sleep = 0;
  FunctionIndex on_wake = 0;
  FunctionIndex on_destroy = 0;
  const Kind* kind = nullptr;
  std::vector<std::pair<Name, FunctionIndex>> actions;
  std::vector<std::uint64_t> state_hashes;
  /// Indexes of its states, in the order of their names.
  std::vector<std::size_t> states_by_name;
  /// Itself and the kinds that extend it, in order.
  std::vector<KindIndex> family;

  struct HandledState {
    StateHandle handle;
    std::uint32_t index = 0;
  };
  /// A hash table with linear probing, whose size is a power of two. It is at most half full.
  std::vector<HandledState> states_by_handle;

  std::optional<std::size_t> find_state(StateHandle handle) const {
    for (std::size_t place = handle.number;; ++place) {
      const HandledState& state = states_by_handle[place & (states_by_handle.size() - 1)];
      if (state.handle.number == 0) return std::nullopt;
      if (state.handle == handle) return state.index;
    }
  }
  std::optional<std::size_t> find_state(const Name& name) const {
    for (std::size_t i = 0; i < state_hashes.size(); ++i) {
      if (state_hashes[i] == name.hash() && kind->states[i].name == name) return i;
    }
    return std::nullopt;
  }
  /// Throws Error if it has none.
  std::size_t state(const Name& name) const;
  FunctionIndex action(const Name& name) const;
};

/// The rules of a world, checked and indexed. It never changes. Each lookup throws Error, with the
/// nearest name, for a name that the rules lack.
class Catalog {
 public:
  explicit Catalog(Rules given);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  KindIndex kind(const Name& name) const;
  FunctionIndex function(std::string_view name) const;
  TeamIndex team(const Name& name) const;
  TileIndex tile(const Name& name) const;
  StateHandle state_handle(const Name& name) const;
  const Name& state_name(StateHandle handle) const;
  void check_audience(const Audience& audience) const;

  Rules rules;
  bool has_blockers = std::ranges::any_of(rules.kinds, &Kind::blocks_walkers);
  TickRate rate;
  RulesSwitches switches{rules.version};
  Instructions instructions = rules.portable ? Instructions::portable : best_instructions();
  std::vector<KindEntry> entries;
  std::vector<const Kind*> kinds;
  std::vector<const Function*> functions;
  std::vector<Label> function_labels;
  std::vector<Name> teams;
  std::vector<Label> team_labels;
  std::vector<Blocks> tile_blocks;

 private:
  void add_tiles_and_teams();
  void add_kind(Kind& kind, const std::vector<Name>& layers);
  void add_state_handles();

  /// Those of all kinds, sorted, each once. A handle's number is its place here, from 1.
  std::vector<Name> state_names_;
  /// Sorted by the hash.
  std::vector<std::pair<std::uint64_t, KindIndex>> kinds_by_hash_;
};

}  // namespace sametick
