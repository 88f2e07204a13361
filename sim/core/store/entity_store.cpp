#include "sim/core/store/entity_store.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/store/entity_fields.hpp"
#include "sim/core/store/memory_count.hpp"
#include "sim/core/store/motion_hash.hpp"
#include "sim/core/store/sorting.hpp"

namespace sametick {
namespace {

constexpr std::uint32_t body_mask = (1U << 24) - 1;

class FieldHasher {
 public:
  template <typename T>
  void field(Label label, const T& value, const T& usual) {
    if (value != usual) sum += combine(label.hash, bits(value));
  }
  template <typename Index>
  void choice(Label label, Index value, std::span<const Label> labels) {
    if (value != Index{}) sum += combine(label.hash, labels[static_cast<std::size_t>(value)].hash);
  }

  std::uint64_t sum = 0;

 private:
  static std::uint64_t bits(Fixed value) { return bits_of({value, 0}); }
  static std::uint64_t bits(Vec value) { return bits_of(value); }
  static std::uint64_t bits(EntityId value) { return value.value; }
  static std::uint64_t bits(const std::string& value) { return hash_text(value); }
  template <typename Number>
  static std::uint64_t bits(Number value) {
    return static_cast<std::uint64_t>(value);
  }
};

[[gnu::flatten]] std::uint64_t hash_input(const Cold& cold) {
  FieldHasher hasher;
  visit_facing(cold, hasher);
  visit_input(std::as_const(*cold.extra), hasher);
  return hasher.sum;
}

std::uint64_t hash_state(std::uint64_t key, const Value& value) {
  if (value.type() == Type::integer)
    return combine(key, hash_as(Type::integer, static_cast<std::uint64_t>(value.integer())));
  return value.is_set() ? combine(key, hash_value(value)) : 0;
}

std::uint64_t hash_schedule(const Extra& extra) {
  std::uint64_t hash = 0;
  for (const Timer& timer : extra.timers) {
    hash = combine(combine(hash, timer.name.hash()), static_cast<std::uint64_t>(timer.due.count));
    hash = combine(hash, static_cast<std::uint64_t>(timer.period.ticks));
    if (timer.period.millionths != 0) {
      hash = combine(combine(hash, static_cast<std::uint64_t>(timer.period.millionths)),
                     static_cast<std::uint64_t>(timer.carry));
    }
  }
  for (const DelayedAction& action : extra.delayed) {
    hash =
        combine(combine(~hash, action.name.hash()), static_cast<std::uint64_t>(action.due.count));
    for (const Value& argument : action.arguments) hash = combine(hash + 1, hash_value(argument));
  }
  return hash;
}

std::uint64_t count_bytes(const Extra& extra) {
  std::uint64_t bytes =
      (extra.look ? memory_count::look_bytes : 0) + memory_count::timer_bytes * extra.timers.size();
  for (const DelayedAction& action : extra.delayed)
    bytes += memory_count::of_delayed_action(action.arguments);
  return bytes;
}

}  // namespace

EntityStore::EntityStore(const Catalog& catalog)
    : catalog_(catalog), members_(catalog.entries.size()), living_(members_.size()) {
  for (const Kind* kind : catalog.kinds) {
    bodies_.emplace_back(kind->body.value_or(no_body), catalog.rate);
    std::uint64_t& bytes = first_bytes_.emplace_back(memory_count::entity_bytes);
    for (const StateSpec& state : kind->states)
      bytes += memory_count::value_bytes + memory_count::held_by(state.initial);
  }
}

void EntityStore::require_memory(std::uint64_t bytes) {
  const std::uint64_t limit = catalog_.rules.limits.memory_bytes;
  if (memory_.bytes + claimed_bytes_ + bytes <= limit) return;
  ++memory_.refusals;
  fail("the world would need more than its limit of ", limit >> 20, " MiB of memory");
}

void EntityStore::claim_memory(std::uint64_t bytes) {
  require_memory(bytes);
  claimed_bytes_ += bytes;
}

Extra& EntityStore::edit_extra(Slot slot) {
  mark(slot);
  std::unique_ptr<Extra>& extra = cold[slot].extra;
  if (!extra) extra = std::make_unique<Extra>();
  return *extra;
}

Extra& EntityStore::edit_input(Slot slot) {
  if (!cold[slot].extra) return edit_extra(slot);
  new_input_.insert(slot);
  list_write(slot);
  return *cold[slot].extra;
}

Slot EntityStore::add(KindIndex kind) {
  require_memory(first_bytes_[kind]);
  Slot slot = static_cast<Slot>(heads.size());
  if (free_.empty()) {
    grow();
  } else {
    std::pop_heap(free_.begin(), free_.end(), std::greater());
    slot = free_.back();
    free_.pop_back();
    sum_ -= free_hash(slot);
  }
  occupy(slot, kind);
  return slot;
}

void EntityStore::append(std::uint32_t generation, std::optional<KindIndex> kind) {
  const auto slot = static_cast<Slot>(heads.size());
  grow();
  heads[slot].generation = generation;
  if (kind) {
    require_memory(first_bytes_[*kind]);
    occupy(slot, *kind);
  } else {
    vacate(slot);
  }
}

void EntityStore::grow() {
  const std::uint32_t limit = catalog_.rules.limits.entities;
  if (heads.size() >= limit) fail("the world is full: the limit is ", limit, " entities");
  heads.emplace_back();
  hot.emplace_back();
  cold.emplace_back();
  changed_.make_room(heads.size());
  new_input_.make_room(heads.size());
}

void EntityStore::occupy(Slot slot, KindIndex kind) {
  heads[slot].body = heads[slot].kind = kind;
  heads[slot].life = Life::spawning;
  cold[slot].place_in_kind = static_cast<std::uint32_t>(members_[kind].size());
  members_[kind].push_back(slot);
  ++living_[kind];
  memory_.bytes += first_bytes_[kind];
  const std::vector<StateSpec>& specs = catalog_.kinds[kind]->states;
  static_assert(Limits::states_per_kind / 2 <= UINT8_MAX);
  if (const std::size_t pairs = (specs.size() + 1) / 2; pairs > cold[slot].state_pairs) {
    cold[slot].states = std::make_unique<Value[]>(2 * pairs);
    cold[slot].state_pairs = static_cast<std::uint8_t>(pairs);
  }
  for (std::size_t i = 0; i < specs.size(); ++i) {
    cold[slot].states[i] = specs[i].initial;
    sum_ += state_hash(slot, i);
  }
  mark(slot);
}

void EntityStore::remove(Slot slot) {
  Head& head = heads[slot];
  Cold& old = cold[slot];
  std::vector<Slot>& members = members_[head.kind];
  cold[members.back()].place_in_kind = old.place_in_kind;
  members[old.place_in_kind] = members.back();
  members.pop_back();

  sum_ -= hot[slot].hash + old.hash;
  for (std::size_t i = 0; i < states(slot).size(); ++i) {
    sum_ -= state_hash(slot, i);
    memory_.bytes -= memory_count::value_bytes + memory_count::held_by(old.states[i]);
    old.states[i] = {};
  }
  memory_.bytes -= memory_count::entity_bytes + extra(slot).counted_bytes;
  set_body(slot, bodies_[head.kind]);
  // Copied, not moved, so that its lists keep their memory.
  if (old.extra) *old.extra = no_extra_;
  old = Cold{.state_pairs = old.state_pairs,
             .states = std::move(old.states),
             .extra = std::move(old.extra)};
  head = Head{.generation = head.generation + 1, .stale = head.stale};
  hot[slot] = {};
  vacate(slot);
}

void EntityStore::vacate(Slot slot) {
  free_.push_back(slot);
  std::push_heap(free_.begin(), free_.end(), std::greater());
  sum_ += free_hash(slot);
}

void EntityStore::set_body(Slot slot, const Body& body) {
  Head& head = heads[slot];
  if (body == bodies_[head.kind]) {
    if (head.body != head.kind) free_bodies_.push_back(head.body);
    head.body = head.kind;
    return;
  }
  if (head.body == head.kind && free_bodies_.empty()) {
    head.body = bodies_.size() & body_mask;
    bodies_.emplace_back(body, catalog_.rate);
    return;
  }
  if (head.body == head.kind) {
    head.body = free_bodies_.back() & body_mask;
    free_bodies_.pop_back();
  }
  bodies_[head.body] = {body, catalog_.rate};
}

void EntityStore::set_state(Slot slot, std::size_t index, Value&& value) {
  Value& state = cold[slot].states[index];
  if (state == value) return;
  if (std::max(state.type(), value.type()) >= Type::text) {
    const std::uint64_t before = memory_count::held_by(state);
    const std::uint64_t after = memory_count::held_by(value);
    if (after > before) require_memory(after - before);
    memory_.bytes += after - before;
  }
  const std::uint64_t key = state_key(slot, index);
  sum_ += hash_state(key, value) - hash_state(key, state);
  state = std::move(value);
  changed_.insert(slot);
  list_write(slot);
}

void EntityStore::mark(Slot slot) {
  if (!heads[slot].stale) stale_.push_back(slot);
  heads[slot].stale = true;
  changed_.insert(slot);
  list_write(slot);
}

void EntityStore::update_shortcuts(Slot slot) {
  const Steering& steering = extra(slot).steering;
  heads[slot].thinks = cold[slot].thinker != 0 && cold[slot].think_from != never;
  heads[slot].steered =
      steering.controller.mode != Controller::Mode::off || steering.force != Vec{};
  heads[slot].watches = extra(slot).waking_radius != 0;
  mark(slot);
}

inline std::uint64_t EntityStore::state_key(Slot slot, std::size_t index) const {
  return combine(spread(id(slot).value), entry(slot).state_hashes[index]);
}

std::uint64_t EntityStore::state_hash(Slot slot, std::size_t index) const {
  return hash_state(state_key(slot, index), cold[slot].states[index]);
}

std::uint64_t EntityStore::free_hash(Slot slot) const {
  return combine(Label("free").hash, id(slot).value);
}

void EntityStore::refresh_awake(std::span<const Slot> awake) {
  std::vector<EntityId>& moved = moved_.empty() ? moved_ : moved_otherwise_;
  const std::size_t before = moved.size();
  moved.resize(before + awake.size());
  const Rehashed done =
      rehash_motions(catalog_.instructions, awake, heads.data(), hot.data(), moved.data() + before);
  sum_ += done.change;
  moved.resize(before + done.moved);
}

[[gnu::flatten]] void EntityStore::refresh_fields(Slot slot) {
  FieldHasher hasher;
  visit_fields(std::as_const(heads[slot]), body(slot), std::as_const(cold[slot]), catalog_, hasher);
  if (Extra* extra = cold[slot].extra.get()) {
    visit_extra(std::as_const(*extra), hasher);
    const std::uint64_t bytes = count_bytes(*extra);
    memory_.bytes += bytes - std::exchange(extra->counted_bytes, bytes);
    hasher.sum += hash_schedule(*extra);
    extra->hash_without_input = hasher.sum - hash_input(cold[slot]);
  }
  set_field_hash(slot, hasher.sum);
}

void EntityStore::set_field_hash(Slot slot, std::uint64_t sum) {
  const std::uint64_t hash =
      combine(combine(spread(id(slot).value), entry(slot).kind->name.hash()), sum);
  sum_ += hash - std::exchange(cold[slot].hash, hash);
}

std::uint64_t EntityStore::refresh(std::span<const Slot> awake) {
  refresh_awake(awake);
  for (const Slot slot : stale_) {
    heads[slot].stale = false;
    if (heads[slot].life == Life::free) continue;
    if (const std::uint64_t change = rehash_motion(hot[slot], id(slot))) {
      sum_ += change;
      moved_otherwise_.push_back(id(slot));
    }
    refresh_fields(slot);
  }
  clear_list(stale_);
  new_input_.for_each([&](Slot slot) {
    if (heads[slot].life != Life::free)
      set_field_hash(slot, extra(slot).hash_without_input + hash_input(cold[slot]));
  });
  claimed_bytes_ = 0;
  return sum_;
}

void EntityStore::recycle(std::vector<EntityId>& list) {
  moved_otherwise_.insert(moved_otherwise_.end(), moved_.begin(), moved_.end());
  moved_.swap(list);
  moved_.clear();
}

void EntityStore::take_changes(Report& report) {
  merge_into(moved_, moved_otherwise_);
  if (!report.removed.empty())
    std::erase_if(moved_, [&](EntityId entity) { return !exists(entity); });
  report.moved.swap(moved_);
  moved_.clear();
  clear_list(moved_otherwise_);
  report.only_input.clear();
  new_input_.drain([&](Slot slot) {
    if (changed_.contains(slot) || heads[slot].life == Life::free) return;
    report.only_input.push_back(id(slot));
    changed_.insert(slot);
  });
  changed_.drain([&](Slot slot) {
    if (heads[slot].life != Life::free) report.changed.push_back(id(slot));
  });
}

}  // namespace sametick
