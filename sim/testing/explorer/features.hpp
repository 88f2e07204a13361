#pragma once

#include <cstdint>
#include <vector>

#include "sim/testing/coverage.hpp"

namespace sametick::explorer {

/// Something that a tick has reached. Two that are the same have the same hashes.
struct Feature {
  /// A line, a state of a kind, or a variable of the scripts.
  std::uint64_t variable = 0;
  /// With the variable: its value, and the rough size of that, which is all that counts of a
  /// variable that has had many values.
  std::uint64_t exact = 0;
  std::uint64_t rough = 0;
  /// It is of a player or of the match, and so worth reaching again after any other progress.
  bool recurs = false;
};

/// The cell that a player's entity is in.
std::uint64_t place_feature(const World& world, Cell cell);

/// Each adds the features of the states and tiles that a tick has written, or of the scripts'
/// variables.
void add_state_features(const World& world, const Report& report, std::vector<Feature>& features);
void add_variable_features(const WorldImage& saved, std::vector<Feature>& features);

/// Coverage that also tells which lines have run in each tick, and roughly how often.
class LineFeatures final : public Coverage {
 public:
  bool on_line(std::string_view script, int line) override;
  /// Adds those since the last call.
  void take(std::vector<Feature>& features);

 private:
  struct Counter {
    std::uint64_t line = 0;
    std::uint32_t runs = 0;
  };

  /// By a line's hash. Two lines of one tick seldom meet here, and then count as one.
  std::vector<Counter> counters_{std::size_t{1} << 14};
  std::vector<std::size_t> touched_;
  std::int64_t runs_ = 0;
};

}  // namespace sametick::explorer
