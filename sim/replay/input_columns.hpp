#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/replay/records.hpp"

// Input is nearly all of a recording, so it is stored as changes, column by column.
//
// `order` has a byte for each command, and FF at the end of each tick. FE is the next of the
// commands that are not input. Any other byte is an input. Its low four bits say which of move,
// aim, buttons and taps differ from that player's input before in this block, or from zero. Its
// high four bits say how many player numbers were skipped since the input before in this tick, or
// are E if the number is in a column.
//
// The columns follow one another, and `order` gives their lengths:
//
//   player numbers:2   moves (x, y)   buttons:2   taps:2   aims, as an AimCode

namespace sametick::replay {

struct InputColumns {
  Bytes order;
  Bytes columns;
  /// Where in `columns` the aims begin, whose bytes are all but random.
  std::size_t aims_offset = 0;
  /// The commands that are not input. They point into the ticks that were given.
  std::vector<const Command*> others;
};

InputColumns to_columns(std::span<const RecordedTick> ticks);

/// The ticks, without their checksums. Throws Error if the parts do not fit together.
std::vector<RecordedTick> from_columns(std::span<const std::uint8_t> order,
                                       std::span<const std::uint8_t> columns,
                                       std::vector<Command> others);

}  // namespace sametick::replay
