#include "protocol/replication/input_stream.hpp"

#include <payloads_generated.h>

#include "protocol/replication/codec.hpp"
#include "protocol/transport/wire.hpp"

namespace sametick::replication {

net::Bytes encode_inputs(const InputPacket& packet) {
  Builder builder(128);
  Offset<flatbuffers::Vector<const wire::InputChange*>> changes;
  if (!packet.changes.empty()) {
    wire::InputChange* room = nullptr;
    changes = builder.CreateUninitializedVectorOfStructs(packet.changes.size(), &room);
    for (const auto& [tick, input] : packet.changes) {
      *room++ = {static_cast<std::uint16_t>(tick.count),
                 input.move_x,
                 input.move_y,
                 input.aim_angle,
                 input.buttons,
                 input.taps};
    }
  }
  const wire::InputsHead head(packet.epoch, packet.clock, packet.first);
  const Gaze gaze = packet.gaze.value_or(Gaze{});
  const wire::Gaze written(point_of(gaze.eye), player_code(gaze.followed));
  return finish(builder,
                wire::CreateInputs(builder, &head, changes, packet.gaze ? &written : nullptr));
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
  packet.gaze.reset();
  if (const wire::Gaze* gaze = table.gaze())
    packet.gaze = {player_of(gaze->followed()), vector_of(gaze->eye())};
}

void InputQueue::restart() {
  waiting_ = {};
  consumed_ = late_ = 0;
}

void InputQueue::accept(const InputPacket& packet, Tick next) {
  const std::uint64_t received = consumed_ + waiting_.size();
  const std::uint64_t first = net::widen(packet.first, received);
  if (first > received) return;
  for (std::size_t index = received - first;
       index < packet.changes.size() && waiting_.size() < max_pending_inputs; ++index) {
    const InputChange& change = packet.changes[index];
    const auto lead = static_cast<std::int16_t>(change.tick.count - next.count);
    waiting_.push({next + std::min<std::int64_t>(lead, max_lead_ticks), change.input});
  }
}

Input InputQueue::take(Tick tick) {
  const auto pushes = [](const Input& input) { return input.move_x != 0 || input.move_y != 0; };
  const Input before = held_;
  std::uint16_t taps = 0;
  while (!waiting_.empty() && waiting_[0].tick <= tick) {
    // A short step would vanish if its start and its end were merged.
    if (!pushes(before) && pushes(held_) && !pushes(waiting_[0].input)) break;
    const InputChange change = waiting_.pop();
    ++consumed_;
    if (change.tick < tick) ++late_;
    taps |= static_cast<std::uint16_t>(change.input.taps | (change.input.buttons & ~held_.buttons));
    held_ = change.input;
    held_.taps = 0;
  }
  Input input = held_;
  // The world sees for itself that a button which is now down, and was not, has been pressed.
  input.taps = static_cast<std::uint16_t>(taps & ~(held_.buttons & ~before.buttons));
  return input;
}

}  // namespace sametick::replication
