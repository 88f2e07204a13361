#include "protocol/replication/server/client_replicator.hpp"

#include <algorithm>

#include "protocol/replication/server/describe_game.hpp"
#include "protocol/replication/server/snapshot_writer.hpp"

namespace sametick::replication {
namespace {

/// With nothing to tell, a snapshot goes in the first frame after this: five a second.
constexpr net::Duration quiet_interval = std::chrono::milliseconds(190);
/// The map is queued no further ahead than this.
constexpr std::size_t map_backlog_bytes = 256 * 1024;
/// While more than this is queued, the messages that can be worked out again later are held back.
constexpr std::size_t optional_backlog_bytes = 32 * 1024;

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

bool ClientReplicator::handle_feedback(const Replicator& replicator, const InputPacket& packet,
                                       net::Sequence sequence, double since_tick) {
  if (epoch_ != replicator.epoch_ || packet.epoch != static_cast<std::uint16_t>(epoch_))
    return false;
  ready_ = true;
  const Tick tick = replicator.world().tick();
  const auto steps = static_cast<std::int64_t>(since_tick * clock_steps_per_tick);
  clock_offset_ =
      static_cast<std::uint16_t>(tick.count * clock_steps_per_tick + steps - packet.clock);
  if (sequence >= inputs_sequence_) {
    inputs_sequence_ = sequence;
    gaze_ = packet.gaze;
  }
  return true;
}

void ClientReplicator::send(Replicator& replicator, Workspace& workspace, net::Time now,
                            net::Connection& connection, InputQueue& inputs,
                            const net::SendDatagram& send_datagram) {
  if (connection.ending()) return;
  if (epoch_ != replicator.epoch_) {
    begin_epoch(replicator, connection);
    inputs.restart();
  }
  if (note_own_edits(replicator)) {
    place(replicator);
    hud_is_stale_ = rights_are_stale_ = true;
  } else {
    follow_entity(replicator.world());
  }
  replicator.state_->cache.find_eyes(observer_.seat, observer_.more_eyes);
  send_messages(replicator, connection);
  take_verdicts(connection);
  if (!ready_) return;
  interest_.update(replicator.state_->cache, observer_, std::exchange(rights_are_stale_, false),
                   workspace.views_);
  send_snapshots(replicator, workspace, now, connection, inputs, send_datagram);
}

void ClientReplicator::begin_epoch(Replicator& replicator, net::Connection& connection) {
  const TileMap& map = replicator.world().map();
  epoch_ = replicator.epoch_;
  if (game_ != replicator.game_) connection.send_message(game_ = replicator.game_);
  connection.send_message(encode(Epoch{static_cast<std::uint16_t>(epoch_),
                                       replicator.world().tick(), map.width(), map.height()}));
  const std::lock_guard lock(replicator.encoding_);
  connection.send_message(replicator.state_->roster.whole());
  next_band_ = 0;
  ready_ = false;
  clock_offset_.reset();
  own_ = {Vec{map.width(), map.height()} / 2};
  viewpoint_from_ = next_sequence_;
  own_edits_.reset();
  interest_ = {};
  hud_replicator_ = {};
}

bool ClientReplicator::note_own_edits(const Replicator& replicator) {
  // A spectator's view depends on other players too.
  if (!player_) return true;
  const ReplicationCache& cache = replicator.state_->cache;
  const EntityId seat = this->seat(replicator.world());
  const OwnEdits now{
      seat,
      observer_.entity,
      {cache.edits(replicator.world().match()), cache.edits(seat), cache.edits(observer_.entity)}};
  return std::exchange(own_edits_, now) != now;
}

void ClientReplicator::follow_entity(const World& world) {
  if (!observer_.entity) return;
  own_ = {world.position(observer_.entity), world.velocity(observer_.entity)};
  observer_.eye = own_.position;
}

void ClientReplicator::place(const Replicator& replicator) {
  if (!player_) {
    place_spectator(replicator);
    return;
  }
  const World& world = replicator.world();
  const EntityId seat = this->seat(world);
  const EntityId entity = seat ? world.controlled_by(seat) : EntityId{};
  // A player without an entity goes on looking from where it was.
  own_ = entity ? Motion{world.position(entity), world.velocity(entity)} : Motion{own_.position};
  observer_ = seat ? screen::Observer{seat, entity, own_.position, world.player(seat).sight,
                                      replicator.presentation_->line_of_sight}
                   : screen::Observer::blind();
  set_viewpoint({entity, observer_.sight, {}, entity ? handling_of(world, entity) : std::nullopt});
}

void ClientReplicator::place_spectator(const Replicator& replicator) {
  const World& world = replicator.world();
  const bool line_of_sight = replicator.presentation_->line_of_sight;
  // Where walls hide things, a spectator has only the eyes of a player.
  const bool is_confined = line_of_sight && !replicator.settings_.trust_spectators;
  const bool roams = gaze_ && !gaze_->followed && !is_confined;
  const std::optional<PlayerNumber> wanted = gaze_ ? gaze_->followed : std::nullopt;
  EntityId seat;
  for (const std::optional<PlayerNumber> number : {wanted, viewpoint_.followed}) {
    if (!roams && !seat && number) seat = world.seat(*number);
  }
  if (!roams && !seat && !world.seats().empty()) seat = world.seats().front();

  // A player's own sight, and the place of a hidden entity, could give its secrets away.
  const EntityId entity = seat ? world.controlled_by(seat) : EntityId{};
  const bool trusted = seat && replicator.settings_.trust_spectators;
  const bool follows = trusted ? static_cast<bool>(entity) : is_plain_to_see(world, entity);
  const Vec eye = roams     ? world.map().clamp(gaze_->eye)
                  : follows ? world.position(entity)
                            : own_.position;
  if (trusted) {
    observer_ = {seat, entity, eye, world.player(seat).sight, line_of_sight};
  } else if (!is_confined) {
    observer_ = {.eye = eye, .sight = world.rules().sight};
  } else if (follows) {
    // A margin would keep what the last player who was followed saw, and this one does not.
    observer_ = {.eye = eye,
                 .sight = std::min(world.player(seat).sight, world.rules().sight),
                 .line_of_sight = true,
                 .leave_margin = 0};
  } else {
    observer_ = screen::Observer::blind();
  }
  own_ = {eye};
  set_viewpoint({.sight = observer_.sight,
                 .followed = seat ? std::optional(world.player(seat).number) : std::nullopt});
}

void ClientReplicator::set_viewpoint(const Viewpoint& viewpoint) {
  if (viewpoint == viewpoint_) return;
  viewpoint_ = viewpoint;
  viewpoint_from_ = next_sequence_;
}

void ClientReplicator::send_messages(Replicator& replicator, net::Connection& connection) {
  Replicator::EpochState& state = *replicator.state_;
  if (timeline_ != replicator.timeline_) connection.send_message(timeline_ = replicator.timeline_);
  for (const net::SharedBytes& change : replicator.changes_) connection.send_message(change);
  while (next_band_ < state.bands.count() && connection.queued_bytes() < map_backlog_bytes) {
    const std::lock_guard lock(replicator.encoding_);
    net::SharedBytes band = state.bands.band(next_band_);
    if (!band) break;
    connection.send_message(std::move(band));
    ++next_band_;
  }
  replicator.event_router_.send_unplaced(observer_.seat, connection);
  if ((hud_is_stale_ || state.hud_sources.counts_seconds || state.hud_sources.reads_seats ||
       state.hud_sources.reads_others) &&
      connection.queued_bytes() < optional_backlog_bytes) {
    hud_is_stale_ = false;
    hud_replicator_.update(*replicator.presentation_, state.hud_sources,
                           {state.cache, state.roster}, observer_, connection);
  }
}

void ClientReplicator::take_verdicts(net::Connection& connection) {
  while (const std::optional<net::Verdict> verdict = connection.poll_verdict()) {
    interest_.on_verdict(verdict->sequence, verdict->acked);
    if (verdict->acked && viewpoint_from_ && verdict->sequence >= *viewpoint_from_)
      viewpoint_from_.reset();
  }
}

void ClientReplicator::send_snapshots(const Replicator& replicator, Workspace& workspace,
                                      net::Time now, net::Connection& connection,
                                      const InputQueue& inputs,
                                      const net::SendDatagram& send_datagram) {
  const ReplicationCache& cache = replicator.state_->cache;
  SnapshotWriter& writer = *workspace.writer_;
  std::vector<const EventRouter::Placed*>& events = workspace.events_;
  replicator.event_router_.find_placed(replicator.world(), observer_, events);
  std::erase_if(events, [&](const EventRouter::Placed* placed) {
    if (placed->bound_bytes <= SnapshotWriter::max_event_bytes) return false;
    if (connection.queued_bytes() < optional_backlog_bytes)
      connection.send_message(encode(Events{{placed->event}}));
    return true;
  });
  constexpr std::size_t least = SnapshotWriter::min_budget_bytes;
  std::size_t left = std::max(replicator.settings_.snapshot_bytes_per_frame, least);
  interest_.rank(cache, std::min(left, connection.allowance(now)));

  SnapshotHead head{.tick = replicator.world().tick(),
                    .epoch = static_cast<std::uint16_t>(epoch_),
                    .inputs_consumed = static_cast<std::uint16_t>(inputs.consumed()),
                    .late_inputs = static_cast<std::uint8_t>(inputs.late()),
                    .own = own_};
  head.more_follow = interest_.owes() || interest_.has_motion() || !events.empty() ||
                     viewpoint_from_ || own_ != last_head_.own ||
                     head.inputs_consumed != last_head_.inputs_consumed ||
                     now >= last_snapshot_at_ + quiet_interval;

  // A large state counts as sent after a packet, so it waits for the number of this one.
  std::vector<ServerMessage> large;
  const InterestSet::SendLarge send_large = [&large, &connection](Handle handle, std::size_t state,
                                                                  const Value& value,
                                                                  const Value& baseline) {
    constexpr std::size_t most_at_once = 16;
    if (connection.queued_bytes() >= optional_backlog_bytes || large.size() == most_at_once)
      return false;
    const auto index = static_cast<std::uint8_t>(state);
    large.push_back(baseline.is_set() ? ServerMessage(StatePatch{0, handle, index,
                                                                 patch_between(baseline, value)})
                                      : LargeState{0, handle, index, value});
    return true;
  };

  std::size_t next_event = 0;
  net::Datagram datagram;
  while (head.more_follow) {
    const std::size_t budget = std::min(connection.payload_budget(now), left);
    if (budget < least) return;
    // Events cannot wait and entities can, but entities are sure of half of each packet.
    writer.begin(budget, head.tick, viewpoint_from_ ? &viewpoint_ : nullptr);
    const bool has_room = interest_.write(cache, writer, budget / 2, send_large);
    while (next_event < events.size() && writer.add_event(*events[next_event])) ++next_event;
    if (has_room) interest_.write(cache, writer, budget, send_large);

    const std::size_t spent = writer.size() + net::usual_overhead_bytes;
    left -= std::min(left, writer.size());
    head.more_follow = (interest_.owes() || next_event < events.size()) && left >= least &&
                       connection.queued_bytes() < optional_backlog_bytes &&
                       connection.allowance(now) >= spent + net::max_datagram_bytes;
    head.clock_offset = std::exchange(clock_offset_, std::nullopt);
    const auto sequence = connection.send_payload(now, writer.finish(head), datagram);
    if (!sequence) return;
    send_datagram(datagram);
    interest_.sent(*sequence);
    for (ServerMessage& message : std::exchange(large, {})) {
      auto* const whole = std::get_if<LargeState>(&message);
      (whole != nullptr ? whole->after : std::get<StatePatch>(message).after) = *sequence;
      connection.send_message(encode(message));
    }
    next_sequence_ = *sequence + 1;
    last_head_ = head;
    last_snapshot_at_ = now;
  }
}

}  // namespace sametick::replication
