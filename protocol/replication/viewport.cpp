// Viewport: who is in view, and what has changed.

#include "protocol/replication/viewport.hpp"

#include "protocol/replication/describe_game.hpp"
#include "protocol/transport/prefetch.hpp"

namespace sametick::replication {
namespace {

/// Tells from a glimpse whether an entity is within a radius, to within `Blur::error`.
class Blur {
 public:
  /// Both places are rounded down to a quarter of a tile, and so is the radius.
  static constexpr Fixed error = 0.625_fx;

  Blur(Vec middle, Fixed radius)
      : x_(middle.x.raw >> shift),
        y_(middle.y.raw >> shift),
        radius_squared_((radius.raw >> shift) * (radius.raw >> shift)) {}

  bool holds(Scene::Glimpse glimpse) const {
    const int x = glimpse.x - x_;
    const int y = glimpse.y - y_;
    return x * x + y * y <= radius_squared_;
  }

 private:
  static constexpr int shift = Scene::Glimpse::shift;

  int x_;
  int y_;
  int radius_squared_;
};

}  // namespace

void Viewport::look(Scene& scene, const Outlook& outlook) {
  // An entity that dies stays its player's until it is reclaimed, which may be a tick later.
  if (update_standing(scene, outlook)) unsettled_frames_ = 2;
  const bool new_standing = unsettled_frames_ > 0;
  if (new_standing) --unsettled_frames_;

  bool still = !new_standing && !crowded_ && outlook == outlook_ &&
               !(outlook.line_of_sight && scene.tiles_changed());
  outlook_ = outlook;
  const std::array pinned{scene.world().match(), outlook.seat, outlook.entity};
  for (std::size_t index = 0; index < pinned.size(); ++index) {
    const Slot slot = scene.find(pinned[index]) != nullptr ? pinned[index].slot() : no_slot;
    const Revision revision = slot != no_slot ? scene.revision(slot) : 0;
    still &= std::exchange(pinned_[index], slot) == slot;
    still &= std::exchange(pinned_revisions_[index], revision) == revision;
  }
  lively_ = crowded_ = false;
  if (still && !scene.stirred_near(outlook.eye, outlook.sight + Outlook::leave_margin)) return;

  const Scene::Note note = scene.next_note();
  review_all(scene, note, new_standing);
  admit_newcomers(scene, note);
  lively_ = std::any_of(probes_.begin(), probes_.end(),
                        [&](const Probe& probe) { return scene.mark(probe.slot).gliding; });
}

void Viewport::admit_newcomers(Scene& scene, Scene::Note note) {
  Scene::Note* const notes = scene.notes();
  for (const Slot slot : pinned_) {
    if (slot != no_slot && std::exchange(notes[slot], note) != note) admit(scene, slot);
  }
  // Which are in view already cannot be foreseen, so they are left out without a branch.
  const std::span<Slot> near = scene.near(outlook_.eye, outlook_.sight);
  std::size_t count = 0;
  for (const Slot slot : near) {
    near[count] = slot;
    count += notes[slot] != note ? 1U : 0U;
  }
  const Blur sight(outlook_.eye, outlook_.sight + Blur::error);
  const Scene::Glimpse* const glimpses = scene.glimpses();
  for (const Slot slot : near.first(count)) {
    if (sight.holds(glimpses[slot]) && may_see(scene, slot, outlook_.sight, true))
      admit(scene, slot);
  }
}

void Viewport::prefetch() const {
  constexpr std::size_t most_watches = 384;
  net::prefetch(std::span(probes_).first(std::min(probes_.size(), most_watches)));
  net::prefetch(std::span(watches_).first(std::min(watches_.size(), most_watches)));
  net::prefetch<Handle>(owed_);
  net::prefetch<Handle>(free_);
  carried_.prefetch();
  packets_.prefetch();
}

bool Viewport::update_standing(const Scene& scene, const Outlook& outlook) {
  const World& world = scene.world();
  bool changed = std::exchange(standing_.seat, outlook.seat) != outlook.seat;
  changed |= std::exchange(standing_.entity, outlook.entity) != outlook.entity;
  if (!outlook.seat) return changed;
  if (const Name& team = world.team(outlook.seat); team != standing_.team) {
    standing_.team = team;
    changed = true;
  }
  standing_.groups.resize(scene.groups().size());
  for (std::size_t group = 0; group < standing_.groups.size(); ++group) {
    const bool member =
        world.in_audience(outlook.seat, {Audience::Who::group, scene.groups()[group]}, {});
    changed |= standing_.groups[group] != member;
    standing_.groups[group] = member;
  }
  return changed;
}

void Viewport::review_all(Scene& scene, Scene::Note note, bool new_standing) {
  // Most have only kept to their tracks. Which ones have not cannot be foreseen, so they are picked
  // out without a branch.
  const unsigned review_each = new_standing || outlook_.line_of_sight ? 1 : 0;
  const Blur reach(outlook_.eye, outlook_.sight + Outlook::leave_margin - Blur::error);
  const Scene::Glimpse* const glimpses = scene.glimpses();
  Scene::Note* const notes = scene.notes();
  const std::span<const Probe> probes = probes_;
  std::array<Handle, max_view_entities> picked;
  std::size_t count = 0;
  for (std::size_t handle = 0; handle < probes.size(); ++handle) {
    const Probe probe = probes[handle];
    const Scene::Glimpse glimpse = glimpses[probe.slot];
    notes[probe.slot] = note;
    picked[count] = static_cast<Handle>(handle);
    count += review_each | static_cast<unsigned>(probe.slot == 0) |
             static_cast<unsigned>(probe.revision != glimpse.revision) |
             static_cast<unsigned>(!reach.holds(glimpse));
  }
  notes[0] = 0;
  for (const Handle handle : std::span(picked).first(count)) {
    if (watches_[handle].stage != Stage::free) review(scene, handle, note, new_standing);
  }
}

void Viewport::review(Scene& scene, Handle handle, Scene::Note note, bool new_standing) {
  Watch& watch = watches_[handle];
  const Scene::Mark& mark = scene.mark(watch.slot);
  const Revision revision = scene.revision(watch.slot);
  const bool inside = watch.stage == Stage::inside;
  const bool stale = !inside ||
                     is_between(mark.detail_revision, probes_[handle].revision, revision) ||
                     (new_standing && mark.guarded);
  if (stale) {
    const EntityId id = scene.record(watch.slot).id;
    if (!id || static_cast<std::uint32_t>(id.generation()) != watch.generation) {
      if (!inside) return;
      // Whoever has the slot now is not in view yet.
      scene.notes()[watch.slot] = 0;
      dismiss(handle);
      return;
    }
  }
  scene.notes()[watch.slot] = note;
  if (!inside) {
    // It keeps its handle, so that the client never has one entity under two.
    if (may_see(scene, watch.slot, outlook_.sight, true)) begin_stay(scene, handle);
    return;
  }
  if (!may_see(scene, watch.slot, outlook_.sight + Outlook::leave_margin, stale)) {
    dismiss(handle);
    return;
  }
  if (stale) {
    refresh(scene, handle);
  } else if (std::exchange(probes_[handle].revision, revision) != revision) {
    watch.track = true;
    owe(handle);
  }
}

bool Viewport::is_pinned(Slot slot) const {
  return slot == pinned_[0] || slot == pinned_[1] || slot == pinned_[2];
}

bool Viewport::may_see(Scene& scene, Slot slot, Fixed reach, bool ask_audience) const {
  const Scene::Mark& mark = scene.mark(slot);
  const auto allowed = [&] {
    const Scene::Record& record = scene.record(slot);
    return scene.world().in_audience(outlook_.seat, scene.kind(record).audience, record.id);
  };
  const bool near = outlook_.line_of_sight
                        ? outlook_.sees(mark.position, reach, scene.world().map())
                        : within(mark.position - outlook_.eye, reach);
  return (mark.listed && near && (!ask_audience || !mark.guarded || allowed())) || is_pinned(slot);
}

void Viewport::admit(Scene& scene, Slot slot) {
  // Some handles are kept back for the pinned entities, and for those that they replace.
  constexpr std::size_t kept_handles = 64;
  const std::size_t limit = max_view_entities - (is_pinned(slot) ? 0 : kept_handles);
  if (watches_.size() - free_.size() >= limit) {
    crowded_ = true;
    return;
  }
  if (free_.empty()) {
    free_.push_back(static_cast<Handle>(watches_.size()));
    probes_.emplace_back();
    watches_.emplace_back();
    accounts_.emplace_back();
    priorities_.emplace_back();
  }
  const Handle handle = free_.back();
  free_.pop_back();
  Watch& watch = watches_[handle];
  watch.slot = slot;
  watch.generation = static_cast<std::uint32_t>(scene.record(slot).id.generation());
  watch.ever_sent = false;
  if (!scene.record(slot).states.empty()) accounts_[handle] = {};
  begin_stay(scene, handle);
}

void Viewport::begin_stay(Scene& scene, Handle handle) {
  Watch& watch = watches_[handle];
  probes_[handle].slot = watch.slot;
  watch.stage = Stage::inside;
  ++watch.stay;
  watch.exit = false;
  watch.entry = true;
  refresh(scene, handle);
}

void Viewport::refresh(Scene& scene, Handle handle) {
  Watch& watch = watches_[handle];
  const Scene::Record& record = scene.record(watch.slot);
  const Revision current = scene.revision(watch.slot);
  const Revision seen = std::exchange(probes_[handle].revision, current);
  const auto is_new = [&](Revision revision) { return is_between(revision, seen, current); };

  watch.entry |= is_new(record.entry_revision);
  watch.track |= is_new(record.track_revision);
  watch.look |= is_new(record.look_revision);
  const std::vector<Scene::SentState>& states = scene.kind(record).states;
  const Audience* asked = nullptr;
  bool in_asked = false;
  for (std::size_t state = 0; state < states.size(); ++state) {
    // The states of a kind that are not for everyone are mostly for the same audience.
    const Audience& audience = states[state].audience;
    if (!is_public(audience) && (asked == nullptr || *asked != audience)) {
      asked = &audience;
      in_asked = scene.world().in_audience(outlook_.seat, audience, record.id);
    }
    const bool granted = is_public(audience) || in_asked;
    Account& account = accounts_[handle];
    // A change that the viewer may not see must not cause so much as a packet.
    if (granted != account.granted[state] || (granted && is_new(record.states[state].revision))) {
      account.owed.set(state);
      watch.states = true;
    }
    account.granted[state] = granted;
  }
  if (watch.owes()) owe(handle);
}

void Viewport::dismiss(Handle handle) {
  probes_[handle].slot = 0;
  Watch& watch = watches_[handle];
  ++watch.stay;
  watch.entry = watch.track = watch.look = watch.states = false;
  if (!watch.ever_sent) {
    release(handle);
    return;
  }
  watch.stage = Stage::leaving;
  watch.exit = true;
  owe(handle);
}

void Viewport::release(Handle handle) {
  Watch& watch = watches_[handle];
  watch.stage = Stage::free;
  ++watch.stay;
  watch.exit = false;
  free_.push_back(handle);
}

void Viewport::owe(Handle handle) {
  if (watches_[handle].in_owed) return;
  watches_[handle].in_owed = true;
  owed_.push_back(handle);
}

}  // namespace sametick::replication
