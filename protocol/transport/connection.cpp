#include "protocol/transport/connection.hpp"

#include <fmt/format.h>

#include <cstring>

#include <sametick/sim/error.hpp>

#include "base/text/utf8.hpp"
#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

/// Staying this near to the newest acked packet is what makes 16 bits of sequence enough.
constexpr Sequence max_unanswered_packets = 16384;
/// Fragments stop short of the ack bitmap's reach, and leave the rest to payloads.
constexpr Sequence max_outstanding_for_fragments = ReceivedPackets::window - 32;
constexpr std::size_t min_fragment_bytes = 64;
constexpr std::size_t max_kept_verdicts = 2 * max_packets_in_flight;
constexpr std::uint8_t close_repeats = 12;
constexpr Duration close_interval = std::chrono::milliseconds(100);
constexpr double loss_weight = 0.01;

constexpr Role peer_of(Role role) { return role == Role::server ? Role::client : Role::server; }

void cut_close_text(std::string& text) {
  if (text.size() <= max_close_text_bytes) return;
  std::size_t size = max_close_text_bytes;
  const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (size > 0 && continues_character(text[size])) --size;
  text.resize(size);
}

}  // namespace

Connection::Connection(Time now, const Session& session, const Path& path,
                       const ConnectionSettings& settings)
    : role_(session.role),
      id_(session.id),
      keys_(session.keys),
      path_(path),
      settings_(settings),
      received_(session.first_sequence),
      sent_(session.first_sequence),
      congestion_(now, settings.ceiling_bytes_per_s),
      outgoing_(StreamLimits::sent_by(role_), session.first_stream_offset),
      incoming_(StreamLimits::sent_by(peer_of(role_)), session.first_stream_offset),
      migration_(session.challenge_secret),
      last_received_at_(now),
      last_acked_at_(now),
      last_fragment_at_(now),
      keep_alive_at_(now),
      next_close_at_(now) {
  start_sodium();
}

ConnectionStatistics Connection::statistics() const {
  ConnectionStatistics statistics = statistics_;
  if (round_trip_.measured()) statistics.round_trip = round_trip_.smoothed();
  statistics.jitter = round_trip_.jitter();
  statistics.allowed_bytes_per_s = congestion_.bytes_per_s();
  return statistics;
}

struct Connection::Judge {
  Connection& self;

  void on_verdict(Sequence sequence, const SentPacket& packet) const {
    if (packet.has_payload) {
      if (self.verdicts_.size() == max_kept_verdicts) self.verdicts_.pop();
      self.verdicts_.push({sequence, packet.acked});
    }
    if (packet.fragment_bytes > 0) {
      const Range range{packet.fragment_offset, packet.fragment_offset + packet.fragment_bytes};
      self.outgoing_.on_verdict(range, packet.acked);
    }
    self.congestion_.on_verdict(packet.bytes, packet.acked);
  }

  // Acks come sooner than verdicts of loss, so only the order of sending shows the true share.
  void on_settled(const SentPacket& packet) const {
    if (self.ending_) return;
    self.congestion_.on_settled(packet.sent_at, packet.acked);
    // The tiny term keeps a clean link's figure out of the slow denormal range.
    self.statistics_.loss += loss_weight * ((packet.acked ? 1e-30 : 1) - self.statistics_.loss);
    if (!packet.acked) ++self.statistics_.packets_lost;
  }
};

std::optional<Verdict> Connection::poll_verdict() {
  return verdicts_.empty() ? std::nullopt : std::optional(verdicts_.pop());
}

Receipt Connection::handle_datagram(Time now, const Path& from, ByteView datagram,
                                    PayloadBuffer& buffer) {
  if (datagram.size() > max_datagram_bytes) return {Drop::oversized};
  const std::optional<Header> header = read_header(datagram);
  if (!header) return {Drop::malformed};
  if (header->id != id_) return {Drop::unknown_connection};
  if (finished()) return {Drop::closed};
  const Sequence sequence = widen(header->sequence, received_.expected());
  if (!received_.is_fresh(sequence)) return {Drop::replayed};
  const std::optional<ByteView> plain =
      open_packet(keys_.receive, sequence, datagram, buffer.bytes);
  if (!plain) return {Drop::not_authentic};

  const std::optional<Contents> contents = read_contents(*plain);
  if (ending_) {
    if (!contents || !contents->close) return {Drop::closed};
    if (!ending_->by_peer) closes_left_ = 0;
    return {.sequence = sequence};
  }
  if (!contents) return {fail("a packet could not be read")};
  if (const auto drop = apply(now, from, sequence, datagram.size(), *contents)) return {drop};

  const std::size_t size = contents->payload.size();
  if (size > 0) std::memmove(buffer.bytes.data(), contents->payload.data(), size);
  return {.payload = {buffer.bytes.data(), size}, .sequence = sequence};
}

