#include "server/theatre/theatre.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/text/utf8.hpp"

namespace sametick::server {
namespace {

using Action = shown::PlaybackRequest::Action;

constexpr std::string_view room_name = "replay";
constexpr net::Duration max_catch_up = std::chrono::milliseconds(250);
/// Fast enough for a key that is held down.
constexpr net::Rate request_rate = net::Rate::per_second(120, 120);

}  // namespace

Theatre::Theatre(net::Time now, replay::Playback playback, Tick first, Tick last, const Log& log)
    : log_(log),
      playback_(std::move(playback)),
      gathering_(std::string(room_name), playback_.world(), playback_.match().presentation(),
                 {.broadcast = {.trust_spectators = true}, .requests = request_rate}, log),
      // Before tick 1 there is no map to show.
      timeline_{.recording = true, .first = std::min(std::max(first, Tick{1}), last), .last = last},
      last_frame_(now) {
  jump_to(timeline_.first);
  gathering_.broadcast().set_timeline(timeline_);
}

void Theatre::advance(net::Time now, const SendDatagram& send) {
  if (now < deadline()) return;
  last_frame_ = now - deadline() > max_catch_up ? now : deadline();
  gathering_.take_departures();
  try {
    if (!ending_) play_frame();
  } catch (const std::runtime_error& error) {
    log_(LogLevel::error, printable(error.what()));
    close(now, {net::CloseCode::room_failed, printable(error.what())});
  }
  if (ending_) {
    gathering_.send_due(now, send);
  } else {
    gathering_.send_frame(now, send);
  }
}

void Theatre::play_frame() {
  const shown::Timeline before = timeline_;
  Tick wanted = playback_.tick();
  for (const Gathering::Request& request : gathering_.take_requests()) {
    if (const auto* playback = std::get_if<shown::PlaybackRequest>(&request.message))
      wanted = std::clamp(heed(*playback, wanted), timeline_.first, timeline_.last);
  }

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
  if (timeline_ != before) gathering_.broadcast().set_timeline(timeline_);
  if (const std::optional<Tick> parted = playback_.first_difference();
      parted && begun_ && !std::exchange(difference_told_, true)) {
    gathering_.announce(fmt::format(
        "tick {} does not run as it was recorded; `replay verify` tells how", parted->count));
  }
}

Tick Theatre::heed(const shown::PlaybackRequest& request, Tick tick) {
  switch (request.action) {
    case Action::pause: timeline_.paused = true; return tick;
    case Action::resume:
      timeline_.paused = false;
      return tick == timeline_.last ? timeline_.first : tick;
    case Action::step: timeline_.paused = true; return tick + request.ticks;
    case Action::set_speed: timeline_.speed = request.speed; return tick;
    case Action::seek: return {request.ticks};
  }
  return tick;
}

void Theatre::play_to(Tick tick) {
  while (playback_.tick() < tick) gathering_.broadcast().update(playback_.step());
}

void Theatre::jump_to(Tick tick) {
  playback_.seek(tick);
  gathering_.broadcast().restart(playback_.world(), playback_.match().presentation());
}

net::Duration Theatre::period() const {
  return net::Duration(std::chrono::seconds(1)) / playback_.world().rules().tick_rate;
}

std::optional<net::CloseReason> Theatre::admit(net::Time /*now*/, Entrant& entrant) {
  if (ending_) return ending_;
  if (!entrant.request.spectate)
    return {{net::CloseCode::full, "it plays a recording, so join it with --spectate"}};
  if (gathering_.spectators() >= max_spectators)
    return {{net::CloseCode::full, fmt::format("it takes {} spectators", max_spectators)}};
  gathering_.admit(entrant, entrant.request.name, std::nullopt);
  begun_ = true;
  return std::nullopt;
}

std::optional<net::Drop> Theatre::handle_datagram(net::Time now, net::ConnectionId id,
                                                  const net::Datagram& datagram) {
  // Spectators send no input, so when it arrives does not matter.
  return gathering_.handle_datagram(now, id, datagram, 0);
}

shown::Room Theatre::listing() const {
  const World& world = playback_.world();
  return {.name = std::string(room_name),
          .game = playback_.match().presentation().title,
          .map = shown::display(world.get(world.match(), "map")),
          .spectators = static_cast<std::uint32_t>(gathering_.spectators())};
}

void Theatre::close(net::Time /*now*/, const net::CloseReason& reason) {
  if (!ending_) ending_ = reason;
  gathering_.close_all(reason);
}

}  // namespace sametick::server
