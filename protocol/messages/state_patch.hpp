#pragma once

#include <sametick/sim/value.hpp>

namespace sametick::replication {

/// How a map, or a list of lists or maps, turns into another. docs/protocol.md has the format.
struct Patch {
  std::vector<std::uint8_t> edits;
  /// What the edits put in, in order.
  List values;
};

/// Takes time for what has changed, as far as the two share the rest.
Patch patch_between(const Value& before, const Value& after);
/// Throws Error if the patch does not fit.
Value patched(Value value, const Patch& patch);

}  // namespace sametick::replication
