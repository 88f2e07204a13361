// InterestSet: who is in view, and what has changed.

#include "protocol/replication/server/interest_set.hpp"

#include <cassert>

#include "protocol/replication/server/describe_game.hpp"
#include "protocol/transport/prefetch.hpp"

namespace sametick::replication {
namespace {

/// Tells from a coarse position whether an entity is within a radius, to within
/// `CoarseRange::error`.
class CoarseRange {
 public:
  /// Both places are rounded down to a quarter of a tile, and so is the radius.
  static constexpr Fixed error = 0.625_fx;

  CoarseRange(Vec middle, Fixed radius)
      : x_(middle.x.raw >> shift),
        y_(middle.y.raw >> shift),
        radius_squared_((radius.raw >> shift) * (radius.raw >> shift)) {}

  bool holds(ReplicationCache::CoarsePosition coarse) const {
    const int x = coarse.x - x_;
    const int y = coarse.y - y_;
    return x * x + y * y <= radius_squared_;
  }

 private:
  static constexpr int shift = ReplicationCache::CoarsePosition::shift;

  int x_;
  int y_;
  int radius_squared_;
};

}  // namespace

void InterestSet::update(const ReplicationCache& cache, const screen::Observer& observer,
                         bool has_new_rights, ViewScratch& scratch) {
  // An entity that dies stays its player's until it is reclaimed, which may be a tick later.
  if (has_new_rights && update_audience_key(cache, observer)) unsettled_frames_ = 2;
  const bool new_audiences = unsettled_frames_ > 0;
  if (new_audiences) --unsettled_frames_;

  bool still = !new_audiences && !crowded_ && observer == observer_ &&
               !(observer.line_of_sight && cache.tiles_changed());
  observer_ = observer;
  const std::array pinned{cache.world().match(), observer.seat, observer.entity};
  for (std::size_t index = 0; index < pinned.size(); ++index) {
    const Slot slot = cache.find(pinned[index]) != nullptr ? pinned[index].slot() : no_slot;
    const Revision revision = slot != no_slot ? cache.revision(slot) : 0;
    still &= std::exchange(pinned_[index], slot) == slot;
    still &= std::exchange(pinned_revisions_[index], revision) == revision;
  }
  has_motion_ = crowded_ = false;
  const auto changed_near = [&](const screen::Eye& eye) {
    return cache.changed_near(eye.place, eye.sight + observer.leave_margin);
  };
  if (still && !changed_near({observer.eye, observer.sight}) &&
      std::ranges::none_of(observer.more_eyes, changed_near))
    return;

  scratch.begin_visits(cache.slots());
  review_all(cache, scratch, new_audiences);
  admit_newcomers(cache, scratch);
  has_motion_ = std::any_of(probes_.begin(), probes_.end(),
                            [&](const Probe& probe) { return cache.mark(probe.slot).moving; });
}

void InterestSet::admit_newcomers(const ReplicationCache& cache, ViewScratch& scratch) {
  ViewScratch::Stamp* const visit_stamps = scratch.visits.data();
  const ViewScratch::Stamp stamp = scratch.stamp;
  for (const Slot slot : pinned_) {
    if (slot != no_slot && std::exchange(visit_stamps[slot], stamp) != stamp) admit(cache, slot);
  }
  // Which are in view already cannot be foreseen, so they are left out without a branch.
  const std::span<Slot> near = cache.near(observer_.eye, observer_.sight, scratch.near);
  std::size_t count = 0;
  for (const Slot slot : near) {
    near[count] = slot;
    count += visit_stamps[slot] != stamp ? 1U : 0U;
  }
  const CoarseRange sight(observer_.eye, observer_.sight + CoarseRange::error);
  const ReplicationCache::CoarsePosition* const coarse_positions = cache.coarse_positions();
  for (const Slot slot : near.first(count)) {
    if (sight.holds(coarse_positions[slot]) && may_see(cache, slot, observer_.sight, true)) {
      visit_stamps[slot] = stamp;
      admit(cache, slot);
    }
  }
  for (const screen::Eye& eye : observer_.more_eyes) {
    for (const Slot slot : cache.near(eye.place, eye.sight, scratch.near)) {
      if (visit_stamps[slot] == stamp || !within(cache.mark(slot).position - eye.place, eye.sight))
        continue;
      visit_stamps[slot] = stamp;
      if (may_see(cache, slot, observer_.sight, true)) admit(cache, slot);
    }
  }
}

void InterestSet::prefetch() const {
  constexpr std::size_t most_members = 384;
  net::prefetch(std::span(probes_).first(std::min(probes_.size(), most_members)));
  net::prefetch(std::span(members_).first(std::min(members_.size(), most_members)));
  net::prefetch<Handle>(owed_);
  net::prefetch<Handle>(free_);
  sent_parts_.prefetch();
  sent_exits_.prefetch();
  packets_.prefetch();
}

bool InterestSet::update_audience_key(const ReplicationCache& cache,
                                      const screen::Observer& observer) {
  const World& world = cache.world();
  bool changed = std::exchange(audience_key_.seat, observer.seat) != observer.seat;
  changed |= std::exchange(audience_key_.entity, observer.entity) != observer.entity;
  if (!observer.seat) return changed;
  if (const Name& team = world.team(observer.seat); team != audience_key_.team) {
    audience_key_.team = team;
    changed = true;
  }
  audience_key_.groups.resize(cache.groups().size());
  for (std::size_t group = 0; group < audience_key_.groups.size(); ++group) {
    const bool member =
        world.in_audience(observer.seat, {Audience::Who::group, cache.groups()[group]}, {});
    changed |= audience_key_.groups[group] != member;
    audience_key_.groups[group] = member;
  }
  return changed;
}

void InterestSet::review_all(const ReplicationCache& cache, ViewScratch& scratch,
                             bool new_audiences) {
  // Most have only kept to their trajectories. Which ones have not cannot be foreseen, so they are
  // picked out without a branch.
  const unsigned review_each =
      new_audiences || observer_.line_of_sight || observer_.leave_margin == 0 ? 1 : 0;
  const CoarseRange reach(observer_.eye,
                          observer_.sight + observer_.leave_margin - CoarseRange::error);
  const ReplicationCache::CoarsePosition* const coarse_positions = cache.coarse_positions();
  ViewScratch::Stamp* const visit_stamps = scratch.visits.data();
  const ViewScratch::Stamp stamp = scratch.stamp;
  const std::span<const Probe> probes = probes_;
  std::array<Handle, max_view_entities> picked;
  std::size_t count = 0;
  for (std::size_t handle = 0; handle < probes.size(); ++handle) {
    const Probe probe = probes[handle];
    const ReplicationCache::CoarsePosition coarse = coarse_positions[probe.slot];
    visit_stamps[probe.slot] = stamp;
    picked[count] = static_cast<Handle>(handle);
    count += static_cast<unsigned>(members_[handle].presence != Presence::free) &
             (review_each | static_cast<unsigned>(probe.slot == 0) |
              static_cast<unsigned>(probe.revision != coarse.revision) |
              static_cast<unsigned>(!reach.holds(coarse)));
  }
  visit_stamps[0] = 0;
  for (const Handle handle : std::span(picked).first(count))
    review(cache, handle, scratch, new_audiences);
}

void InterestSet::review(const ReplicationCache& cache, Handle handle, ViewScratch& scratch,
                         bool new_audiences) {
  Member& member = members_[handle];
  const ReplicationCache::Mark& mark = cache.mark(member.slot);
  const Revision revision = cache.revision(member.slot);
  const bool inside = member.presence == Presence::inside;
  const bool stale = !inside ||
                     is_between(mark.detail_revision, probes_[handle].revision, revision) ||
                     (new_audiences && mark.guarded);
  if (stale) {
    const EntityId id = cache.record(member.slot).id;
    if (!id || static_cast<std::uint32_t>(id.generation()) != member.generation) {
      if (!inside) return;
      // Whoever has the slot now is not in view yet.
      scratch.visits[member.slot] = 0;
      dismiss(handle);
      return;
    }
  }
  scratch.visits[member.slot] = scratch.stamp;
  if (!inside) {
    // It keeps its handle, so that the client never has one entity under two.
    if (may_see(cache, member.slot, observer_.sight, true)) begin_stay(cache, handle);
    return;
  }
  if (!may_see(cache, member.slot, observer_.sight + observer_.leave_margin, stale)) {
    dismiss(handle);
    return;
  }
  if (stale) {
    refresh(cache, handle);
  } else if (std::exchange(probes_[handle].revision, revision) != revision) {
    member.trajectory = true;
    owe(handle);
  }
}

bool InterestSet::is_pinned(Slot slot) const {
  return slot == pinned_[0] || slot == pinned_[1] || slot == pinned_[2];
}

bool InterestSet::may_see(const ReplicationCache& cache, Slot slot, Fixed reach,
                          bool ask_audience) const {
  const ReplicationCache::Mark& mark = cache.mark(slot);
  const auto allowed = [&] {
    const ReplicationCache::Record& record = cache.record(slot);
    return cache.world().in_audience(observer_.seat, cache.kind(record).audience, record.id);
  };
  const bool near = observer_.line_of_sight || !observer_.more_eyes.empty()
                        ? observer_.sees(mark.position, reach, cache.world().map())
                        : within(mark.position - observer_.eye, reach);
  return (mark.listed && near && (!ask_audience || !mark.guarded || allowed())) || is_pinned(slot);
}

void InterestSet::admit(const ReplicationCache& cache, Slot slot) {
  // Some handles are kept back for the pinned entities, and for those that they replace.
  constexpr std::size_t kept_handles = 64;
  const std::size_t limit = max_view_entities - (is_pinned(slot) ? 0 : kept_handles);
  if (members_.size() - free_.size() >= limit) {
    crowded_ = true;
    return;
  }
  if (free_.empty()) {
    free_.push_back(static_cast<Handle>(members_.size()));
    probes_.emplace_back();
    members_.emplace_back();
    owed_states_.emplace_back();
    priorities_.emplace_back();
  }
  const Handle handle = free_.back();
  assert(members_[handle].presence == Presence::free);
  free_.pop_back();
  Member& member = members_[handle];
  member.slot = slot;
  member.generation = static_cast<std::uint32_t>(cache.record(slot).id.generation());
  member.ever_sent = false;
  if (!cache.record(slot).states.empty()) owed_states_[handle] = {};
  begin_stay(cache, handle);
}

void InterestSet::begin_stay(const ReplicationCache& cache, Handle handle) {
  Member& member = members_[handle];
  probes_[handle].slot = member.slot;
  member.presence = Presence::inside;
  ++member.stay;
  member.exit = false;
  member.entry = true;
  refresh(cache, handle);
}

void InterestSet::refresh(const ReplicationCache& cache, Handle handle) {
  Member& member = members_[handle];
  const ReplicationCache::Record& record = cache.record(member.slot);
  const Revision current = cache.revision(member.slot);
  const Revision seen = std::exchange(probes_[handle].revision, current);
  const auto is_new = [&](Revision revision) { return is_between(revision, seen, current); };

  member.entry |= is_new(record.entry_revision);
  member.trajectory |= is_new(record.trajectory_revision);
  member.look |= is_new(record.look_revision);
  const std::vector<ReplicationCache::SentState>& states = cache.kind(record).states;
  const Audience* asked = nullptr;
  bool in_asked = false;
  for (std::size_t state = 0; state < states.size(); ++state) {
    // The states of a kind that are not for everyone are mostly for the same audience.
    const Audience& audience = states[state].audience;
    if (!is_public(audience) && (asked == nullptr || *asked != audience)) {
      asked = &audience;
      in_asked = cache.world().in_audience(observer_.seat, audience, record.id);
    }
    const bool granted = is_public(audience) || in_asked;
    OwedStates& bits = owed_states_[handle];
    // A change that the client may not see must not cause so much as a packet.
    const bool changed =
        granted && (states[state].structure != nullptr
                        ? structures_.update(cache, record, state, handle, observer_.seat)
                        : is_new(record.states[state].revision));
    if (changed || granted != bits.granted[state]) {
      bits.owed.set(state);
      member.states = true;
    }
    bits.granted[state] = granted;
  }
  if (member.owes()) owe(handle);
}

void InterestSet::dismiss(Handle handle) {
  probes_[handle].slot = 0;
  Member& member = members_[handle];
  ++member.stay;
  member.entry = member.trajectory = member.look = member.states = false;
  if (!member.ever_sent) {
    release(handle);
    return;
  }
  member.presence = Presence::leaving;
  member.exit = true;
  owe(handle);
}

void InterestSet::release(Handle handle) {
  Member& member = members_[handle];
  assert(member.presence != Presence::free);
  member.presence = Presence::free;
  ++member.stay;
  member.exit = false;
  structures_.forget(handle);
  free_.push_back(handle);
}

void InterestSet::owe(Handle handle) {
  if (members_[handle].in_owed) return;
  members_[handle].in_owed = true;
  owed_.push_back(handle);
}

}  // namespace sametick::replication
