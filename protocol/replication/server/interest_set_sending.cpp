// InterestSet: what goes in which packet, and what to do when one is lost.

#include <algorithm>

#include "protocol/replication/server/interest_set.hpp"
#include "protocol/replication/server/snapshot_writer.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick::replication {
namespace {

// What each frame of waiting adds to a priority. All are finite, so nothing starves.
constexpr std::uint32_t pinned_weight = 256;
constexpr std::uint32_t exit_weight = 8;
constexpr std::uint32_t near_weight = 4;
constexpr std::uint32_t far_weight = 1;
constexpr std::uint32_t entry_factor = 2;

// What usually goes on the wire, which tells whether all that is owed will fit without ranking.
constexpr std::size_t usual_head_bytes = 200;
constexpr std::size_t usual_detail_bytes = 48;
/// Only this many are sorted, since the packets of one frame hold no more, exits apart.
constexpr std::size_t ranked_entities = 512;

}  // namespace

void InterestSet::rank(const ReplicationCache& cache, std::size_t budget_bytes) {
  const bool fell_short = owes();
  std::size_t kept = 0;
  std::size_t bytes = usual_head_bytes;
  const auto keep_owing = [&](std::span<const Handle> handles) {
    for (const Handle handle : handles) {
      Member& member = members_[handle];
      member.in_owed = member.owes();
      owed_[kept] = handle;
      kept += member.in_owed ? 1U : 0U;
      bytes += sizeof(Handle) * member.exit + sizeof(wire::Entry) * member.entry +
               sizeof(wire::Move) * (member.trajectory && !member.entry) +
               usual_detail_bytes * (member.look || member.states);
    }
  };
  keep_owing(std::span(owed_).first(std::exchange(still_owed_, 0)));
  keep_owing(std::span(owed_).subspan(std::exchange(next_owed_, 0)));
  owed_.resize(kept);
  const bool was_ranked = std::exchange(ranked_, fell_short || bytes > budget_bytes);
  if (!ranked_) return;
  if (!was_ranked) std::fill(priorities_.begin(), priorities_.end(), 0);

  for (const Handle handle : owed_) {
    const Member& member = members_[handle];
    const bool near = within(cache.mark(member.slot).position - observer_.eye, observer_.sight / 2);
    const std::uint32_t weight = member.exit              ? exit_weight
                                 : is_pinned(member.slot) ? pinned_weight
                                 : near                   ? near_weight
                                                          : far_weight;
    priorities_[handle] += member.entry ? entry_factor * weight : weight;
  }
  const auto ranked = static_cast<std::ptrdiff_t>(std::min(owed_.size(), ranked_entities));
  const auto more_urgent = [&](Handle a, Handle b) {
    return std::pair(priorities_[a], b) > std::pair(priorities_[b], a);
  };
  if (owed_.size() > ranked_entities)
    std::nth_element(owed_.begin(), owed_.begin() + ranked, owed_.end(), more_urgent);
  std::sort(owed_.begin(), owed_.begin() + ranked, more_urgent);
}

bool InterestSet::write(const ReplicationCache& cache, SnapshotWriter& writer,
                        std::size_t until_bytes, const SendLarge& large) {
  for (; owes() && writer.size() < until_bytes; ++next_owed_) {
    const Handle handle = owed_[next_owed_];
    const std::uint32_t parts_before = unsent_.parts;
    if (!write_parts(cache, writer, handle, large)) {
      // An entity that changes faster than it can be sent must not stay first for ever.
      if (unsent_.parts != parts_before) priorities_[handle] /= 2;
      return false;
    }
    if (ranked_) priorities_[handle] = 0;
    // A large state may have to wait.
    members_[handle].in_owed = members_[handle].states;
    if (members_[handle].states) owed_[still_owed_++] = handle;
  }
  return true;
}

