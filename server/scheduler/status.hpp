#pragma once

#include <string>
#include <vector>

#include <sametick/protocol/view.hpp>

#include "server/scheduler/counters.hpp"

namespace sametick::server {

/// A room as of its last turn.
struct RoomStatus {
  enum class State : std::uint8_t {
    loading,
    running,
    paused,
    resting,
    /// It stands still until the store of saved players has answered.
    waiting,
    halted,
    failed,
    closing,
    closed
  };

  State state = State::loading;
  shown::Room listing;
  std::uint64_t seed = 0;
  Tick tick;
  int tick_rate = 0;
  double speed = 1;
  std::uint32_t steps_owed = 0;
  std::size_t awake = 0;
  std::size_t sleeping = 0;
  /// The room has no frames until someone comes or an operator acts. It may also be paused.
  bool idle = false;
  /// The room keeps falling so far behind that it gives up time.
  bool overloaded = false;
  bool recording = false;
  /// The room should be recording, and the disk fails.
  bool recording_stopped = false;
  bool change_pending = false;
  /// An edit to its game would bring the room back after a failure.
  bool watched = false;
  /// Why the room has halted or failed, if it has.
  std::string failure;
  Counters counters;
};

std::string_view name_of(RoomStatus::State state);

/// A whole server at one moment.
struct Overview {
  enum class Phase : std::uint8_t { starting, serving, draining, stopping };

  Phase phase{};
  /// Empty while ticks advance, and otherwise what is wrong.
  std::string trouble;
  /// If the scheduler has not answered, nothing below is known.
  bool answered = true;
  /// In the order in which they were opened.
  std::vector<RoomStatus> rooms;
  /// The connections that the router knows, in all rooms.
  std::size_t connections = 0;
  /// Counts the rooms that have closed too.
  Counters counters;
};

std::string_view name_of(Overview::Phase phase);

}  // namespace sametick::server
