#pragma once

#include <sametick/client/client.hpp>

#include "protocol/messages/viewpoint.hpp"

namespace sametick::client {

/// Tells which of the server's ticks it is, twice over: for input, far enough ahead that it arrives
/// just in time, and for drawing, far enough behind that its snapshot has come. Both are in ticks.
///
/// Each is a free-running clock and an offset. Offsets are measured against the free clock, which
/// steering never touches, so steering cannot oscillate.
class TickClock {
 public:
  /// Zero stands still.
  void set_pace(Time now, double ticks_per_s);
  double pace() const { return ticks_per_s_; }
  /// Forgets all measurements, for a new epoch.
  void restart();
  bool running() const { return arrival_.samples > 0; }

  /// The clock's value for an input packet that leaves now.
  std::uint16_t stamp(Time now) const;
  void on_snapshot(Time now, const replication::SnapshotHead& head, Duration round_trip);
  /// Moves both offsets a little towards where they should be. Call it about once a tick.
  void steer(Time now);

  double input_time(Time now) const { return free_time(now) + input_offset_; }
  /// The tick that input sampled now is for. That is the one just begun, unless this call comes too
  /// late for input to make it.
  Tick tick_to_sample(Time now, Tick last_sampled) const;
  double draw_time(Time now) const { return free_time(now) + draw_offset_; }

 private:
  struct Estimate {
    double mean = 0;
    double deviation = 0;
    int samples = 0;

    void add(double sample, double outlier);
  };

  double free_time(Time now) const;
  double wanted_input_offset() const;
  double wanted_draw_offset() const;

  double ticks_per_s_ = 0;
  Time paced_at_;
  bool had_another_pace_ = false;
  double ticks_when_paced_ = 0;
  /// A snapshot's tick, less the free time when it arrives here.
  Estimate arrival_;
  /// The server's time when a packet arrives there, less the free time when it left.
  Estimate delivery_;
  double round_trip_ticks_ = 0;
  double input_offset_ = 0;
  double draw_offset_ = 0;
  double steered_at_ = 0;
};

}  // namespace sametick::client
