#pragma once

#include "sim/script/match/match.hpp"
#include "sim/testing/explorer/random.hpp"

namespace sametick::explorer {

/// Makes up choices that fit their declarations. Scripts mostly compare an argument with one of
/// their own constants or with a state, so those serve as a fuzzer's dictionary.
class ArgumentPicker {
 public:
  /// Reads the constants of the match's scripts. The match must outlive this.
  explicit ArgumentPicker(Match& match);

  /// The game must have a choice, and a player. A client can send any, shown in a menu or not.
  Choose choose(PlayerNumber player, Random& random) const;

 private:
  Value value(const StateSpec& spec, Type type, Random& random) const;
  std::int64_t number(const StateSpec& spec, Random& random) const;
  std::string text(std::size_t most_characters, Random& random) const;
  EntityId entity(Random& random) const;
  /// The value of some state of the match, a player or a player's entity. It may be unset.
  Value any_state(Random& random) const;

  const World& world_;
  const Presentation& presentation_;
  /// The texts that stand in quotes, and all of them, which includes the keys of tables.
  std::vector<std::string> quoted_;
  std::vector<std::string> texts_;
  std::vector<std::int64_t> numbers_;
};

}  // namespace sametick::explorer
