#include "protocol/transport/listener.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

/// A cookie is good in the period in which it was made, and in the next.
constexpr Duration cookie_period = std::chrono::seconds(10);
/// A handshake is remembered for as long as any cookie is valid, so that a replayed hello cannot
/// start a second one.
constexpr Duration handshake_lifetime = 2 * cookie_period;
constexpr std::uint32_t max_handshake_retries = 100;

bool same_cookie(const Cookie& left, const Cookie& right) {
  return crypto_verify_16(left.data(), right.data()) == 0;
}

}  // namespace

Listener::Listener(KeyPair keys, Randomness randomness, const ListenerSettings& settings)
    : keys_(std::move(keys)),
      randomness_(std::move(randomness)),
      settings_(settings),
      cookie_secret_(randomness_),
      address_rate_(settings.handshakes_per_address),
      total_rate_(settings.handshakes_in_total) {}

Listener::Outcome Listener::handle_datagram(Time now, const Path& from, ByteView datagram,
                                            Datagram& reply) {
  while (!oldest_first_.empty() && handshakes_.at(oldest_first_[0]).expires_at <= now) {
    forget_oldest();
  }
  return dispatch(now, from, datagram, reply);
}

Listener::Outcome Listener::dispatch(Time now, const Path& from, ByteView datagram,
                                     Datagram& reply) {
  if (datagram.size() > max_datagram_bytes) return {.drop = Drop::oversized};
  if (peek_connection_id(datagram)) return {.drop = Drop::unknown_connection};
  const std::optional<HandshakePacket> packet = read_handshake_packet(datagram);
  if (!packet) return {.drop = Drop::malformed};
  if (const auto* hello = std::get_if<HelloPacket>(&*packet)) {
    return handle_hello(now, from, *hello, reply);
  }
  if (const auto* join = std::get_if<JoinPacket>(&*packet)) {
    return handle_join(now, from, *join, reply);
  }
  return {.drop = Drop::unexpected};
}

Listener::Outcome Listener::handle_hello(Time now, const Path& from, const HelloPacket& hello,
                                         Datagram& reply) {
  if (hello.version != protocol_version) {
    write_handshake_packet(VersionsPacket{.echo = hello.echo()}, from, reply);
    return {.replied = true,
            .drop = hello.version < protocol_version ? Drop::older_version : Drop::newer_version,
            .client_version = hello.version};
  }
  const Cookie current = cookie_for(now, from.remote, hello.ephemeral);
  const bool has_cookie = hello.cookie != Cookie{};
  const bool proven =
      has_cookie &&
      (same_cookie(hello.cookie, current) ||
       same_cookie(hello.cookie, cookie_for(now - cookie_period, from.remote, hello.ephemeral)));
  if (!proven) {
    write_handshake_packet(CookiePacket{hello.echo(), current}, from, reply);
    return {.replied = true, .drop = has_cookie ? std::optional(Drop::bad_cookie) : std::nullopt};
  }
  const auto known = callers_.find({from.remote, hello.ephemeral});
  if (known == callers_.end()) return start_handshake(now, from, hello, reply);
  Handshake& handshake = handshakes_.at(known->second);
  if (!handshake.noise) return {.drop = Drop::replayed};
  return repeat_reply(handshake, from, reply);
}

Listener::Outcome Listener::start_handshake(Time now, const Path& from, const HelloPacket& hello,
                                            Datagram& reply) {
  // Neither limit is charged for a hello that the other turns away.
  if (total_rate_.wait(now) > Duration{}) return {.drop = Drop::total_rate};
  if (!is_spared(from.remote) && !address_rate_.take(now, from.remote.origin())) {
    return {.drop = Drop::address_rate};
  }
  total_rate_.take(now);

  const ConnectionId id = unused_id();
  std::array<std::uint8_t, sizeof(ConnectionId)> id_bytes{};
  WireWriter(id_bytes).number<std::uint32_t>(static_cast<std::uint32_t>(id));
  NoiseHandshake noise(Role::server, prologue_for(hello.version), keys_,
                       KeyPair::generate(randomness_));
  noise.read(hello.ephemeral.bytes);
  const std::optional<Bytes> message = noise.write(id_bytes);
  if (!message) return {.drop = Drop::not_authentic};
  write_handshake_packet(WelcomePacket{hello.echo(), *message}, from, reply);

  if (!handshakes_.empty() && handshakes_.size() >= settings_.max_handshakes) forget_oldest();
  const Caller caller{from.remote, hello.ephemeral};
  handshakes_.emplace(id, Handshake{caller, now + handshake_lifetime, noise, copy_of(reply.view()),
                                    max_handshake_retries});
  callers_.emplace(caller, id);
  oldest_first_.push(id);
  return {.replied = true};
}