bool InterestSet::write_parts(const ReplicationCache& cache, SnapshotWriter& writer, Handle handle,
                              const SendLarge& large) {
  Member& member = members_[handle];
  if (member.exit) {
    if (!writer.add_exit(handle)) return false;
    member.exit = false;
    sent_exits_.push({handle, exit_part, member.stay});
    ++unsent_.exits;
    return true;
  }
  const ReplicationCache::Record& record = cache.record(member.slot);
  if (member.entry) {
    if (!writer.add_entry(handle, record)) return false;
    record_sent(handle, entry_part);
    member.ever_sent = true;
    // An entry sets all parts to the usual, so just the unusual ones are owed now.
    member.entry = member.trajectory = false;
    member.look = record.look || record.animation_start;
    const std::vector<ReplicationCache::SentState>& states = cache.kind(record).states;
    member.states = !states.empty();
    for (std::size_t state = 0; state < states.size(); ++state) {
      OwedStates& bits = owed_states_[handle];
      bits.owed[state] = bits.granted[state] && record.states[state].value != states[state].usual;
    }
  }
  if (member.trajectory) {
    if (!writer.add_move(handle, record.trajectory)) return false;
    member.trajectory = false;
    record_sent(handle, trajectory_part);
  }
  if (member.look) {
    if (!writer.add_look(handle, record)) return false;
    member.look = false;
    record_sent(handle, look_part);
  }
  return !member.states || write_states(cache, writer, handle, large);
}

bool InterestSet::write_states(const ReplicationCache& cache, SnapshotWriter& writer, Handle handle,
                               const SendLarge& large) {
  static const Value withheld;
  const ReplicationCache::Record& record = cache.record(members_[handle].slot);
  OwedStates& bits = owed_states_[handle];
  const std::size_t count = record.states.size();
  const std::size_t first = bits.next_state;
  for (std::size_t turn = 0; turn < count; ++turn) {
    const std::size_t state = (first + turn) % count;
    if (!bits.owed[state]) continue;
    const bool is_followed =
        bits.granted[state] && cache.kind(record).states[state].structure != nullptr;
    StructuredStates::Followed* const followed =
        is_followed ? &structures_.at(handle, state) : nullptr;
    const Value& value = is_followed           ? followed->sighting.visible
                         : bits.granted[state] ? record.states[state].value
                                               : withheld;
    if (is_followed && is_structure(value) && held_bytes(value) > SnapshotWriter::max_value_bytes) {
      if (!large(handle, state, value, followed->baseline)) continue;
      followed->baseline = value;
      bits.owed.reset(state);
    } else if (size_bound(value) > SnapshotWriter::max_value_bytes) {
      if (!large(handle, state, value, withheld)) continue;
      if (is_followed && is_structure(value)) followed->baseline = value;
      bits.owed.reset(state);
    } else if (writer.add_state(handle, state, value)) {
      bits.owed.reset(state);
      record_sent(handle, state);
    } else {
      bits.next_state = static_cast<std::uint16_t>(state);
      return false;
    }
  }
  members_[handle].states = bits.owed.any();
  return true;
}

inline void InterestSet::record_sent(Handle handle, std::size_t part) {
  sent_parts_.push({handle, static_cast<std::uint16_t>(part), members_[handle].stay});
  ++unsent_.parts;
}

void InterestSet::sent(net::Sequence sequence) {
  unsent_.sequence = sequence;
  if (unsent_.parts + unsent_.exits > 0) packets_.push(std::exchange(unsent_, {}));
}

void InterestSet::on_verdict(net::Sequence sequence, bool acked) {
  std::size_t first_part = 0;
  std::size_t first_exit = 0;
  for (std::size_t index = 0; index < packets_.size() && packets_[index].sequence <= sequence;
       ++index) {
    Packet& packet = packets_[index];
    if (packet.sequence == sequence) {
      for (std::size_t part = 0; !acked && part < packet.parts; ++part)
        owe_again(sent_parts_[first_part + part]);
      for (std::size_t place = first_exit; place < first_exit + packet.exits; ++place) {
        const SentPart& exit = sent_exits_[place];
        if (!acked) {
          owe_again(exit);
        } else if (members_[exit.handle].stay == exit.stay) {
          release(exit.handle);
        }
      }
      packet.judged = true;
    }
    first_part += packet.parts;
    first_exit += packet.exits;
  }
  while (!packets_.empty() && packets_[0].judged) {
    const Packet packet = packets_.pop();
    sent_parts_.drop(packet.parts);
    sent_exits_.drop(packet.exits);
  }
}

void InterestSet::owe_again(const SentPart& lost) {
  Member& member = members_[lost.handle];
  if (member.stay != lost.stay) return;
  switch (lost.part) {
    case exit_part: member.exit = true; break;
    case entry_part: member.entry = true; break;
    case trajectory_part: member.trajectory = true; break;
    case look_part: member.look = true; break;
    default: owed_states_[lost.handle].owed.set(lost.part); member.states = true;
  }
  owe(lost.handle);
}

}  // namespace sametick::replication
