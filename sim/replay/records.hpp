#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <sametick/sim/commands.hpp>
#include <sametick/sim/saved_world.hpp>

#include "sim/script/match/match.hpp"

// What a recording holds, as plain data. Each Record becomes one block of the file.

namespace sametick::replay {

using Bytes = std::vector<std::uint8_t>;

struct Header {
  /// Its `source.folder` is not stored, and reads back as the game's name.
  MatchSetup setup;
  /// The C++ functions that the game needs.
  std::vector<std::string> functions;
  int tick_rate = 30;
  /// The interval that RecorderOptions gave.
  std::uint32_t keyframe_ticks = 0;
  /// If a scenario played the match, its name. Keyframes then hold what it did between ticks.
  std::string scenario;

  friend bool operator==(const Header&, const Header&) = default;
};

struct RecordedTick {
  std::vector<Command> commands;
  /// The low half of the world's checksum after the tick. Whole ones would be a sixth of a file.
  std::uint32_t short_checksum = 0;

  friend bool operator==(const RecordedTick&, const RecordedTick&) = default;
};

/// The ticks that follow those of the run before.
struct TickRun {
  static constexpr std::size_t max_ticks = 4096;
  static constexpr std::size_t max_commands = 1U << 18;

  std::vector<RecordedTick> ticks;
  std::uint32_t last_checksum_high = 0;

  void add(std::span<const Command> commands, std::uint64_t checksum) {
    ticks.push_back({{commands.begin(), commands.end()}, static_cast<std::uint32_t>(checksum)});
    last_checksum_high = static_cast<std::uint32_t>(checksum >> 32);
  }
  std::uint64_t last_checksum() const {
    return std::uint64_t{last_checksum_high} << 32 | ticks.back().short_checksum;
  }
};

/// When a room runs its ticks. It has no effect on what they do.
struct Pace {
  bool paused = false;
  double speed = 1;

  friend bool operator==(const Pace&, const Pace&) = default;
};

struct Note {
  static constexpr std::size_t max_characters = 1024;

  enum class Type : std::uint8_t {
    /// Only in format 1, whose keyframes lack the scripts' variables: some of those have changed.
    unreliable,
    /// Why the match could not run its next tick.
    failure,
    /// How the host runs the room from here on.
    pace,
  };

  Type type = Type::failure;
  std::string text;
  /// The commands of the tick that failed.
  std::vector<Command> commands;
  Pace pace;

  friend bool operator==(const Note&, const Note&) = default;
};

/// The recorder stopped in good order. A room that is resumed appends after it.
struct End {};

/// A WorldImage is a keyframe. A map comes before the first tick that loads it.
using Record = std::variant<Header, std::shared_ptr<const Map>, WorldImage, TickRun, Note, End>;

/// The map as a recording gives it back: its places name files, but not the folders they were in.
Map as_recorded(Map map);

}  // namespace sametick::replay
