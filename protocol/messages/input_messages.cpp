#include "protocol/messages/input_messages.hpp"

#include <payloads_generated.h>

#include "protocol/messages/codec.hpp"

namespace sametick::replication {

net::Bytes encode_inputs(const InputPacket& packet) {
  Builder builder(128);
  Offset<flatbuffers::Vector<const wire::InputChange*>> changes;
  if (!packet.changes.empty()) {
    wire::InputChange* room = nullptr;
    changes = builder.CreateUninitializedVectorOfStructs(packet.changes.size(), &room);
    for (const auto& [tick, input, lag] : packet.changes) {
      *room++ = {static_cast<std::uint16_t>(tick.count),
                 input.move_x,
                 input.move_y,
                 input.aim_angle,
                 input.buttons,
                 input.taps};
    }
  }
  Offset<flatbuffers::Vector<std::uint16_t>> lags;
  if (packet.lag != 0 && !packet.changes.empty()) {
    lags = builder.CreateVector<std::uint16_t>(
        packet.changes.size(), [&](std::size_t index) { return packet.changes[index].lag; });
  }
  const wire::InputsHead head(packet.epoch, packet.clock, packet.first);
  const Gaze gaze = packet.gaze.value_or(Gaze{});
  const wire::Gaze written(point_of(gaze.eye), player_code(gaze.followed));
  return finish(builder, wire::CreateInputs(builder, &head, changes,
                                            packet.gaze ? &written : nullptr, packet.lag, lags));
}

void read_inputs(net::ByteView bytes, InputPacket& packet) {
  const Reader reader(bytes);
  const auto& table = reader.root<wire::Inputs>();
  packet.epoch = table.head()->epoch();
  packet.clock = table.head()->clock();
  packet.first = table.head()->first();
  packet.changes.clear();
  if (const auto* changes = table.changes()) {
    require(changes->size() <= max_pending_inputs, "it has too many changes of input");
    for (const wire::InputChange* change : *changes) {
      packet.changes.push_back(
          {{change->tick()},
           {change->move_x(), change->move_y(), change->aim(), change->buttons(), change->taps()}});
    }
  }
  packet.lag = table.lag();
  if (const auto* lags = table.lags()) {
    require(lags->size() == packet.changes.size(), "its lags do not match its changes of input");
    for (flatbuffers::uoffset_t index = 0; index < lags->size(); ++index)
      packet.changes[index].lag = lags->Get(index);
  }
  packet.gaze.reset();
  if (const wire::Gaze* gaze = table.gaze())
    packet.gaze = {player_of(gaze->followed()), vector_of(gaze->eye())};
}

}  // namespace sametick::replication
