#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <sametick/sim/world.hpp>

#include "sim/replay/records.hpp"

namespace sametick::replay {

/// Puts the parts of a match into a game maker's words: players by name, short ids, timers in
/// seconds and buttons by name. All that it gives is safe to show.
class Wording {
 public:
  Wording() = default;
  explicit Wording(const Header& header)
      : tick_rate_(header.tick_rate), buttons_(header.setup.buttons) {}

  // It keeps what it learns of an entity, which may be gone when it is spoken of.
  void learn(const World& world, EntityId id);
  /// Learns of the entities that a value refers to.
  void learn_within(const World& world, const Value& value);
  /// Learns of the players, and of all that these differences name.
  void learn(const World& world, std::span<const Difference> differences);
  void learn_players(const SavedWorld& world);
  void forget(EntityId id) { known_.erase(id); }

  /// As in `imp 37`. See entity_title.
  std::string entity(EntityId id, const Name& kind = {}) const;
  std::string player(PlayerNumber number) const;
  static std::string field(std::string_view name, const Name& kind);
  /// The value of a field as it stands after a tick.
  std::string value(const Value& value, std::string_view field = {}, Tick now = {}) const;

  /// As in `imp 37: hp is 12, was 15`.
  std::string difference(const Difference& difference, Tick now) const;
  /// As in `player Ann: move (1, 0), holds fire`.
  std::string command(const Command& command) const;
  /// As in `kill by=player Ann weapon="rocket" at (3, 4.5)`.
  std::string event(const Event& event) const;
  /// A fault without its tick, as in `imp 37: imp.lua:14: ...`.
  std::string fault(const Fault& fault) const;

 private:
  struct Known {
    Name kind;
    std::string player;
  };

  std::string seconds(double ticks) const;
  std::string timer(const Value& parts, Tick now) const;
  std::string call(const Name& name, std::span<const Value> arguments) const;
  std::string buttons(std::int64_t bits) const;

  int tick_rate_ = 1;
  std::vector<std::string> buttons_;
  std::map<EntityId, Known> known_;
  std::map<PlayerNumber, std::string> players_;
};

/// Whether a field is one that only the engine has a use for, such as `contact.fresh`. Reports
/// leave those out until they are asked for, or differ.
bool is_bookkeeping(std::string_view field);

/// The parts with a comma between each two.
std::string comma_list(std::span<const std::string> parts);

}  // namespace sametick::replay