std::optional<Drop> Connection::apply(Time now, const Path& from, Sequence sequence,
                                      std::size_t bytes, const Contents& contents) {
  if (contents.ack && sequence >= acks_trusted_from_) {
    const std::optional<Sequence> newest = sent_.newest_of(*contents.ack);
    if (!newest) return fail("an ack names a packet that was not sent");
    apply_ack(now, *newest, *contents.ack);
  }
  if (contents.fragment) {
    using enum MessageReceiver::Result;
    switch (incoming_.accept(*contents.fragment)) {
      case taken: break;
      case no_room: return Drop::backlog;
      case past_window: return fail("a fragment lies past the window");
      case message_too_large: return fail("a message is too large");
    }
  }
  const bool newest = sequence >= received_.expected();
  received_.record(now, sequence, contents.fragment.has_value());
  last_received_at_ = now;
  // A client sends nothing before this, however long the server took to admit it.
  if (statistics_.packets_received++ == 0) last_acked_at_ = now;
  statistics_.bytes_received += bytes;
  follow_peer(now, from, bytes, newest, contents);
  if (const auto& frame = contents.close) {
    end({{CloseCode{frame->code}, printable(text_of(frame->text))}, true}, 1);
  }
  return std::nullopt;
}

void Connection::apply_ack(Time now, Sequence newest, const AckField& ack) {
  if (const auto sample = sent_.sample(now, newest, ack)) {
    round_trip_.add_sample(now, sample->round_trip);
    congestion_.on_sample(sample->sent_at, sample->round_trip);
  }
  const Sequence unanswered = sent_.unanswered();
  sent_.on_ack(newest, ack, round_trip_, Judge{*this});
  if (sent_.unanswered() < unanswered) last_acked_at_ = now;
  congestion_.review(now, round_trip_);
}

void Connection::follow_peer(Time now, const Path& from, std::size_t bytes, bool newest,
                             const Contents& contents) {
  if (role_ == Role::client) {
    if (contents.challenge) answer_ = contents.challenge;
  } else if (from.remote == path_.remote) {
    if (newest) path_.local = from.local;
  } else if (migration_.on_packet(now, from, bytes, newest, contents.answer)) {
    // What went to the old address is lost through no fault of the new path.
    while (sent_.outstanding() > 0) sent_.give_up_oldest(Judge{*this});
    if (from.remote.ip != path_.remote.ip) round_trip_ = {};
    congestion_ = Congestion(now, settings_.ceiling_bytes_per_s);
    path_ = from;
    keep_alive_at_ = last_acked_at_ = now;
    ++statistics_.migrations;
  }
}

std::size_t Connection::payload_budget(Time now) const {
  if (ending_) return 0;
  const std::size_t all = allowance(now);
  const std::size_t kept = usual_overhead_bytes + std::min(all / 2, outgoing_.ready_bytes());
  return std::min(all - std::min(all, kept), max_payload_bytes);
}

std::optional<Sequence> Connection::send_payload(Time now, ByteView payload, Datagram& out) {
  if (payload.empty() || payload.size() > max_payload_bytes) {
    throw Error(fmt::format("a payload has {} bytes; it must have 1 to {}", payload.size(),
                            max_payload_bytes));
  }
  run_timers(now);
  if (ending_) return std::nullopt;
  return write_packet(now, payload, out);
}

void Connection::send_message(SharedBytes message) {
  if (message->size() > outgoing_.limits().max_message_bytes) {
    throw Error(fmt::format("a message has {} bytes; the limit is {}", message->size(),
                            outgoing_.limits().max_message_bytes));
  }
  if (outgoing_.queued_messages() >= settings_.max_queued_messages ||
      outgoing_.queued_bytes() + message->size() > settings_.max_queued_bytes) {
    close({CloseCode::too_slow, "too many messages are waiting"});
  }
  if (!ending_) outgoing_.push(std::move(message));
}

void Connection::send_message(ByteView message) {
  send_message(std::make_shared<const Bytes>(message.begin(), message.end()));
}

void Connection::run_timers(Time now) {
  if (ending_) return;
  if (now >= last_received_at_ + settings_.timeout) {
    // One close, in case only the way here is broken.
    end({{CloseCode::timed_out}}, 1);
  } else if (sent_.unanswered() >= max_unanswered_packets ||
             (last_received_at_ >= last_acked_at_ + settings_.timeout && sent_.unanswered() > 0)) {
    close({CloseCode::too_slow, "packets are not being acknowledged"});
  } else if (now >= sent_.deadline(round_trip_)) {
    while (now >= sent_.deadline(round_trip_)) sent_.give_up_oldest(Judge{*this});
    congestion_.review(now, round_trip_);
  }
}

