#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "sim/replay/cursor.hpp"
#include "sim/replay/recording.hpp"
#include "sim/script/match/match.hpp"
#include "sim/script/match/open_game.hpp"

namespace sametick::replay {

/// Told of each tick that long work has reached.
using Progress = std::function<void(Tick reached)>;

struct PlaybackOptions {
  /// Its `maps` is not used.
  MatchHost host;
  /// A game to run the commands on, in place of the recorded one. Its scripts are taken, and those
  /// of its maps that the match asks for, unless `maps` is empty. The seed, the settings, the list
  /// of maps, the number of players and the bits of the buttons stay as they were recorded.
  std::optional<OpenedGame> game;
  /// Runs that game under the newest rules. Otherwise a playback keeps to those of its recording.
  bool newest_rules = false;
  /// Gives the maps that damage has taken from the file. It may be empty.
  MapSource spare_maps;
  /// The recorded game starts at the last keyframe up to this tick, which saves loading two.
  Tick start;
  /// Another game keeps saves of its own as it goes, so that seeking back is quick.
  bool seeks_often = false;
};

/// Runs a recording. Any call may throw Damaged, or ScriptOverrun; after that, seek before
/// stepping.
class Playback {
 public:
  /// Stands at its first keyframe. Throws Error if this program lacks the recording's rules or C++
  /// functions, or if the game does not load.
  explicit Playback(const Recording& recording, const PlaybackOptions& options = {});

  const Recording& recording() const { return cursor_.recording(); }
  /// The same object for as long as the playback lives.
  const Match& match() const { return match_; }
  /// For tools that run scripts beside the game's.
  Match& match() { return match_; }
  const World& world() const { return match_.world(); }
  Tick tick() const { return cursor_.tick(); }
  bool at_end() const { return cursor_.at_end(); }

  /// Runs the next tick, which there must be.
  const Report& step();
  /// Whether the last step was followed by a load of what a scenario did to the world.
  bool was_edited() const { return was_edited_; }
  /// Whether it stands at the end of a match that could not run its next tick.
  bool has_fatal_tick() const { return at_end() && recording().outline().failure.has_value(); }
  /// Runs that tick, within the limits of a live room. Seek before stepping again.
  const Report& step_fatal_tick();
  /// Goes to any tick, or to the nearer end. The recorded game runs only the ticks since a
  /// keyframe; another game, for which keyframes do not hold, runs all from the start. To have the
  /// report of a tick, seek to the one before and step.
  void seek(Tick tick, const Progress& progress = {});

  /// What the file has for this tick.
  const Cursor& recorded() const { return cursor_; }
  /// The first tick, of those since the keyframe that was last loaded, whose checksum is not the
  /// recorded one.
  std::optional<Tick> first_difference() const { return first_difference_; }

 private:
  struct MapSupply;

  bool is_memory_limit_lowered() const;
  void load_within_limit(const std::function<void()>& load) const;
  void carry_into_other_game(const MatchHost& host);
  void take_keyframe();
  void start_from(Cursor cursor);
  void check_tick();

  Cursor cursor_;
  std::shared_ptr<MapSupply> maps_;
  Match match_;
  /// For another game, its world at the first tick, and perhaps at some later keyframes.
  std::map<Tick, WorldImage> other_saves_;
  bool seeks_often_;
  bool was_edited_ = false;
  Report last_report_;
  std::optional<Tick> first_difference_;
  bool tick_unfinished_ = false;
};

}  // namespace sametick::replay
