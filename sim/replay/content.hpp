#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/replay/records.hpp"

// Records as the FlatBuffers of recording.fbs, and back.

namespace sametick::replay {

/// How deeply the lists in a command's arguments may nest.
inline constexpr int max_argument_depth = 16;

struct Content {
  Bytes bytes;
  /// Ascending offsets at which the sort of data changes, for the compressor.
  std::vector<std::size_t> cuts;
};

// These throw Error for a record that is past a limit.
Content to_content(const Header& header);
Content to_content(const Map& map);
Content to_content(const TickRun& run);
Content to_content(const Note& note);

// These take bytes from anyone, and throw Error unless they are sound.
Header read_header(const Bytes& content);
Map read_map(const Bytes& content);
TickRun read_ticks(const Bytes& content);
Note read_note(const Bytes& content);

}  // namespace sametick::replay