Time Connection::fragment_due() const {
  const std::size_t ready = outgoing_.ready_bytes();
  if (ready == 0 || sent_.outstanding() >= max_outstanding_for_fragments) return never;
  // Fragments leave a datagram's worth for the next payload. Payloads that take more than their
  // budget slow them down, but cannot stop them.
  const std::size_t needed = std::min(ready, max_datagram_bytes) + max_datagram_bytes;
  return std::min(congestion_.allows_at(needed), last_fragment_at_ + settings_.keep_alive);
}

Time Connection::deadline() const {
  if (ending_) return closes_left_ > 0 ? next_close_at_ : never;
  if (answer_) return last_received_at_;
  return std::min({keep_alive_at_, received_.ack_due(), fragment_due(), migration_.deadline(),
                   sent_.deadline(round_trip_), last_received_at_ + settings_.timeout});
}

bool Connection::poll_datagram(Time now, Datagram& out) {
  run_timers(now);
  if (ending_) {
    if (now < deadline()) return false;
    --closes_left_;
    next_close_at_ = now + close_interval;
    const CloseReason& reason = ending_->reason;
    const ByteView text = ending_->by_peer ? ByteView() : bytes_of(reason.text);
    seal(now, {.close = CloseFrame{static_cast<std::uint8_t>(reason.code), text}}, {}, out);
    return true;
  }
  if (now >= migration_.deadline()) {
    const Migration::Challenge challenge = migration_.take_challenge(now);
    seal(now, {.challenge = challenge.token}, {}, out);
    out.path = challenge.path;
    return true;
  }
  if (!answer_ && now < std::min({keep_alive_at_, received_.ack_due(), fragment_due()})) {
    return false;
  }
  write_packet(now, {}, out);
  return true;
}

Sequence Connection::write_packet(Time now, ByteView payload, Datagram& out) {
  ReceivedPackets::Bitmap bitmap;
  Contents contents{.ack = received_.take_ack(now, bitmap), .answer = answer_, .payload = payload};
  if (answer_ && contents.datagram_bytes() > max_datagram_bytes) {
    contents.answer.reset();
  } else {
    answer_.reset();
  }

  std::array<std::uint8_t, max_datagram_bytes> data;
  Range range;
  if (outgoing_.ready_bytes() > 0 && sent_.outstanding() < max_outstanding_for_fragments) {
    const std::size_t limit =
        now >= fragment_due() ? max_datagram_bytes : std::min(allowance(now), max_datagram_bytes);
    const std::size_t room =
        limit - std::min(limit, contents.datagram_bytes() + fragment_overhead_bytes);
    if (room >= std::min(outgoing_.ready_bytes(), min_fragment_bytes)) {
      range = outgoing_.take(std::span(data).first(room));
      contents.fragment = {static_cast<std::uint32_t>(range.begin),
                           {data.data(), static_cast<std::size_t>(range.size())}};
      last_fragment_at_ = now;
    }
  }
  keep_alive_at_ = now + settings_.keep_alive;
  return seal(now, contents, range, out);
}

Sequence Connection::seal(Time now, const Contents& contents, Range fragment, Datagram& out) {
  const Sequence sequence = sent_.next();
  seal_packet(keys_.send, id_, sequence, write_contents(contents, plain_room(out)), out);
  out.path = path_;
  sent_.add({.sent_at = now,
             .fragment_offset = fragment.begin,
             .fragment_bytes = static_cast<std::uint16_t>(fragment.size()),
             .bytes = static_cast<std::uint16_t>(out.size),
             .has_payload = !contents.payload.empty()},
            Judge{*this});
  congestion_.on_sent(now, out.size);
  ++statistics_.packets_sent;
  statistics_.bytes_sent += out.size;
  // A trusted ack is then less than three times `max_unanswered_packets` old.
  if (statistics_.packets_sent % max_unanswered_packets == 0) {
    acks_trusted_from_ = std::exchange(acks_trusted_from_next_, received_.expected());
  }
  return sequence;
}

void Connection::close(CloseReason reason) {
  cut_close_text(reason.text);
  end({std::move(reason)}, close_repeats);
}

Drop Connection::fail(const char* what) {
  close({CloseCode::protocol_error, what});
  return Drop::malformed;
}

void Connection::end(Ending ending, std::uint8_t closes) {
  if (ending_) return;
  ending_ = std::move(ending);
  closes_left_ = closes;
  while (sent_.outstanding() > 0) sent_.give_up_oldest(Judge{*this});
  outgoing_ = MessageSender(outgoing_.limits(), 0);
}

}  // namespace sametick::net
