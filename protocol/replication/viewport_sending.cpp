// Viewport: what goes in which packet, and what to do when one is lost.

#include <algorithm>

#include "protocol/replication/snapshot_writer.hpp"
#include "protocol/replication/viewport.hpp"

namespace sametick::replication {
namespace {

// What each frame of waiting adds to a priority. All are finite, so nothing starves.
constexpr std::uint32_t pinned_weight = 256;
constexpr std::uint32_t exit_weight = 8;
constexpr std::uint32_t near_weight = 4;
constexpr std::uint32_t far_weight = 1;
constexpr std::uint32_t entry_factor = 2;

/// More than an entity usually takes.
constexpr std::size_t usual_owed_bytes = 20;
/// More than the packets of one frame can hold, exits apart.
constexpr std::size_t ranked_entities = 512;

}  // namespace

void Viewport::rank(Scene& scene, std::size_t budget_bytes) {
  const bool fell_short = owes();
  next_owed_ = 0;
  std::erase_if(owed_, [&](Handle handle) {
    Watch& watch = watches_[handle];
    watch.in_owed = watch.owes();
    return !watch.in_owed;
  });
  const bool was_ranked =
      std::exchange(ranked_, fell_short || owed_.size() * usual_owed_bytes > budget_bytes);
  if (!ranked_) return;
  if (!was_ranked) std::fill(priorities_.begin(), priorities_.end(), 0);

  for (const Handle handle : owed_) {
    const Watch& watch = watches_[handle];
    const bool near = within(scene.mark(watch.slot).position - outlook_.eye, outlook_.sight / 2);
    const std::uint32_t weight = watch.exit              ? exit_weight
                                 : is_pinned(watch.slot) ? pinned_weight
                                 : near                  ? near_weight
                                                         : far_weight;
    priorities_[handle] += watch.entry ? entry_factor * weight : weight;
  }
  const auto ranked = static_cast<std::ptrdiff_t>(std::min(owed_.size(), ranked_entities));
  const auto more_urgent = [&](Handle a, Handle b) {
    return std::pair(priorities_[a], b) > std::pair(priorities_[b], a);
  };
  if (owed_.size() > ranked_entities)
    std::nth_element(owed_.begin(), owed_.begin() + ranked, owed_.end(), more_urgent);
  std::sort(owed_.begin(), owed_.begin() + ranked, more_urgent);
}

bool Viewport::write(Scene& scene, SnapshotWriter& writer, std::size_t until_bytes,
                     const SendLarge& large) {
  for (; owes() && writer.size() < until_bytes; ++next_owed_) {
    const Handle handle = owed_[next_owed_];
    const std::uint32_t parts_before = unsent_parts_;
    if (!write_parts(scene, writer, handle, large)) {
      // One that changes faster than it can be sent must not stay first for ever.
      if (unsent_parts_ != parts_before) priorities_[handle] /= 2;
      return false;
    }
    if (ranked_) priorities_[handle] = 0;
  }
  return true;
}

bool Viewport::write_parts(Scene& scene, SnapshotWriter& writer, Handle handle,
                           const SendLarge& large) {
  Watch& watch = watches_[handle];
  if (watch.exit) {
    if (!writer.add_exit(handle)) return false;
    watch.exit = false;
    carry(handle, exit_part);
    return true;
  }
  const Scene::Record& record = scene.record(watch.slot);
  if (watch.entry) {
    if (!writer.add_entry(handle, record)) return false;
    carry(handle, entry_part);
    watch.ever_sent = true;
    // An entry sets all parts to the usual, so just the unusual ones are owed now.
    watch.entry = watch.track = false;
    watch.look = record.look || record.animation_start;
    const std::vector<Scene::SentState>& states = scene.kind(record).states;
    watch.states = !states.empty();
    for (std::size_t state = 0; state < states.size(); ++state) {
      Account& account = accounts_[handle];
      account.owed[state] =
          account.granted[state] && record.states[state].value != states[state].usual;
    }
  }
  if (watch.track) {
    if (!writer.add_move(handle, record.track)) return false;
    watch.track = false;
    carry(handle, track_part);
  }
  if (watch.look) {
    if (!writer.add_look(handle, record)) return false;
    watch.look = false;
    carry(handle, look_part);
  }
  return !watch.states || write_states(record, writer, handle, large);
}

bool Viewport::write_states(const Scene::Record& record, SnapshotWriter& writer, Handle handle,
                            const SendLarge& large) {
  static const Value withheld;
  Account& account = accounts_[handle];
  const std::size_t count = record.states.size();
  const std::size_t first = account.next_state;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t state = (first + turn) % count;
    if (!account.owed[state]) continue;
    const Value& value = account.granted[state] ? record.states[state].value : withheld;
    if (size_bound(value) > SnapshotWriter::max_value_bytes) {
      if (large(handle, state, value)) account.owed.reset(state);
    } else if (writer.add_state(handle, state, value)) {
      account.owed.reset(state);
      carry(handle, state);
    } else {
      account.next_state = static_cast<std::uint16_t>(state);
      return false;
    }
  }
  watches_[handle].states = account.owed.any();
  return true;
}

void Viewport::carry(Handle handle, std::size_t part) {
  carried_.push({handle, static_cast<std::uint16_t>(part), watches_[handle].stay});
  ++unsent_parts_;
}

void Viewport::sent(net::Sequence sequence) {
  if (unsent_parts_ > 0) packets_.push({sequence, std::exchange(unsent_parts_, 0)});
}

void Viewport::on_verdict(net::Sequence sequence, bool acked) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < packets_.size() && packets_[index].sequence <= sequence;
       ++index) {
    Packet& packet = packets_[index];
    if (packet.sequence == sequence) {
      for (std::size_t part = 0; part < packet.parts; ++part) settle(carried_[first + part], acked);
      packet.judged = true;
    }
    first += packet.parts;
  }
  while (!packets_.empty() && packets_[0].judged) {
    for (std::uint32_t parts = packets_.pop().parts; parts > 0; --parts) carried_.pop();
  }
}

void Viewport::settle(const Carried& carried, bool acked) {
  if (acked && carried.part != exit_part) return;
  Watch& watch = watches_[carried.handle];
  if (watch.stay != carried.stay) return;
  if (acked) {
    release(carried.handle);
    return;
  }
  switch (carried.part) {
    case exit_part: watch.exit = true; break;
    case entry_part: watch.entry = true; break;
    case track_part: watch.track = true; break;
    case look_part: watch.look = true; break;
    default: accounts_[carried.handle].owed.set(carried.part); watch.states = true;
  }
  owe(carried.handle);
}

}  // namespace sametick::replication
