#pragma once

#include <functional>

#include <sametick/sim/value.hpp>

namespace sametick::screen {

/// Those of the fields within a state that are not for everyone, each once.
std::vector<Audience> field_audiences(const StateSpec& state);

using MaySee = std::function<bool(const Audience&)>;

/// A value, and what a viewer sees of it.
struct Sighting {
  Value whole;
  Value visible;
};

/// The value without the fields that a viewer may not see. With the last sighting of that state by
/// a viewer with the same rights, it takes time only for the items that have changed.
Value visible_part(const Value& value, const StateSpec& spec, const MaySee& may_see,
                   const Sighting& last = {});

}  // namespace sametick::screen
