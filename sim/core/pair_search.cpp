// The awake bodies are sorted into horizontal strips and, within each, from left to right. A body
// then need only be compared with the few that follow it, which is done eight at a time. This costs
// the same on any size of map, and suits bodies of any size or speed.

#include "sim/core/pair_search.hpp"

#include <bit>
#include <cstring>

namespace sametick {
namespace {

constexpr std::size_t lane_count = 8;
using Lanes = std::int16_t __attribute__((vector_size(2 * lane_count)));
using LaneBytes = std::int8_t __attribute__((vector_size(lane_count)));

/// Bounds overhang the map by up to this many tiles.
constexpr std::int32_t overhang = Body::max_half_size.floor();
constexpr int strip_shift = 48;
constexpr int column_shift = 32;

/// Strips are four tiles high.
std::uint64_t strip_of(std::int32_t y) { return static_cast<std::uint32_t>((y >> 18) + overhang); }
std::uint64_t column_of(std::int32_t x) { return static_cast<std::uint32_t>((x >> 16) + overhang); }
std::int16_t eighths(std::int32_t raw) {
  return static_cast<std::int16_t>((raw >> 13) - 4 * TileMap::max_side);
}

Lanes load_lanes(const std::int16_t* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

}  // namespace

std::span<const SlotPair> PairSearch::find(std::span<const SweptBody> awake, const TileMap& map) {
  pairs_.clear();
  if (awake.empty()) return pairs_;
  overlaps_left_ = 4096 + Limits::contacts_per_body * awake.size();
  sort_into_strips(awake, map);
  if (!sweep_strips(awake) || !find_sleepers(awake)) search_heaps(awake);
  sort_and_cap();
  return pairs_;
}

bool PairSearch::groups_may_meet(Slot a, Slot b) const {
  const KindEntry& kind_a = store_.entry(a);
  const KindEntry& kind_b = store_.entry(b);
  return (kind_a.layer_bit & kind_b.mask) != 0 && (kind_b.layer_bit & kind_a.mask) != 0 &&
         (store_.bodies[a].type != BodyType::immovable ||
          store_.bodies[b].type != BodyType::immovable);
}

bool PairSearch::may_meet(Slot a, Slot b) const {
  if (!groups_may_meet(a, b)) return false;
  const auto ignores = [&](Slot projectile, Slot other) {
    if (!store_.bodies[projectile].ignores_owner) return false;
    const EntityId owner = store_.cold[projectile].owner;
    return owner && (owner == store_.id(other) || owner == store_.extra(other).partner);
  };
  return !ignores(a, b) && !ignores(b, a);
}

std::optional<SweptBody> PairSearch::sleeper(Slot slot) const {
  const Head& head = store_.heads[slot];
  if (head.life != Life::live || !head.active || !head.collidable) return std::nullopt;
  return SweptBody{Bounds::around(store_.hot[slot].motion.position, store_.bodies[slot].half_size),
                   slot};
}

bool PairSearch::note_overlap(Slot a, Slot b) {
  if (overlaps_left_ == 0) return false;
  --overlaps_left_;
  if (may_meet(a, b)) pairs_.push_back(pair_of(a, b));
  return true;
}

void PairSearch::sort_into_strips(std::span<const SweptBody> awake, const TileMap& map) {
  constexpr std::uint64_t one_strip = std::uint64_t{1} << strip_shift;
  entries_.resize(2 * awake.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < awake.size(); ++index) {
    const Bounds& bounds = awake[index].bounds;
    const std::uint64_t further = strip_of(bounds.max_y) - strip_of(bounds.min_y);
    const std::uint64_t entry =
        strip_of(bounds.min_y) << strip_shift | column_of(bounds.min_x) << column_shift | index;
    if (further > 1) {
      entries_.resize(entries_.size() + further);
      for (std::uint64_t strip = 2; strip <= further; ++strip)
        entries_[count + strip] = entry + strip * one_strip;
    }
    // The second is written whether or not it counts, since a branch on that cannot be predicted.
    entries_[count] = entry;
    entries_[count + 1] = entry + one_strip;
    count += 1 + further;
  }
  entries_.resize(count);

  if (count < DigitSorter::worthwhile) {
    std::sort(entries_.begin(), entries_.end());
  } else {
    sorter_.sort(entries_, column_shift, 0xffff,
                 static_cast<std::uint32_t>(map.width() + overhang));
    sorter_.sort(entries_, strip_shift, 0xffff,
                 static_cast<std::uint32_t>(map.height() / 4 + 2 * overhang));
  }

  for (std::vector<std::int16_t>& side : coarse_) side.resize(count + lane_count);
  for (std::size_t i = 0; i < count; ++i) {
    const Bounds& bounds = awake[static_cast<std::uint32_t>(entries_[i])].bounds;
    coarse_[0][i] = eighths(bounds.min_x);
    coarse_[1][i] = eighths(bounds.min_y);
    coarse_[2][i] = eighths(bounds.max_x);
    coarse_[3][i] = eighths(bounds.max_y);
  }
  // Past the end comes what overlaps nothing, and ends every scan.
  std::fill_n(coarse_[0].data() + count, lane_count, std::numeric_limits<std::int16_t>::max());
  entries_.resize(count + lane_count + 1, ~std::uint64_t{0});
}

bool PairSearch::sweep_strips(std::span<const SweptBody> awake) {
  const std::size_t count = entries_.size() - lane_count - 1;
  const std::uint64_t* entries = entries_.data();
  const std::int16_t* left = coarse_[0].data();
  const std::int16_t* top = coarse_[1].data();
  const std::int16_t* right = coarse_[2].data();
  const std::int16_t* bottom = coarse_[3].data();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t strip = entries[i] >> strip_shift;
    const std::uint64_t last =
        strip << (strip_shift - column_shift) | column_of((right[i] + 4 * TileMap::max_side) << 13);
    std::size_t j = i + 1;
    do {
      const Lanes near = (load_lanes(left + j) <= right[i]) & (load_lanes(right + j) >= left[i]) &
                         (load_lanes(top + j) <= bottom[i]) & (load_lanes(bottom + j) >= top[i]);
      static_assert(std::endian::native == std::endian::little,
                    "the first lane must be the lowest byte");
      auto hits = std::bit_cast<std::uint64_t>(__builtin_convertvector(near, LaneBytes)) &
                  0x0101010101010101;
      for (; hits != 0; hits &= hits - 1) {
        const std::uint64_t other =
            entries[j + static_cast<std::size_t>(std::countr_zero(hits)) / 8];
        const SweptBody& a = awake[static_cast<std::uint32_t>(entries[i])];
        const SweptBody& b = awake[static_cast<std::uint32_t>(other)];
        // Two bodies can share several strips: the one that holds the top of their overlap counts.
        const bool counts = other >> strip_shift == strip &&
                            strip_of(std::max(a.bounds.min_y, b.bounds.min_y)) == strip;
        if (counts && a.bounds.overlaps(b.bounds) && !note_overlap(a.slot, b.slot)) return false;
      }
      j += lane_count;
    } while (entries[j] >> column_shift <= last);
  }
  return true;
}

bool PairSearch::find_sleepers(std::span<const SweptBody> awake) {
  if (!places_.has_dormant()) return true;
  bool complete = true;
  for (const SweptBody& body : awake) {
    if (!places_.may_have_dormant(body.bounds)) continue;
    places_.search(body.bounds, true, [&](Slot slot) {
      const std::optional<SweptBody> other = sleeper(slot);
      if (other && other->bounds.overlaps(body.bounds) && !note_overlap(body.slot, slot))
        complete = false;
    });
    if (!complete) break;
  }
  return complete;
}

void PairSearch::sort_and_cap() {
  if (pairs_.size() < DigitSorter::worthwhile) {
    std::sort(pairs_.begin(), pairs_.end());
  } else {
    const int digit_bits = (static_cast<int>(std::bit_width(store_.heads.size())) + 1) / 2;
    const std::uint32_t limit = 1U << digit_bits;
    for (const int shift : {0, digit_bits, 32, 32 + digit_bits})
      sorter_.sort(pairs_, shift, limit - 1, limit);
  }
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end()), pairs_.end());
  if (pairs_.size() <= Limits::contacts_per_body) return;

  // In this order, each body meets its partners from the lowest id up.
  partner_counts_.resize(store_.heads.size());
  const auto has_room = [&](Slot slot) {
    std::uint8_t& count = partner_counts_[slot];
    if (count == Limits::contacts_per_body) return false;
    ++count;
    return true;
  };
  std::size_t kept = 0;
  for (const SlotPair pair : pairs_) {
    const bool lower_has_room = has_room(lower_of(pair));
    if (has_room(higher_of(pair)) || lower_has_room) pairs_[kept++] = pair;
  }
  pairs_.resize(kept);
  for (const SlotPair pair : pairs_)
    partner_counts_[lower_of(pair)] = partner_counts_[higher_of(pair)] = 0;
}

}  // namespace sametick
