#include "client/connection/session.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/utf8.hpp"

namespace sametick::client {
namespace {

/// With nothing to say, input goes in the first tick after this: five packets a second.
constexpr Duration quiet_input_interval = std::chrono::milliseconds(190);
/// The longest wait between two runs of run_tick.
constexpr Duration idle_interval = std::chrono::milliseconds(50);
/// Others are carried forward for no longer than this after the last snapshot.
constexpr double max_extrapolation_s = 0.3;

shown::Entity* find_in(shown::View& view, EntityId id) {
  const shown::Entity* found = view.find(id);
  return found ? &view.entities[static_cast<std::size_t>(found - view.entities.data())] : nullptr;
}

}  // namespace

Session::Session(Time now, const Options& options, const std::vector<ServerAddress>& addresses)
    : link(now, options, addresses),
      replica(options.keep_news ? Client::max_news : 0),
      spectates_(options.spectate),
      rates_measured_at_(now) {}

void Session::handle_datagram(Time now, net::ByteView bytes) {
  net::PayloadBuffer buffer;
  const net::Receipt receipt = link.handle_datagram(now, bytes, buffer);
  statistics_.bytes_received += bytes.size();
  ++statistics_.datagrams_received;
  if (receipt.drop) ++statistics_.dropped_datagrams;
  try {
    if (link.connection() != nullptr && !link.status().over()) {
      take_messages(now);
      if (!receipt.payload.empty()) take_snapshot(now, receipt);
    }
  } catch (const Error& error) {
    link.end(Cause::protocol_error,
             std::string("the server sent something that cannot be read: ") + error.what(),
             net::CloseCode::protocol_error);
  }
  update_link(now);
}

void Session::take_messages(Time now) {
  while (const std::optional<net::Bytes> message = link.connection()->poll_message())
    replica.handle_message(*message);
  if (replica.rooms()) link.end(Cause::done, {}, net::CloseCode::done);
  if (epoch_ != replica.epochs()) {
    epoch_ = replica.epochs();
    link.stay_in(replica.welcome().room);
    clock_.restart();
    predictor.restart();
    playing_ = false;
    drawn_time_ = 0;
    late_inputs_seen_ = 0;
  }
  const shown::Timeline& timeline = replica.timeline();
  clock_.set_pace(now, timeline.paused ? 0 : replica.game().tick_rate * timeline.speed);
  // The server waits to hear that the map is here.
  if (!playing_ && replica.loaded_epoch() && now >= input_sent_at_ + idle_interval) tick_at_ = now;
}

void Session::take_snapshot(Time now, const net::Receipt& receipt) {
  const auto head = replica.handle_snapshot(receipt.payload, receipt.sequence);
  if (!head) return;
  const bool was_running = clock_.running();
  clock_.on_snapshot(now, *head, link.connection()->statistics().round_trip);
  if (!was_running) tick_at_ = now;
  if (!spectates_) predictor.reconcile(replica);
  statistics_.late_inputs += static_cast<std::uint8_t>(
      head->late_inputs - std::exchange(late_inputs_seen_, head->late_inputs));
  if (!head->more_follow) count_snapshot(now);
}

void Session::count_snapshot(Time now) {
  if (statistics_.snapshots++ > 0) statistics_.snapshot_gap = now - last_snapshot_at_;
  statistics_.longest_snapshot_gap =
      std::max(statistics_.longest_snapshot_gap, statistics_.snapshot_gap);
  last_snapshot_at_ = now;
  playing_ = true;
}

void Session::update_link(Time now) {
  forget_acked_lines();
  if (link.update(now)) {
    if (link.status().state != State::loading) {
      report_lost_lines();
      replica.disconnect();
      playing_ = false;
    }
    tick_at_ = now;
  }
  status_ = link.status();
  if (status_.state != State::loading) {
    tick_at_ = net::never;
    return;
  }
  status_.progress = replica.map_progress();
  if (playing_) status_.state = State::playing;
}

void Session::forget_acked_lines() {
  const net::Connection* connection = link.connection();
  // One that has ended has dropped its queue.
  if (connection == nullptr || connection->ending()) return;
  while (!unacked_lines_.empty() &&
         unacked_lines_.front().end + connection->queued_bytes() <= message_bytes_)
    unacked_lines_.pop_front();
}

// To send them again could say them twice, since only the ack may have been lost.
void Session::report_lost_lines() {
  for (const SentLine& line : std::exchange(unacked_lines_, {}))
    replica.chat.push({.text = "the connection was lost, and this may not have arrived: " +
                               printable(line.text)});
}

bool Session::poll_datagram(Time now, net::Datagram& out) {
  measure_rates(now);
  bool written = (now >= tick_at_ && run_tick(now, out)) || link.poll_datagram(now, out);
  if (!written) {
    update_link(now);
    written = link.poll_datagram(now, out);
  }
  if (!written) return false;
  statistics_.bytes_sent += out.size;
  ++statistics_.datagrams_sent;
  return true;
}

bool Session::run_tick(Time now, net::Datagram& out) {
  const std::optional<std::uint16_t> epoch = replica.loaded_epoch();
  if (epoch && clock_.running()) {
    // The tick is read before the clock is steered, or it could slip back behind the boundary.
    if (!spectates_) predictor.advance(clock_.tick_to_sample(now, predictor.tick()), replica);
    clock_.steer(now);
  }
  tick_at_ = next_tick_at(now);
  if (!epoch || (playing_ && !predictor.has_pending() && !gaze_changed_ &&
                 now < input_sent_at_ + quiet_input_interval))
    return false;

  replication::InputPacket packet{.epoch = *epoch, .clock = clock_.stamp(now), .gaze = gaze_};
  predictor.fill(packet);
  input_sent_at_ = now;
  gaze_changed_ = false;
  net::Connection& connection = *link.connection();
  // Snapshots say what the server has consumed, so the transport's verdicts are not needed.
  while (connection.poll_verdict()) {
  }
  return connection.send_payload(now, replication::encode_inputs(packet), out).has_value();
}

Time Session::next_tick_at(Time now) const {
  if (spectates_ || !clock_.running() || clock_.pace() == 0) return now + idle_interval;
  const double ticks = static_cast<double>(predictor.tick().count + 1) - clock_.input_time(now);
  // A little late, so that rounding cannot leave the clock just short of the tick.
  constexpr Duration least = std::chrono::microseconds(10);
  return now + least +
         std::clamp(net::from_seconds(std::min(ticks / clock_.pace(), 1.0)), Duration{},
                    idle_interval - least);
}

Time Session::deadline() const { return std::min(tick_at_, link.deadline()); }

void Session::measure_rates(Time now) {
  const double seconds = net::seconds_in(now - rates_measured_at_);
  if (seconds < 1) return;
  const auto rate = [&](std::uint64_t total, std::uint64_t& before) {
    return static_cast<double>(total - std::exchange(before, total)) / seconds;
  };
  statistics_.sent_bytes_per_s = rate(statistics_.bytes_sent, sent_when_measured_);
  statistics_.received_bytes_per_s = rate(statistics_.bytes_received, received_when_measured_);
  rates_measured_at_ = now;
}

Statistics Session::statistics() const {
  Statistics all = statistics_;
  if (const net::Connection* connection = link.connection()) {
    const net::ConnectionStatistics transport = connection->statistics();
    all.round_trip = transport.round_trip;
    all.jitter = transport.jitter;
    all.loss = transport.loss;
  }
  all.corrections = predictor.corrections();
  all.inputs = predictor.changes();
  all.reconnections = link.reconnections();
  return all;
}

void Session::leave() {
  link.end(Cause::left, {}, net::CloseCode::left);
  status_ = link.status();
  tick_at_ = net::never;
}

bool Session::send(const replication::ClientMessage& message) {
  if (link.status().state != State::loading) return false;
  net::Connection& connection = *link.connection();
  const std::size_t queued = connection.queued_bytes();
  connection.send_message(replication::encode_client_message(message));
  if (connection.ending()) return false;
  message_bytes_ += connection.queued_bytes() - queued;
  if (const auto* line = std::get_if<replication::Say>(&message))
    unacked_lines_.push_back({line->text, message_bytes_});
  return true;
}

void Session::set_gaze(const replication::Gaze& gaze) {
  if (!spectates_ || gaze == gaze_) return;
  gaze_ = gaze;
  gaze_changed_ = true;
}

std::optional<PlayerNumber> Session::followed() const {
  if (gaze_ && (gaze_->followed ? replica.player(*gaze_->followed) != nullptr : may_roam()))
    return gaze_->followed;
  return replica.viewpoint().followed;
}

void Session::begin_view(shown::View& view, Tick tick) const {
  view.tick = tick;
  view.you = replica.viewpoint().entity;
  view.eye = replica.head().own.position;
  view.sight = replica.viewpoint().sight;
}

const shown::View& Session::snapshot() {
  const replication::SnapshotHead& head = replica.head();
  begin_view(snapshot_, head.tick);
  if (replica.game().compensates_lag) predictor.saw(static_cast<double>(head.tick.count));
  replica.entities().list(head.tick, snapshot_.entities);
  for (shown::Entity& entity : snapshot_.entities)
    entity.position = replica.map().clamp(entity.position);
  if (shown::Entity* own = find_in(snapshot_, snapshot_.you)) {
    own->position = head.own.position;
    own->velocity = head.own.velocity;
  }
  return snapshot_;
}

const shown::View& Session::frame(Time now) {
  const auto newest = static_cast<double>(replica.head().tick.count);
  if (!clock_.running() || clock_.pace() == 0) {
    drawn_time_ = newest;
  } else {
    drawn_time_ = std::min(std::max(drawn_time_, clock_.draw_time(now)),
                           newest + max_extrapolation_s * clock_.pace());
  }
  if (replica.game().compensates_lag) predictor.saw(drawn_time_);
  begin_view(frame_, {static_cast<std::int64_t>(drawn_time_)});
  frame_.fraction =
      std::min(Fixed::from_double(drawn_time_ - std::floor(drawn_time_)), 1 - Fixed::from_raw(1));
  replica.entities().list(frame_.tick, frame_.fraction, frame_.entities);

  const double ahead = clock_.input_time(now) - static_cast<double>(predictor.tick().count);
  const std::optional<PlayerNumber> watched = replica.viewpoint().followed;
  const auto predicted = predictor.drawn(Fixed::from_double(std::clamp(ahead, 0.0, 1.0)), replica);
  if (predicted) frame_.eye = predicted->position;
  for (shown::Entity& entity : frame_.entities) {
    if (predicted && entity.id == frame_.you) {
      entity.position = predicted->position;
      entity.velocity = predicted->velocity;
      entity.facing = steer_facing(entity.facing, predictor.held());
    }
    entity.position = replica.map().clamp(entity.position);
    if (entity.id == frame_.you || (watched && entity.player == watched))
      frame_.eye = entity.position;
  }
  if (gaze_ && !gaze_->followed && may_roam()) frame_.eye = replica.map().clamp(gaze_->eye);
  return frame_;
}

}  // namespace sametick::client
