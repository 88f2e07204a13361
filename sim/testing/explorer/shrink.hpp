#pragma once

#include <functional>
#include <optional>

#include "sim/testing/explorer/play.hpp"

namespace sametick::explorer {

/// Gives the tick at which a play shows the problem, if it does.
using Oracle = std::function<std::optional<std::int64_t>(const Play& play)>;

/// Takes out commands and ticks for as long as the problem stays, by delta debugging (Zeller and
/// Hildebrandt, 2002). The play must show it in its last tick. It stops once `may_go_on` is false.
Play shrink(Play play, const Oracle& shows_problem, const std::function<bool()>& may_go_on);

}  // namespace sametick::explorer
