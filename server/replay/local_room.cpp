#include "server/replay/local_room.hpp"

#include "base/text/utf8.hpp"

namespace sametick::server {
namespace {

constexpr std::string_view local_room_name = "replay";

}  // namespace

LocalRoom::LocalRoom(Clock clock, const Match& match, const RoomClientsSettings& settings,
                     const Log& log)
    : clock_(std::move(clock)),
      now_(clock_()),
      log_(log),
      clients_(std::string(local_room_name), match.world(), match.presentation(), settings, log),
      pacer_(now_, match.world().rules().tick_rate) {}

void LocalRoom::take_turn(Turn& turn, const Worker& worker) {
  clients_.receive(turn.inbox.datagrams, now_, pacer_, worker, status_.counters.drops);
  now_ = clock_();
  run_tasks(turn.inbox.tasks);
  for (JoiningClient& joining : turn.inbox.joins) {
    if (std::optional<net::CloseReason> refusal = admit(joining))
      turn.refusals.emplace_back(std::move(joining), std::move(*refusal));
  }
  try {
    if (now_ >= deadline()) run_frame(worker);
  } catch (const std::exception& error) {
    status_.failure = printable(error.what());
    log_(LogLevel::error, status_.failure);
    close({net::CloseCode::room_failed, status_.failure});
  }
  turn.released = clients_.take_released();
  update_status();
}

void LocalRoom::run_frame(const Worker& worker) {
  if (pacer_.begin_frame(now_)) pacer_.begin_tick(now_);
  clients_.take_departures();
  if (ending_) {
    clients_.send_due(now_, worker.send);
    return;
  }
  play_frame();
  clients_.send_frame(now_, worker);
}

std::optional<net::CloseReason> LocalRoom::admit(JoiningClient& joining) {
  if (ending_) return ending_;
  if (is_banned(bans_, joining.identity.text(), joining.address)) return {{net::CloseCode::banned}};
  if (draining_) return {{net::CloseCode::draining}};
  return seat(joining);
}

void LocalRoom::set_bans(Bans bans) {
  bans_ = std::move(bans);
  clients_.for_each([&](RoomClients::Client& client) {
    if (is_banned(bans_, client.identity.text(), client.connection.path().remote))
      client.connection.close({net::CloseCode::banned});
  });
}

void LocalRoom::stop() {
  stopping_ = true;
  close({net::CloseCode::server_stopping});
}

void LocalRoom::close(const net::CloseReason& reason) {
  if (!ending_) ending_ = reason;
  pacer_.stop();
  clients_.close_all(reason);
}

void LocalRoom::update_status() {
  using enum RoomStatus::State;
  status_.state = stopping_ ? (finished() ? closed : closing) : ending_ ? failed : running;
  // A match that has failed may have no world to read.
  if (ending_) return;
  const Match& match = shown_match();
  status_.tick = match.world().tick();
  status_.listing = {.name = std::string(local_room_name),
                     .game = match.presentation().title,
                     .map = printable(round_state(match.world()).map),
                     .spectators = static_cast<std::uint32_t>(clients_.spectators()),
                     .max_players = max_players()};
}

}  // namespace sametick::server
