#pragma once

#include <functional>

#include "protocol/replication/broadcast.hpp"
#include "protocol/replication/input_stream.hpp"
#include "protocol/replication/viewpoint.hpp"
#include "protocol/replication/viewport.hpp"

namespace sametick::replication {

using SendDatagram = std::function<void(const net::Datagram&)>;

/// The writing end, for one client: what it has been told of a Broadcast, and the input that it has
/// sent.
class Viewer {
 public:
  /// A spectator has no number.
  explicit Viewer(std::optional<PlayerNumber> player) : player_(player) {}

  /// `since_tick` is how long ago the world's last tick was due, in ticks.
  void handle_inputs(const Broadcast& broadcast, const InputPacket& packet, net::Sequence sequence,
                     double since_tick);
  /// Once for each tick, before it runs.
  Input take_input(Tick tick) { return inputs_.take(tick); }

  /// Once in every frame: queues messages, and writes the snapshots that are due.
  void send(Broadcast& broadcast, net::Time now, net::Connection& connection,
            const SendDatagram& send_datagram);

  // What it holds outside itself, for input and for `send`.
  void prefetch_inputs() const { inputs_.prefetch(); }
  void prefetch_view() const {
    viewport_.prefetch();
    screen_.prefetch();
  }

 private:
  void begin_epoch(Broadcast& broadcast, net::Connection& connection);
  void send_messages(Broadcast& broadcast, net::Connection& connection);
  void take_verdicts(net::Connection& connection);
  void place(const Broadcast& broadcast);
  void place_spectator(const Broadcast& broadcast);
  void set_viewpoint(const Viewpoint& viewpoint);
  void send_snapshots(Broadcast& broadcast, net::Time now, net::Connection& connection,
                      const SendDatagram& send_datagram);

  std::optional<PlayerNumber> player_;
  /// The broadcast's, as last sent.
  std::uint64_t epoch_ = 0;
  net::SharedBytes game_;
  net::SharedBytes timeline_;
  std::size_t next_band_ = 0;
  /// The client has named this epoch, and so has its map. Only then are snapshots of use to it.
  bool ready_ = false;

  InputQueue inputs_;
  net::Sequence inputs_sequence_ = 0;
  std::optional<std::uint16_t> clock_offset_;
  std::optional<Gaze> gaze_;

  Outlook outlook_;
  Motion own_;
  Viewpoint viewpoint_;
  /// Until the viewpoint is acknowledged: no packet before this one carried it.
  std::optional<net::Sequence> viewpoint_from_;
  Viewport viewport_;
  Screen screen_;

  /// No later than the number of the next packet, and after that of the last snapshot.
  net::Sequence next_sequence_ = 0;
  SnapshotHead last_head_;
  net::Time last_snapshot_at_ = net::Time::min();
};

}  // namespace sametick::replication
