#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/entity_store.hpp"
#include "sim/core/loose_grid.hpp"
#include "sim/core/sorting.hpp"

namespace sametick {

/// Two slots, the lower in the upper half, so that pairs sort in id order.
using SlotPair = std::uint64_t;

constexpr SlotPair pair_of(Slot a, Slot b) {
  return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}
constexpr Slot lower_of(SlotPair pair) { return static_cast<Slot>(pair >> 32); }
constexpr Slot higher_of(SlotPair pair) { return static_cast<Slot>(pair); }

/// A collidable body, and all that it has covered in this tick.
struct SweptBody {
  Bounds bounds;
  Slot slot;
};

/// Finds the pairs of bodies that may have touched in this tick.
///
/// The result is defined without any grid: the pairs whose swept bounds overlap, of which at least
/// one is awake, and which layers, owners and body types allow; less each pair whose two bodies
/// both have Limits::contacts_per_body such partners of lower id than the other; in id order.
class PairSearch {
 public:
  PairSearch(const EntityStore& store, const LooseGrid& places) : store_(store), places_(places) {}

  std::span<const SlotPair> find(std::span<const SweptBody> awake, const TileMap& map);

 private:
  /// As far as their layers and body types say.
  bool groups_may_meet(Slot a, Slot b) const;
  bool may_meet(Slot a, Slot b) const;
  std::optional<SweptBody> sleeper(Slot slot) const;
  /// Counts an overlap. Returns false once there are so many that the world must hold a heap.
  bool note_overlap(Slot a, Slot b);

  void sort_into_strips(std::span<const SweptBody> awake, const TileMap& map);
  bool sweep_strips(std::span<const SweptBody> awake);
  bool find_sleepers(std::span<const SweptBody> awake);
  void search_heaps(std::span<const SweptBody> awake);
  void sort_and_cap();

  const EntityStore& store_;
  const LooseGrid& places_;
  DigitSorter sorter_;
  std::vector<SlotPair> pairs_;
  std::size_t overlaps_left_ = 0;
  /// For each strip that a body reaches into: the strip, the body's left column, and its index.
  std::vector<std::uint64_t> entries_;
  /// The bounds of each entry in eighths of a tile, rounded down: left, top, right, bottom.
  std::array<std::vector<std::int16_t>, 4> coarse_;
  std::vector<std::uint8_t> partner_counts_;
};

}  // namespace sametick
