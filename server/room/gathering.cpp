#include "server/room/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sametick::server {

Gathering::Gathering(std::string room, const World& world, const Presentation& presentation,
                     const GatheringSettings& settings, Log log)
    : room_(std::move(room)),
      settings_(settings),
      chat_log_(std::move(log), net::Rate::per_second(5, 50)),
      broadcast_(world, presentation, settings.broadcast) {}

void Gathering::admit(Entrant& entrant, std::string name, std::optional<PlayerNumber> player) {
  guests_.push_back(std::make_unique<Guest>(
      Guest{std::move(entrant.connection), replication::Viewer(player), std::move(name),
            entrant.identity, player, net::TokenBucket(settings_.chat),
            net::TokenBucket(settings_.requests), net::TokenBucket(net::Rate::per_second(1, 5))}));
  Guest& guest = *guests_.back();
  by_id_[guest.connection.id()] = &guest;
  if (!player) ++spectators_;
  guest.connection.send_message(replication::encode(replication::Welcome{room_, player}));
}

Gathering::Guest* Gathering::find(net::ConnectionId id) {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

void Gathering::expect(net::ConnectionId id) {
  if (const Guest* guest = find(id)) net::prefetch<Guest>({guest, 1});
}

std::optional<net::Drop> Gathering::handle_datagram(net::Time now, net::ConnectionId id,
                                                    const net::Datagram& datagram,
                                                    double since_tick) {
  Guest* guest = find(id);
  if (guest == nullptr) return net::Drop::unknown_connection;
  net::Connection& connection = guest->connection;
  // These arrive while the datagram is decrypted.
  connection.prefetch();
  guest->viewer.prefetch_inputs();
  const bool open = !connection.ending();
  const net::Receipt receipt =
      connection.handle_datagram(now, datagram.path, datagram.view(), buffer_);
  if (!open) return receipt.drop;
  try {
    if (!receipt.payload.empty()) {
      replication::read_inputs(receipt.payload, inputs_);
      guest->viewer.handle_inputs(broadcast_, inputs_, receipt.sequence, since_tick);
    }
    while (const std::optional<net::Bytes> message = connection.poll_message())
      take_message(now, *guest, replication::read_client_message(*message));
  } catch (const Error& error) {
    connection.close({net::CloseCode::protocol_error, error.what()});
    return net::Drop::malformed;
  }
  return receipt.drop;
}

void Gathering::take_message(net::Time now, Guest& guest, replication::ClientMessage message) {
  if (std::holds_alternative<std::monostate>(message)) return;
  const auto* line = std::get_if<replication::Say>(&message);
  if (!(line != nullptr ? guest.chat : guest.requests).take(now)) {
    tell(now, guest, "that was too fast, and was not passed on: wait a moment");
  } else if (line != nullptr) {
    say(now, guest, *line);
  } else {
    requests_.push_back({guest.connection.id(), std::move(message)});
  }
}

void Gathering::say(net::Time now, const Guest& speaker, const replication::Say& say) {
  if (say.text.empty()) return;
  const World& world = broadcast_.world();
  const auto seat_of = [&](const Guest& guest) {
    return guest.player ? world.seat(*guest.player) : EntityId{};
  };
  // Spectators are a team of their own.
  const auto on_team = [&](const Guest& guest) {
    return speaker.player
               ? world.in_audience(seat_of(guest), {Audience::Who::team}, seat_of(speaker))
               : !guest.player;
  };
  const net::SharedBytes message =
      replication::encode(shown::ChatLine{speaker.name, speaker.player, say.team_only, say.text});
  for (const auto& guest : guests_) {
    if (!say.team_only || on_team(*guest)) guest->connection.send_message(message);
  }
  chat_log_.write(now, LogLevel::debug, fmt::format("{} says: {}", speaker.name, say.text));
}

void Gathering::announce(const std::string& text) {
  const net::SharedBytes message = replication::encode(shown::ChatLine{.text = text});
  for (const auto& guest : guests_) guest->connection.send_message(message);
}

void Gathering::tell(net::Time now, Guest& guest, const std::string& text) {
  if (guest.notices.take(now))
    guest.connection.send_message(replication::encode(shown::ChatLine{.text = text}));
}

void Gathering::close_all(const net::CloseReason& reason) {
  for (const auto& guest : guests_) guest->connection.close(reason);
}

void Gathering::send_frame(net::Time now, const SendDatagram& send) {
  broadcast_.begin_frame();
  for (std::size_t i = 0; i < guests_.size(); ++i) {
    if (i + 2 < guests_.size()) net::prefetch<Guest>({guests_[i + 2].get(), 1});
    if (i + 1 < guests_.size()) {
      guests_[i + 1]->connection.prefetch();
      guests_[i + 1]->viewer.prefetch_view();
    }
    guests_[i]->viewer.send(broadcast_, now, guests_[i]->connection, send);
    flush(*guests_[i], now, send);
  }
  broadcast_.end_frame();
  see_off_parting(now, send);
}

void Gathering::send_due(net::Time now, const SendDatagram& send) {
  for (const auto& guest : guests_) flush(*guest, now, send);
  see_off_parting(now, send);
}

void Gathering::flush(Guest& guest, net::Time now, const SendDatagram& send) {
  while (guest.connection.poll_datagram(now, outgoing_)) send(outgoing_);
}

void Gathering::see_off_parting(net::Time now, const SendDatagram& send) {
  for (const auto& guest : parting_) flush(*guest, now, send);
  std::erase_if(parting_, [&](const std::unique_ptr<Guest>& guest) {
    if (!guest->connection.finished()) return false;
    released_.push_back(guest->connection.id());
    by_id_.erase(guest->connection.id());
    return true;
  });
}

std::vector<Gathering::Departure> Gathering::take_departures() {
  std::vector<Departure> departures;
  for (std::unique_ptr<Guest>& guest : guests_) {
    const std::optional<net::Ending>& ending = guest->connection.ending();
    if (!ending) continue;
    departures.push_back({guest->connection.id(), guest->name, guest->player, *ending});
    if (!guest->player) --spectators_;
    parting_.push_back(std::move(guest));
  }
  if (!departures.empty()) std::erase(guests_, nullptr);
  return departures;
}

}  // namespace sametick::server
