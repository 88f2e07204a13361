// World: time, lives and behaviour.

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/store/memory_count.hpp"
#include "sim/core/values/integer_math.hpp"

namespace sametick {
namespace {

void check_delay(std::int64_t ticks, std::int64_t least) {
  if (ticks < least || ticks > Limits::delay_ticks)
    fail("a delay must be from ", least, " to ", Limits::delay_ticks, " ticks, not ", ticks);
}

auto timer_place(auto& timers, const Name& name) {
  return std::lower_bound(
      timers.begin(), timers.end(), name,
      [](const Timer& timer, const Name& wanted) { return timer.name < wanted; });
}

}  // namespace

World::World(Rules rules, std::uint64_t seed)
    : simulation_(
          std::make_unique<Simulation>(std::make_shared<const Catalog>(std::move(rules)), seed)) {
  constexpr int first_side = 64;
  set_map(first_side, first_side);
  simulation_->spawn(match_kind, {});
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const Report& World::step(std::span<const Command> commands) {
  Simulation& simulation = *simulation_;
  simulation.require_boundary("step");
  try {
    simulation.step(*this, commands);
  } catch (...) {
    simulation.phase = Phase::broken;
    throw;
  }
  if (simulation.image_keeper) simulation.image_keeper->note(simulation.report);
  return simulation.report;
}

Tick World::tick() const { return simulation_->tick; }
const Rules& World::rules() const { return simulation_->catalog->rules; }

std::uint64_t World::checksum() const {
  return simulation_->phase == Phase::between_ticks ? simulation_->refresh_checksum()
                                                    : simulation_->last_checksum;
}

World::Memory World::memory() const {
  checksum();
  return simulation_->store.memory();
}

EntityId World::spawn(const Name& kind, Vec position) {
  const KindIndex index = simulation_->catalog->kind(kind);
  if (index <= seat_kind) fail("the match and the seats cannot be spawned");
  simulation_->require_on_map(position);
  return simulation_->store.id(simulation_->spawn(index, position));
}

bool World::destroy(EntityId id) {
  if (!alive(id)) return false;
  if (kind_index(id) <= seat_kind) fail("the match and the seats cannot be destroyed");
  simulation_->destroy(id.slot(), Life::dying);
  return true;
}

void World::clear() {
  const std::vector<Head>& heads = simulation_->store.heads;
  simulation_->work += heads.size();
  for (Slot slot = 0; slot < heads.size(); ++slot) {
    if (heads[slot].alive() && heads[slot].kind > seat_kind)
      simulation_->destroy(slot, Life::cleared);
  }
}

bool World::alive(EntityId id) const { return simulation_->store.alive(id); }
bool World::exists(EntityId id) const { return simulation_->store.exists(id); }
const Kind& World::kind(EntityId id) const { return *kinds()[kind_index(id)]; }
std::size_t World::kind_index(EntityId id) const {
  return simulation_->store.heads[simulation_->slot_of(id)].kind;
}
std::span<const Kind* const> World::kinds() const { return simulation_->catalog->kinds; }

bool World::is(EntityId id, const Name& kind) const {
  const Catalog& catalog = *simulation_->catalog;
  const std::vector<KindIndex>& family = catalog.entries[catalog.kind(kind)].family;
  return std::binary_search(family.begin(), family.end(), kind_index(id));
}

void World::set_thinker(EntityId id, const Thinker& thinker) {
  const Slot slot = simulation_->slot_of(id);
  const FunctionIndex function = simulation_->catalog->function(thinker.function);
  check_period({thinker.every, thinker.millionths});
  Cold& cold = simulation_->store.cold[slot];
  cold.thinker = function;
  cold.think_every = function != 0 ? thinker.every : 0;
  cold.think_millionths = function != 0 ? thinker.millionths : 0;
  cold.think_from = function != 0 ? simulation_->next_think() : Tick{};
  simulation_->store.update_shortcuts(slot);
  simulation_->schedule_thinker(slot);
  if (function != 0) simulation_->keep_awake_unless_self(slot);
}

void World::think_at(EntityId id, Tick tick) {
  const Slot slot = simulation_->slot_of(id);
  Cold& cold = simulation_->store.cold[slot];
  if (cold.thinker == 0) fail("entity ", id.value, " has no thinker");
  const Tick due = std::max(tick, simulation_->next_think());
  check_delay(due - simulation_->tick, 0);
  cold.think_from = due;
  simulation_->store.update_shortcuts(slot);
  simulation_->schedule_thinker(slot);
  simulation_->keep_awake_unless_self(slot);
}

bool World::send(EntityId target, const Name& action, std::span<const Value> arguments,
                 std::int64_t delay_ticks) {
  Simulation& simulation = *simulation_;
  check_delay(delay_ticks, 0);
  check_arguments(arguments);
  if (!alive(target)) return false;
  const Slot slot = target.slot();
  const FunctionIndex function = simulation.store.entry(slot).action(action);
  if (function == 0) return false;

  if (delay_ticks == 0 && simulation.in_tick_body() &&
      simulation.store.heads[slot].life == Life::live) {
    if (simulation.queued.entries.size() >= Limits::queued_actions)
      fail("more actions are queued than the limit of ", Limits::queued_actions);
    simulation.enqueue(slot, function, arguments,
                       simulation.observer != nullptr ? simulation.observer->action_queued() : 0);
    return true;
  }
  if (simulation.store.extra(slot).delayed.size() >= Limits::delayed_actions_per_entity) {
    fail("entity ", target.value,
         " has the most delayed actions that it can: ", Limits::delayed_actions_per_entity);
  }
  const Tick due = simulation.tick + std::max<std::int64_t>(delay_ticks, 1);
  List kept(arguments.begin(), arguments.end());
  // A list must count the same after a load, which makes it compact.
  for (Value& argument : kept) argument = compacted(argument);
  simulation.store.claim_memory(memory_count::of_delayed_action(kept));
  simulation.store.edit_extra(slot).delayed.push_back({action, due, std::move(kept)});
  simulation.reset_alarm(slot);
  if (simulation.observer != nullptr) simulation.observer->action_delayed(target, action, due);
  return true;
}

void World::start_timer(EntityId id, const Name& timer, std::int64_t ticks, bool repeats) {
  const Slot slot = simulation_->slot_of(id);
  check_delay(ticks, 1);
  check_argument(timer);
  if (!this->timer(id, timer) &&
      simulation_->store.extra(slot).timers.size() >= Limits::timers_per_entity) {
    fail("entity ", id.value, " has the most timers that it can: ", Limits::timers_per_entity);
  }
  if (!this->timer(id, timer)) simulation_->store.claim_memory(memory_count::timer_bytes);
  stop_timer(id, timer);
  std::vector<Timer>& timers = simulation_->store.edit_extra(slot).timers;
  timers.insert(timer_place(timers, timer), {timer, tick() + ticks, {repeats ? ticks : 0}});
  simulation_->reset_alarm(slot);
  if (simulation_->observer != nullptr) simulation_->observer->timer_started(id, timer);
}

void World::repeat_timer(EntityId id, const Name& timer, std::int64_t ticks,
                         std::int32_t millionths) {
  const Period period{ticks, millionths};
  check_delay(ticks, 1);
  check_period(period);
  std::int32_t carry = Timer().carry;
  start_timer(id, timer, period.advance(carry));
  Timer& started = *timer_place(simulation_->store.edit_extra(id.slot()).timers, timer);
  started.period = period;
  started.carry = carry;
}

void World::stop_timer(EntityId id, const Name& timer) {
  if (!this->timer(id, timer)) return;
  std::vector<Timer>& timers = simulation_->store.edit_extra(id.slot()).timers;
  timers.erase(timer_place(timers, timer));
  simulation_->reset_alarm(id.slot());
}

std::optional<Tick> World::timer(EntityId id, const Name& timer) const {
  const std::vector<Timer>& timers = simulation_->store.extra(simulation_->slot_of(id)).timers;
  // They are few, and names tell sooner that they differ than which comes first.
  for (const Timer& running : timers)
    if (running.name == timer) return running.due;
  return std::nullopt;
}

std::int64_t World::random(const Name& stream, std::int64_t min, std::int64_t max) {
  if (min > max) fail("there is no number from ", min, " to ", max);
  std::vector<RandomStream>& streams = simulation_->streams;
  auto found = std::lower_bound(
      streams.begin(), streams.end(), stream,
      [](const RandomStream& known, const Name& name) { return known.name < name; });
  if (found == streams.end() || found->name != stream) {
    if (streams.size() >= Limits::random_streams)
      fail("a world cannot have more than ", Limits::random_streams, " random streams");
    check_argument(stream);
    found = streams.insert(found, {stream});
  }
  // The high half of a 128-bit product: always one draw, with a bias of at most range / 2^64.
  const std::uint64_t bits =
      combine(combine(mix(simulation_->seed), stream.hash()), spread(++found->draws));
  if (simulation_->observer != nullptr) simulation_->observer->drew(stream, found->draws);
  const UnsignedWide range =
      UnsignedWide{static_cast<std::uint64_t>(max) - static_cast<std::uint64_t>(min)} + 1;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(min) +
                                   static_cast<std::uint64_t>(bits * range >> 64));
}

bool World::asleep(EntityId id) const {
  return simulation_->store.heads[simulation_->slot_of(id)].asleep;
}

void World::sleep(EntityId id) {
  if (!alive(id) || asleep(id)) return;
  simulation_->store.heads[id.slot()].wants_sleep = true;
  simulation_->store.mark(id.slot());
}

void World::wake(EntityId id) {
  if (alive(id)) simulation_->keep_awake(id.slot());
}

Fixed World::waking_radius(EntityId id) const {
  return simulation_->store.extra(simulation_->slot_of(id)).waking_radius;
}

void World::set_waking_radius(EntityId id, Fixed radius) {
  const Slot slot = simulation_->slot_on_map(id);
  check_waking_radius(radius);
  simulation_->store.edit_extra(slot).waking_radius = radius;
  simulation_->store.update_shortcuts(slot);
  simulation_->watchers.remove(slot);
  simulation_->locate(slot);
}

}  // namespace sametick
