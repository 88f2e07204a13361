#pragma once

#include <deque>

#include <sametick/client/client.hpp>

#include "client/connection/link.hpp"
#include "client/connection/predictor.hpp"
#include "client/connection/tick_clock.hpp"
#include "protocol/replication/client/replica.hpp"

namespace sametick::client {

/// What lies behind a Client, but for the bad link: datagrams go through the link into the replica,
/// and each tick the predictor's input goes out.
class Session {
 public:
  Session(Time now, const Options& options, const std::vector<ServerAddress>& addresses);

  void handle_datagram(Time now, net::ByteView bytes);
  bool poll_datagram(Time now, net::Datagram& out);
  Time deadline() const;

  const shown::View& snapshot();
  const shown::View& frame(Time now);

  const Status& status() const { return status_; }
  Statistics statistics() const;
  void leave();
  /// False if there is no connection.
  bool send(const replication::ClientMessage& message);
  void set_gaze(const replication::Gaze& gaze);
  std::optional<PlayerNumber> followed() const;
  bool may_roam() const { return !replica.game().line_of_sight || replica.timeline().recording; }
  Link link;
  replication::Replica replica;
  Predictor predictor;

 private:
  struct SentLine {
    std::string text;
    /// Where it ends among `message_bytes_`.
    std::uint64_t end = 0;
  };

  void take_messages(Time now);
  void take_snapshot(Time now, const net::Receipt& receipt);
  void count_snapshot(Time now);
  void update_link(Time now);
  void forget_acked_lines();
  void report_lost_lines();
  bool run_tick(Time now, net::Datagram& out);
  Time next_tick_at(Time now) const;
  void measure_rates(Time now);
  void begin_view(shown::View& view, Tick tick) const;

  bool spectates_;
  Status status_;
  TickClock clock_;
  std::uint64_t epoch_ = 0;
  /// A whole snapshot of this epoch has come.
  bool playing_ = false;
  Time tick_at_ = net::never;
  Time input_sent_at_ = Time::min();
  std::optional<replication::Gaze> gaze_;
  bool gaze_changed_ = false;
  /// All that has been queued, over every connection.
  std::uint64_t message_bytes_ = 0;
  std::deque<SentLine> unacked_lines_;

  shown::View snapshot_;
  shown::View frame_;
  double drawn_time_ = 0;

  Statistics statistics_;
  Time last_snapshot_at_;
  std::uint8_t late_inputs_seen_ = 0;
  Time rates_measured_at_;
  std::uint64_t sent_when_measured_ = 0;
  std::uint64_t received_when_measured_ = 0;
};

}  // namespace sametick::client
