#include "sim/core/motion_history.hpp"

#include <algorithm>
#include <utility>

#include "base/text/message.hpp"

namespace sametick {
namespace {

/// No step on a map is longer, in 1/64 tile.
constexpr std::int64_t longest_step = 64 * TileMap::max_side;

/// A save's lists have a limited length, so a longer one becomes a list of lists.
Value in_chunks(List items) {
  if (items.size() <= StateSpec::max_size_limit) return Value::compact(std::move(items));
  List chunks;
  for (std::span rest(items); !rest.empty();) {
    const auto chunk = rest.first(std::min<std::size_t>(rest.size(), StateSpec::max_size_limit));
    chunks.push_back(Value::compact(List(chunk.begin(), chunk.end())));
    rest = rest.subspan(chunk.size());
  }
  return in_chunks(std::move(chunks));
}

class ChunkReader {
 public:
  explicit ChunkReader(const Value& chunks) { add(chunks); }

  bool done() const { return next_ == numbers_.size(); }
  std::int64_t take(std::int64_t least, std::int64_t most) {
    if (done() || numbers_[next_] < least || numbers_[next_] > most)
      fail("its ", motion_history_field, " is malformed");
    return numbers_[next_++];
  }

 private:
  void add(const Value& part) {
    if (part.type() != Type::list) return numbers_.push_back(part.integer());
    for (std::size_t index = 0; index < part.item_count(); ++index) add(part.item(index));
  }

