#include "server/replay/replay_room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sametick::server {
namespace {

using Action = shown::PlaybackRequest::Action;
using Scripts = shown::Timeline::Scripts;

/// Fast enough for a key that is held down.
constexpr net::Rate request_rate = net::Rate::per_second(120, 120);

}  // namespace

ReplayRoom::ReplayRoom(Clock clock, replay::Playback playback,
                       std::optional<replay::Playback> recorded, Showing showing, const Log& log)
    : LocalRoom(std::move(clock), playback.match(),
                {.replicator = {.trust_spectators = true}, .requests = request_rate}, log),
      playback_(std::move(playback)),
      recorded_(std::move(recorded)),
      showing_(std::move(showing)),
      inspector_(playback_.recording().header(), playback_.world(),
                 recorded_ ? &recorded_->world() : nullptr),
      // Before tick 1 there is no map to show.
      timeline_{.paused = showing_.opens_at.has_value(),
                .recording = true,
                .first = std::min(std::max(showing_.first, Tick{1}), showing_.last),
                .last = showing_.last,
                .scripts = recorded_ ? Scripts::edited : Scripts::only},
      difference_told_(recorded_.has_value()) {
  jump_to(std::clamp(showing_.opens_at.value_or(Tick{}), timeline_.first, timeline_.last));
  clients().replicator().set_timeline(timeline_);
  update_status();
}

const Match& ReplayRoom::shown_match() const {
  return shows_recorded() ? recorded_->match() : playback_.match();
}

std::optional<net::CloseReason> ReplayRoom::seat(JoiningClient& joining) {
  if (!joining.request.spectate)
    return {{net::CloseCode::full, "it plays a recording, so join it with --spectate"}};
  if (clients().spectators() >= max_spectators)
    return {{net::CloseCode::full, fmt::format("it takes {} spectators", max_spectators)}};
  net::Connection& connection =
      clients().admit(joining, joining.request.name, std::nullopt).connection;
  for (const std::string& notice : showing_.notices)
    connection.send_message(replication::encode(shown::ChatLine{.text = notice}));
  if (showing_.inspected)
    inspector_.take(connection.id(), {shown::InspectRequest::Action::entity, showing_.inspected});
  begun_ = true;
  return std::nullopt;
}

Tick ReplayRoom::take_requests() {
  Tick wanted = playback_.tick();
  for (const RoomClients::Request& request : clients().take_requests()) {
    if (const auto* playback = std::get_if<shown::PlaybackRequest>(&request.message))
      wanted = std::clamp(apply(*playback, wanted), timeline_.first, timeline_.last);
    if (const auto* inspect = std::get_if<shown::InspectRequest>(&request.message))
      inspector_.take(request.from, *inspect);
  }
  return wanted;
}

void ReplayRoom::play_frame() {
  const shown::Timeline before = timeline_;
  const Tick wanted = take_requests();
  if (timeline_.scripts != before.scripts) show_anew();

  // A few steps forward are played, so that their events are seen and the view is kept.
  constexpr std::int64_t most_played_ticks = 8;
  if (wanted < playback_.tick() || wanted - playback_.tick() > most_played_ticks) {
    jump_to(wanted);
  } else if (wanted > playback_.tick()) {
    play_to(wanted);
  } else if (begun_ && !timeline_.paused) {
    ticks_due_ += timeline_.speed;
    const auto ticks = static_cast<std::int64_t>(ticks_due_);
    ticks_due_ -= static_cast<double>(ticks);
    play_to(std::min(playback_.tick() + ticks, timeline_.last));
  }

  if (playback_.tick() == timeline_.last) timeline_.paused = true;
  if (timeline_ != before) clients().replicator().set_timeline(timeline_);
  if (const std::optional<Tick> parted = playback_.first_difference();
      parted && begun_ && !std::exchange(difference_told_, true)) {
    clients().announce(fmt::format(
        "tick {} does not run as it was recorded; `replay verify` tells how", parted->count));
  }
  inspector_.send(clients());
}

Tick ReplayRoom::apply(const shown::PlaybackRequest& request, Tick tick) {
  switch (request.action) {
    case Action::pause: timeline_.paused = true; return tick;
    case Action::resume:
      timeline_.paused = false;
      return tick == timeline_.last ? timeline_.first : tick;
    case Action::step: timeline_.paused = true; return tick + request.ticks;
    case Action::set_speed: timeline_.speed = request.speed; return tick;
    case Action::seek: return {request.ticks};
    case Action::switch_scripts:
      if (recorded_) timeline_.scripts = shows_recorded() ? Scripts::edited : Scripts::recorded;
  }
  return tick;
}

void ReplayRoom::play_to(Tick tick) {
  while (playback_.tick() < tick) {
    const Report& report = playback_.step();
    const Report& recorded_report = recorded_ ? recorded_->step() : report;
    if (playback_.was_edited()) {
      show_anew();
    } else {
      clients().replicator().update(shows_recorded() ? recorded_report : report);
    }
  }
}

void ReplayRoom::jump_to(Tick tick) {
  playback_.seek(tick);
  if (recorded_) recorded_->seek(tick);
  show_anew();
}

void ReplayRoom::show_anew() {
  clients().replicator().restart(shown_match().world(), shown_match().presentation());
}

}  // namespace sametick::server