Listener::Outcome Listener::handle_join(Time now, const Path& from, const JoinPacket& join,
                                        Datagram& reply) {
  const auto found = handshakes_.find(join.id);
  if (found == handshakes_.end() || found->second.caller.first != from.remote) {
    return {.drop = Drop::unknown_connection};
  }
  Handshake& handshake = found->second;
  if (!handshake.noise) return repeat_reply(handshake, from, reply);
  if (handshake.retries_left == 0) return {.drop = Drop::address_rate};
  std::optional<Bytes> request = handshake.noise->read(join.message);
  if (!request) {
    --handshake.retries_left;
    return {.drop = Drop::not_authentic};
  }

  const Identity identity = Identity::of(keys_.public_key, handshake.noise->remote_static());
  Connection connection(now, {Role::server, join.id, handshake.noise->split(), Secret(randomness_)},
                        from, settings_.connection);
  handshake.noise.reset();
  handshake.reply = Bytes();

  origins_.emplace(join.id, from.remote.origin());
  const std::size_t count = ++connections_by_origin_[from.remote.origin()];
  const std::size_t limit = settings_.max_connections_per_address;
  if (limit > 0 && count > limit && !is_spared(from.remote)) {
    refuse(now, std::move(connection),
           {CloseCode::too_many_connections, fmt::format("the limit is {}", limit)}, reply);
    return {.replied = true, .drop = Drop::address_connections};
  }
  return {.admission =
              Admission{std::move(*request), identity, from.remote, std::move(connection)}};
}

Listener::Outcome Listener::repeat_reply(Handshake& handshake, const Path& from, Datagram& reply) {
  if (handshake.reply.empty()) return {.drop = Drop::replayed};
  if (handshake.retries_left == 0) return {.drop = Drop::address_rate};
  --handshake.retries_left;
  reply.assign(from, handshake.reply);
  return {.replied = true};
}

void Listener::refuse(Time now, Connection connection, CloseReason reason, Datagram& reply) {
  release(connection.id());
  connection.close(std::move(reason));
  if (!connection.poll_datagram(std::max(now, connection.last_received_at()), reply)) {
    reply.assign(connection.path(), {});
  }
  if (const auto found = handshakes_.find(connection.id()); found != handshakes_.end()) {
    found->second.reply = copy_of(reply.view());
  }
}

void Listener::release(ConnectionId id) {
  const auto found = origins_.find(id);
  if (found == origins_.end()) return;
  if (--connections_by_origin_.at(found->second) == 0) connections_by_origin_.erase(found->second);
  origins_.erase(found);
}

std::size_t Listener::connections_left(const Address& address) const {
  const std::size_t limit = settings_.max_connections_per_address;
  if (limit == 0 || is_spared(address)) return SIZE_MAX;
  const auto found = connections_by_origin_.find(address.origin());
  return found == connections_by_origin_.end() ? limit : limit - found->second;
}

Cookie Listener::cookie_for(Time time, const Address& address, const PublicKey& ephemeral) const {
  std::array<std::uint8_t, 64> facts{};
  WireWriter writer(facts);
  const auto period = std::chrono::floor<std::chrono::duration<std::int64_t, std::ratio<10>>>(time);
  static_assert(decltype(period)::duration(1) == cookie_period);
  writer.number<std::uint64_t>(static_cast<std::uint64_t>(period.time_since_epoch().count()));
  writer.bytes(address.ip);
  writer.number<std::uint16_t>(address.port);
  writer.bytes(ephemeral.bytes);
  // A cookie that was fetched over a WebSocket proves nothing about the UDP port of that number.
  if (address.websocket != 0) writer.number<std::uint32_t>(address.websocket);
  Cookie cookie{};
  crypto_generichash(cookie.data(), cookie.size(), facts.data(), writer.size(),
                     cookie_secret_.bytes.data(), cookie_secret_.bytes.size());
  return cookie;
}

ConnectionId Listener::unused_id() {
  while (true) {
    const ConnectionId id{WireReader(randomness_.bytes<4>()).number<std::uint32_t>()};
    if (!handshakes_.contains(id) && !origins_.contains(id)) return id;
  }
}

bool Listener::is_spared(const Address& address) const {
  return settings_.spare_loopback && address.is_loopback();
}

void Listener::forget_oldest() {
  const auto oldest = handshakes_.find(oldest_first_.pop());
  callers_.erase(oldest->second.caller);
  handshakes_.erase(oldest);
}

}  // namespace sametick::net
