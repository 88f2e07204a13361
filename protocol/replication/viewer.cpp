#include "protocol/replication/viewer.hpp"

#include <algorithm>

#include "protocol/replication/describe_game.hpp"
#include "protocol/replication/snapshot_writer.hpp"

namespace sametick::replication {
namespace {

/// With nothing to tell, a snapshot goes in the first frame after this: five a second.
constexpr net::Duration quiet_interval = std::chrono::milliseconds(190);
/// The map is queued no further ahead than this.
constexpr std::size_t map_backlog_bytes = 256 * 1024;
/// Behind more than this, what can be worked out again later waits.
constexpr std::size_t patient_backlog_bytes = 32 * 1024;

std::optional<Handling> handling_of(const World& world, EntityId entity) {
  const Controller& controller = world.controller(entity);
  if (controller.mode == Controller::Mode::off || !world.active(entity)) return std::nullopt;
  constexpr Body point{.type = BodyType::trigger, .hits_walls = false, .half_size = {}};
  Body body = world.body(entity).value_or(point);
  body.shape = Shape::box;
  body.ignores_owner = false;
  return Handling{body, controller, world.force(entity)};
}

/// Whether a spectator may know where this entity is.
bool is_plain_to_see(const World& world, EntityId entity) {
  return entity && world.visible(entity) && world.look(entity) != nullptr &&
         is_public(world.kind(entity).audience);
}

}  // namespace

void Viewer::handle_inputs(const Broadcast& broadcast, const InputPacket& packet,
                           net::Sequence sequence, double since_tick) {
  if (epoch_ != broadcast.epoch_ || packet.epoch != static_cast<std::uint16_t>(epoch_)) return;
  ready_ = true;
  const Tick tick = broadcast.world().tick();
  if (player_) inputs_.accept(packet, tick + 1);
  const auto steps = static_cast<std::int64_t>(since_tick * clock_steps_per_tick);
  clock_offset_ =
      static_cast<std::uint16_t>(tick.count * clock_steps_per_tick + steps - packet.clock);
  if (sequence < inputs_sequence_) return;
  inputs_sequence_ = sequence;
  gaze_ = packet.gaze;
}

void Viewer::send(Broadcast& broadcast, net::Time now, net::Connection& connection,
                  const SendDatagram& send_datagram) {
  if (connection.ending()) return;
  if (epoch_ != broadcast.epoch_) begin_epoch(broadcast, connection);
  place(broadcast);
  send_messages(broadcast, connection);
  take_verdicts(connection);
  if (!ready_) return;
  viewport_.look(broadcast.stage_->scene, outlook_);
  send_snapshots(broadcast, now, connection, send_datagram);
}

void Viewer::begin_epoch(Broadcast& broadcast, net::Connection& connection) {
  const TileMap& map = broadcast.world().map();
  epoch_ = broadcast.epoch_;
  if (game_ != broadcast.game_) connection.send_message(game_ = broadcast.game_);
  connection.send_message(encode(Epoch{static_cast<std::uint16_t>(epoch_), broadcast.world().tick(),
                                       map.width(), map.height()}));
  connection.send_message(broadcast.stage_->roster.whole());
  next_band_ = 0;
  ready_ = false;
  inputs_.restart();
  clock_offset_.reset();
  outlook_ = {.eye = Vec{map.width(), map.height()} / 2};
  viewpoint_from_ = next_sequence_;
  viewport_ = {};
  screen_ = {};
}

void Viewer::place(const Broadcast& broadcast) {
  if (!player_) {
    place_spectator(broadcast);
    return;
  }
  const World& world = broadcast.world();
  const EntityId seat = world.seat(*player_);
  const EntityId entity = seat ? world.controlled_by(seat) : EntityId{};
  // A player without an entity goes on looking from where it was.
  own_ = entity ? Motion{world.position(entity), world.velocity(entity)} : Motion{outlook_.eye};
  outlook_ = {seat, entity, own_.position, seat ? world.player(seat).sight : Fixed{},
              broadcast.presentation_->line_of_sight};
  set_viewpoint({entity, outlook_.sight, {}, entity ? handling_of(world, entity) : std::nullopt});
}

void Viewer::place_spectator(const Broadcast& broadcast) {
  const World& world = broadcast.world();
  const bool roams = gaze_ && !gaze_->followed;
  const std::optional<PlayerNumber> wanted = gaze_ ? gaze_->followed : std::nullopt;
  EntityId seat;
  for (const std::optional<PlayerNumber> number : {wanted, viewpoint_.followed}) {
    if (!roams && !seat && number) seat = world.seat(*number);
  }
  if (!roams && !seat && !world.seats().empty()) seat = world.seats().front();

  // A player's own sight, and the place of a hidden entity, could give its secrets away.
  const EntityId entity = seat ? world.controlled_by(seat) : EntityId{};
  const bool trusted = seat && broadcast.settings_.trust_spectators;
  const Vec eye = roams ? world.map().clamp(gaze_->eye)
                  : (trusted ? static_cast<bool>(entity) : is_plain_to_see(world, entity))
                      ? world.position(entity)
                      : outlook_.eye;
  outlook_ = trusted ? Outlook{seat, entity, eye, world.player(seat).sight,
                               broadcast.presentation_->line_of_sight}
                     : Outlook{.eye = eye, .sight = world.rules().sight};
  own_ = {eye};
  set_viewpoint({.sight = outlook_.sight,
                 .followed = seat ? std::optional(world.player(seat).number) : std::nullopt});
}

void Viewer::set_viewpoint(const Viewpoint& viewpoint) {
  if (viewpoint == viewpoint_) return;
  viewpoint_ = viewpoint;
  viewpoint_from_ = next_sequence_;
}

void Viewer::send_messages(Broadcast& broadcast, net::Connection& connection) {
  Broadcast::Stage& stage = *broadcast.stage_;
  if (timeline_ != broadcast.timeline_) connection.send_message(timeline_ = broadcast.timeline_);
  for (const net::SharedBytes& change : broadcast.changes_) connection.send_message(change);
  while (next_band_ < stage.bands.count() && connection.queued_bytes() < map_backlog_bytes) {
    net::SharedBytes band = stage.bands.band(next_band_);
    if (!band) break;
    connection.send_message(std::move(band));
    ++next_band_;
  }
  broadcast.news_.send_certain(broadcast.world(), outlook_.seat, connection);
  if (connection.queued_bytes() < patient_backlog_bytes) {
    screen_.update(*broadcast.presentation_, stage.screen_sources, {stage.scene, stage.roster},
                   outlook_, connection);
  }
}

void Viewer::take_verdicts(net::Connection& connection) {
  while (const std::optional<net::Verdict> verdict = connection.poll_verdict()) {
    viewport_.on_verdict(verdict->sequence, verdict->acked);
    if (verdict->acked && viewpoint_from_ && verdict->sequence >= *viewpoint_from_)
      viewpoint_from_.reset();
  }
}

void Viewer::send_snapshots(Broadcast& broadcast, net::Time now, net::Connection& connection,
                            const SendDatagram& send_datagram) {
  Scene& scene = broadcast.stage_->scene;
  SnapshotWriter& writer = *broadcast.writer_;
  std::vector<const News::Placed*>& events = broadcast.found_events_;
  broadcast.news_.find_placed(broadcast.world(), outlook_, events);
  std::erase_if(events, [&](const News::Placed* placed) {
    if (placed->bound_bytes <= SnapshotWriter::max_event_bytes) return false;
    if (connection.queued_bytes() < patient_backlog_bytes)
      connection.send_message(encode(Events{{placed->event}}));
    return true;
  });
  constexpr std::size_t least = SnapshotWriter::min_budget_bytes;
  std::size_t left = std::max(broadcast.settings_.snapshot_bytes_per_frame, least);
  viewport_.rank(scene, std::min(left, connection.allowance(now)));

  SnapshotHead head{.tick = broadcast.world().tick(),
                    .epoch = static_cast<std::uint16_t>(epoch_),
                    .inputs_consumed = static_cast<std::uint16_t>(inputs_.consumed()),
                    .late_inputs = static_cast<std::uint8_t>(inputs_.late()),
                    .own = own_};
  head.more_follow = viewport_.owes() || viewport_.lively() || !events.empty() || viewpoint_from_ ||
                     own_ != last_head_.own || head.inputs_consumed != last_head_.inputs_consumed ||
                     now >= last_snapshot_at_ + quiet_interval;

  // A large state counts as sent after a packet, so it waits for the number of this one.
  std::vector<LargeState> large;
  const Viewport::SendLarge send_large = [&large, &connection](Handle handle, std::size_t state,
                                                               const Value& value) {
    constexpr std::size_t most_at_once = 16;
    if (connection.queued_bytes() >= patient_backlog_bytes || large.size() == most_at_once)
      return false;
    large.push_back({0, handle, static_cast<std::uint8_t>(state), value});
    return true;
  };

  std::size_t next_event = 0;
  net::Datagram datagram;
  while (head.more_follow) {
    const std::size_t budget = std::min(connection.payload_budget(now), left);
    if (budget < least) return;
    // Events cannot wait and entities can, but entities are sure of half of each packet.
    writer.begin(budget, head.tick, viewpoint_from_ ? &viewpoint_ : nullptr);
    const bool has_room = viewport_.write(scene, writer, budget / 2, send_large);
    while (next_event < events.size() && writer.add_event(*events[next_event])) ++next_event;
    if (has_room) viewport_.write(scene, writer, budget, send_large);

    const std::size_t spent = writer.size() + net::usual_overhead_bytes;
    left -= std::min(left, writer.size());
    head.more_follow = (viewport_.owes() || next_event < events.size()) && left >= least &&
                       connection.queued_bytes() < patient_backlog_bytes &&
                       connection.allowance(now) >= spent + net::max_datagram_bytes;
    head.clock_offset = std::exchange(clock_offset_, std::nullopt);
    const auto sequence = connection.send_payload(now, writer.finish(head), datagram);
    if (!sequence) return;
    send_datagram(datagram);
    viewport_.sent(*sequence);
    for (LargeState& state : std::exchange(large, {})) {
      state.after = *sequence;
      connection.send_message(encode(std::move(state)));
    }
    next_sequence_ = *sequence + 1;
    last_head_ = head;
    last_snapshot_at_ = now;
  }
}

}  // namespace sametick::replication
