#pragma once

#include <sametick/protocol/view.hpp>

#include "client/display/canvas.hpp"

namespace sametick::display {

/// How wide the inspector is in a pane of so many columns.
int inspector_columns(int columns);

/// Draws an entity's fields. It skips `scroll` lines if not all fit, and returns the most that can
/// be skipped.
int draw_inspector(const Pane& pane, const shown::Inspection& inspection, int scroll);

}  // namespace sametick::display
