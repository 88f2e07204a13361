#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include <sametick/client/client.hpp>

#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "client/connection/session.hpp"
#include "protocol/transport/simulated_link.hpp"

namespace sametick::client {
namespace {

/// One direction of a bad link, or nothing for a good one.
std::optional<net::SimulatedLink> simulate(const Options& options, std::uint64_t direction) {
  constexpr Duration longest = std::chrono::seconds(10);
  const auto& [lag, jitter, loss] = options.bad_link;
  if (lag < Duration{} || lag > longest || jitter < Duration{} || jitter > longest)
    throw Error("lag and jitter must be from 0 to 10 s");
  if (!(loss >= 0 && loss <= 1)) throw Error("loss must be from 0 to 1");
  if (lag == Duration{} && jitter == Duration{} && loss == 0) return std::nullopt;
  const auto fresh = [] {
    return std::bit_cast<std::uint64_t>(net::Randomness::system().bytes<8>());
  };
  return net::SimulatedLink(
      2 * (options.seed ? *options.seed : fresh()) + direction,
      {.delay = std::max(lag, jitter) / 2, .jitter = jitter / 2, .loss = loss});
}

/// As the server will check them, so that a mistake shows where it was made.
void check_choice(const shown::Game& game, const Name& name, const List& arguments) {
  std::vector<std::string> known;
  for (const shown::Choice& choice : game.choices) {
    known.push_back(choice.name.str());
    if (choice.name != name) continue;
    if (arguments.size() > choice.arguments.size()) {
      throw Error(fmt::format("choice {} takes {} arguments, not {}", quote(name.view()),
                              choice.arguments.size(), arguments.size()));
    }
    for (std::size_t index = 0; index < choice.arguments.size(); ++index) {
      const StateSpec& spec = choice.arguments[index];
      try {
        const Value given = index < arguments.size() ? conform(arguments[index], spec) : Value{};
        if (!given.is_set() && !spec.initial.is_set()) throw Error("it is missing");
      } catch (const Error& error) {
        throw Error(fmt::format("choice {}: argument {}: {}", quote(name.view()),
                                quote(spec.name.view()), error.what()));
      }
    }
    return;
  }
  throw Error(
      fmt::format("there is no choice {}{}", quote(name.view()), suggest(name.view(), known)));
}

}  // namespace

std::string_view name_of(State state) {
  constexpr std::array<std::string_view, 6> names{"connecting",   "loading", "playing",
                                                  "reconnecting", "refused", "ended"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 21> names{
      "none",          "left",          "done",           "unreachable",    "timed_out",
      "key_changed",   "wrong_version", "wrong_password", "full",           "banned",
      "draining",      "no_such_room",  "name_taken",     "bad_name",       "spectators_off",
      "rate_limited",  "replaced",      "kicked",         "server_stopped", "room_closed",
      "protocol_error"};
  static_assert(names.size() == static_cast<std::size_t>(Cause::protocol_error) + 1);
  return names.at(static_cast<std::size_t>(cause));
}

struct Client::Parts {
  Parts(Time now, const Options& options, const std::vector<ServerAddress>& addresses)
      : inward(simulate(options, 0)),
        outward(simulate(options, 1)),
        session(now, options, addresses) {}

  /// Either both directions are simulated, or neither is.
  std::optional<net::SimulatedLink> inward;
  std::optional<net::SimulatedLink> outward;
  Session session;
  net::Datagram datagram;
};

Client::Client(Time now, const Options& options, const std::vector<ServerAddress>& addresses)
    : parts_(std::make_unique<Parts>(now, options, addresses)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

const Status& Client::status() const { return parts_->session.status(); }
Statistics Client::statistics() const { return parts_->session.statistics(); }
const std::string& Client::server_key() const { return parts_->session.link.server_key(); }
const std::string& Client::room() const { return parts_->session.replica.welcome().room; }
void Client::leave() { parts_->session.leave(); }

const std::vector<shown::Room>& Client::rooms() const {
  static const std::vector<shown::Room> none;
  const auto& rooms = parts_->session.replica.rooms();
  return rooms ? *rooms : none;
}

std::uint64_t Client::epoch() const { return parts_->session.replica.epochs(); }
const shown::Game& Client::game() const { return parts_->session.replica.game(); }
const TileMap& Client::map() const { return parts_->session.replica.map(); }
const shown::Timeline& Client::timeline() const { return parts_->session.replica.timeline(); }
const shown::View& Client::snapshot() { return parts_->session.snapshot(); }
const shown::View& Client::frame(Time now) { return parts_->session.frame(now); }

std::optional<PlayerNumber> Client::player_number() const {
  return parts_->session.replica.welcome().player;
}
const std::vector<shown::Player>& Client::players() const {
  return parts_->session.replica.players();
}
const shown::Player* Client::player(PlayerNumber number) const {
  return parts_->session.replica.player(number);
}
std::vector<Field> Client::match_states() const {
  return parts_->session.replica.entities().states_of(replication::match_kind_index);
}
std::vector<Field> Client::player_states() const {
  return parts_->session.replica.entities().states_of(replication::seat_kind_index);
}
const std::vector<shown::HudItem>& Client::hud() const { return parts_->session.replica.hud(); }
const std::vector<shown::Menu>& Client::menus() const { return parts_->session.replica.menus(); }

std::vector<shown::Event> Client::take_events() { return parts_->session.replica.events.take(); }
std::vector<shown::ChatLine> Client::take_chat() { return parts_->session.replica.chat.take(); }
std::vector<shown::TileChange> Client::take_tile_changes() {
  return parts_->session.replica.tile_changes.take();
}

std::uint64_t Client::set_input(const Input& input) {
  return parts_->session.predictor.set_input(input);
}
std::uint64_t Client::input_applied() const { return parts_->session.predictor.input_applied(); }

bool Client::chat(std::string_view text, bool team_only) {
  constexpr std::size_t limit = shown::ChatLine::max_characters;
  if (text.empty() || character_count(text) > limit)
    throw Error(fmt::format("a line of chat has 1 to {} characters", limit));
  return parts_->session.send(replication::Say{std::string(text), team_only});
}

bool Client::choose(const Name& choice, const List& arguments) {
  if (epoch() == 0) return false;
  check_choice(game(), choice, arguments);
  return parts_->session.send(replication::Chosen{choice, arguments});
}

bool Client::request(const shown::PlaybackRequest& playback) {
  shown::PlaybackRequest bounded = playback;
  constexpr double fastest = shown::Timeline::max_speed;
  bounded.speed = playback.speed > 1 / fastest ? std::min(playback.speed, fastest) : 1 / fastest;
  bounded.ticks = std::clamp(playback.ticks, -replication::max_tick, replication::max_tick);
  return parts_->session.send(bounded);
}

bool Client::inspect(const shown::InspectRequest& what) { return parts_->session.send(what); }
const shown::Inspection& Client::inspection() const { return parts_->session.replica.inspection(); }

void Client::follow(PlayerNumber player) { parts_->session.set_gaze({.followed = player}); }
void Client::roam(Vec eye) { parts_->session.set_gaze({.eye = eye}); }
bool Client::may_roam() const { return parts_->session.may_roam(); }
std::optional<PlayerNumber> Client::followed() const { return parts_->session.followed(); }

void Client::handle_datagram(Time now, std::span<const std::uint8_t> bytes) {
  if (!parts_->inward) {
    parts_->session.handle_datagram(now, bytes);
    return;
  }
  net::Datagram datagram;
  datagram.assign({}, bytes);
  parts_->inward->send(now, datagram);
}

std::optional<Client::Outgoing> Client::poll_datagram(Time now) {
  auto& [inward, outward, session, datagram] = *parts_;
  if (inward) {
    while (inward->poll(now, datagram)) session.handle_datagram(now, datagram.view());
    while (session.poll_datagram(now, datagram)) outward->send(now, datagram);
  }
  if (!(outward ? outward->poll(now, datagram) : session.poll_datagram(now, datagram)))
    return std::nullopt;
  return Outgoing{session.link.index_of(datagram.path.remote), datagram.view()};
}

Time Client::deadline() const {
  const Time own = parts_->session.deadline();
  return parts_->inward ? std::min({own, parts_->inward->deadline(), parts_->outward->deadline()})
                        : own;
}

bool Client::finished() const {
  return parts_->session.link.finished() &&
         (!parts_->outward || parts_->outward->deadline() == net::never);
}

}  // namespace sametick::client
