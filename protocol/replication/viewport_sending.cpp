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

/// More than the packets of one frame can hold, exits apart.
constexpr std::size_t ranked_entities = 512;

}  // namespace

void Viewport::rank(Scene& scene) {
  next_owed_ = 0;
  std::erase_if(owed_, [&](Handle handle) {
    Account& account = accounts_[handle];
    account.in_owed = account.owes();
    return !account.in_owed;
  });
  for (const Handle handle : owed_) {
    Account& account = accounts_[handle];
    const Slot slot = watches_[handle].slot;
    const bool near = within(scene.mark(slot).position - outlook_.eye, outlook_.sight / 2);
    const std::uint32_t weight = account.exit      ? exit_weight
                                 : is_pinned(slot) ? pinned_weight
                                 : near            ? near_weight
                                                   : far_weight;
    account.priority += account.entry ? entry_factor * weight : weight;
  }
  const auto ranked = static_cast<std::ptrdiff_t>(std::min(owed_.size(), ranked_entities));
  const auto more_urgent = [&](Handle a, Handle b) {
    return std::pair(accounts_[a].priority, b) > std::pair(accounts_[b].priority, a);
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
      if (unsent_parts_ != parts_before) accounts_[handle].priority /= 2;
      return false;
    }
    accounts_[handle].priority = 0;
  }
  return true;
}

bool Viewport::write_parts(Scene& scene, SnapshotWriter& writer, Handle handle,
                           const SendLarge& large) {
  Account& account = accounts_[handle];
  if (account.exit) {
    if (!writer.add_exit(handle)) return false;
    account.exit = false;
    carry(handle, exit_part);
    return true;
  }
  const Scene::Record& record = scene.record(watches_[handle].slot);
  if (account.entry) {
    if (!writer.add_entry(handle, record)) return false;
    carry(handle, entry_part);
    account.ever_sent = true;
    // An entry sets all parts to the usual, so just the unusual ones are owed now.
    account.entry = account.track = false;
    account.look = record.look || record.animation_start;
    const std::vector<Scene::SentState>& states = scene.kind(record).states;
    for (std::size_t state = 0; state < states.size(); ++state) {
      account.states[state] =
          account.granted[state] && record.states[state].value != states[state].usual;
    }
  }
  if (account.track) {
    if (!writer.add_move(handle, record.track)) return false;
    account.track = false;
    carry(handle, track_part);
  }
  if (account.look) {
    if (!writer.add_look(handle, record)) return false;
    account.look = false;
    carry(handle, look_part);
  }
  return account.states.none() || write_states(record, writer, handle, large);
}

bool Viewport::write_states(const Scene::Record& record, SnapshotWriter& writer, Handle handle,
                            const SendLarge& large) {
  static const Value withheld;
  Account& account = accounts_[handle];
  const std::size_t count = record.states.size();
  const std::size_t first = account.next_state;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t state = (first + turn) % count;
    if (!account.states[state]) continue;
    const Value& value = account.granted[state] ? record.states[state].value : withheld;
    if (size_bound(value) > SnapshotWriter::max_value_bytes) {
      if (large(handle, state, value)) account.states.reset(state);
    } else if (writer.add_state(handle, state, value)) {
      account.states.reset(state);
      carry(handle, state);
    } else {
      account.next_state = static_cast<std::uint16_t>(state);
      return false;
    }
  }
  return true;
}

void Viewport::carry(Handle handle, std::size_t part) {
  carried_.push({handle, static_cast<std::uint16_t>(part), accounts_[handle].stay});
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
  Account& account = accounts_[carried.handle];
  if (account.stay != carried.stay) return;
  if (acked) {
    release(carried.handle);
    return;
  }
  switch (carried.part) {
    case exit_part: account.exit = true; break;
    case entry_part: account.entry = true; break;
    case track_part: account.track = true; break;
    case look_part: account.look = true; break;
    default: account.states.set(carried.part);
  }
  owe(carried.handle);
}

}  // namespace sametick::replication