  std::vector<std::int64_t> numbers_;
  std::size_t next_ = 0;
};

}  // namespace

MotionHistory::Coarse MotionHistory::coarse(Vec position) {
  return {position.x.raw >> Coarse::shift, position.y.raw >> Coarse::shift};
}

MotionHistory::Coarse MotionHistory::step_in(const Frame& frame, Slot slot) {
  const auto found = std::ranges::lower_bound(frame.steps, slot, {}, &Step::slot);
  return found != frame.steps.end() && found->slot == slot ? found->way : Coarse{};
}

void MotionHistory::arrive(Slot slot, Vec position, Tick tick) {
  if (slot >= trails_.size()) trails_.resize(slot + std::size_t{1});
  trails_[slot] = {coarse(position), tick};
}

void MotionHistory::record(const EntityStore& store, std::span<const Slot> awake,
                           std::span<const Slot> shoved, Tick tick) {
  // The oldest frame serves again, so that a steady tick allocates nothing.
  if (frames_.size() < depth_) frames_.emplace_back();
  std::rotate(frames_.begin(), frames_.end() - 1, frames_.end());
  Frame& frame = frames_.front();
  frame.steps.clear();
  frame.longest = 0;
  newest_ = tick;
  const auto note = [&](Slot slot) {
    Trail& trail = trails_[slot];
    const Coarse now = coarse(store.hot[slot].motion.position);
    const Coarse way{now.x - trail.place.x, now.y - trail.place.y};
    trail.place = now;
    if (way == Coarse{} || trail.arrival >= tick) return;
    if (frame.steps.size() == max_steps_per_tick) {
      trail.arrival = tick;
      return;
    }
    frame.steps.push_back({slot, way});
    frame.longest = std::max({frame.longest, std::abs(way.x), std::abs(way.y)});
  };
  std::ranges::for_each(awake, note);
  const std::size_t in_order = frame.steps.size();
  std::ranges::for_each(shoved, note);
  if (frame.steps.size() > in_order) std::ranges::sort(frame.steps, {}, &Step::slot);
}

Vec MotionHistory::position_after(const EntityStore& store, Slot slot, Tick tick) const {
  const Vec present = store.hot[slot].motion.position;
  std::int64_t x = 0;
  std::int64_t y = 0;
  for (std::size_t age = 0; std::cmp_less(age, newest_ - tick) && age < frames_.size(); ++age) {
    const Coarse way = step_in(frames_[age], slot);
    x -= way.x;
    y -= way.y;
  }
  // Only a damaged save needs the bounds.
  const auto tiles = [](std::int64_t way) {
    return Fixed::from_raw(std::clamp(way, -longest_step, longest_step) * (1 << Coarse::shift));
  };
  return present + Vec{tiles(x), tiles(y)};
}

std::optional<Vec> MotionHistory::position(const EntityStore& store, Slot slot, Tick tick,
                                           Fixed lag) const {
  const Tick later = tick + -lag.floor();
  const Fixed share = lag - lag.floor();
  const Tick earlier = share == 0 ? later : later + -1;
  if (trails_[slot].arrival > earlier) return std::nullopt;
  const Vec then = position_after(store, slot, later);
  return share == 0 ? then : then + (position_after(store, slot, earlier) - then) * share;
}

Fixed MotionHistory::reach(Fixed lag) const {
  std::int64_t sum = 0;
  for (std::size_t age = 0; std::cmp_less_equal(age, lag.floor()) && age < frames_.size(); ++age)
    sum += frames_[age].longest;
  return Fixed::from_raw(std::min(sum, longest_step) << Coarse::shift);
}

// A save has the count of frames and the longest step of each, the newest first. Then, for each
// entity that has moved or arrived within them: how many slots lie before it since the last, how
// many of the frames have come since its arrival, plus one, and for each of those, how its step
// differs from the one before in the save. Steady motion thus gives zeros.

Value MotionHistory::save(const EntityStore& store) const {
  const std::int64_t count = std::ssize(frames_);
  List numbers;
  numbers.emplace_back(count);
  std::vector<bool> has_moved(trails_.size());
  for (const Frame& frame : frames_) {
    numbers.emplace_back(frame.longest);
    for (const Step& step : frame.steps) has_moved[step.slot] = true;
  }
  Slot next = 0;
  for (Slot slot = 0; slot < trails_.size(); ++slot) {
    const std::int64_t known = std::min(newest_ - trails_[slot].arrival, count);
    if (store.heads[slot].life == Life::free || (known == count && !has_moved[slot])) continue;
    numbers.insert(numbers.end(), {slot - std::exchange(next, slot + 1), known + 1});
    Coarse last;
    for (std::size_t age = 0; std::cmp_less(age, known); ++age) {
      const Coarse way = step_in(frames_[age], slot);
      numbers.insert(numbers.end(), {way.x - last.x, way.y - last.y});
      last = way;
    }
  }
  return in_chunks(std::move(numbers));
}

void MotionHistory::load(const EntityStore& store, Tick tick, const Value& saved) {
  newest_ = tick;
  std::optional<ChunkReader> reader;
  if (saved.is_set()) reader.emplace(saved);
  const std::int64_t count = reader ? reader->take(0, TickRate::max + 1) : 0;
  for (Slot slot = 0; slot < store.heads.size(); ++slot)
    arrive(slot, store.hot[slot].motion.position, tick + -count);
  frames_.resize(static_cast<std::size_t>(count));
  for (Frame& frame : frames_)
    frame.longest = static_cast<std::int32_t>(reader->take(0, longest_step));
  for (std::int64_t slot = 0; reader && !reader->done(); ++slot) {
    slot += reader->take(0, Limits::most_entities);
    const std::int64_t known = reader->take(0, count + 1) - 1;
    // A migration may have left fewer slots.
    const bool exists = slot < std::ssize(trails_);
    if (exists) trails_[static_cast<std::size_t>(slot)].arrival = tick + -known;
    Coarse way;
    for (std::size_t age = 0; std::cmp_less(age, known); ++age) {
      for (std::int32_t* part : {&way.x, &way.y})
        *part +=
            static_cast<std::int32_t>(reader->take(-longest_step - *part, longest_step - *part));
      if (exists && way != Coarse{}) frames_[age].steps.push_back({static_cast<Slot>(slot), way});
    }
  }
  if (frames_.size() > depth_) frames_.resize(depth_);
}

}  // namespace sametick
