// Viewport: who is in view, and what has changed.

#include "protocol/replication/viewport.hpp"

#include "protocol/replication/describe_game.hpp"

namespace sametick::replication {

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
    const Revision revision = slot != no_slot ? scene.mark(slot).revision : 0;
    still &= std::exchange(pinned_[index], slot) == slot;
    still &= std::exchange(pinned_revisions_[index], revision) == revision;
  }
  lively_ = crowded_ = false;
  if (still && !scene.stirred_near(outlook.eye, outlook.sight + Outlook::leave_margin)) return;

  const std::uint32_t note = scene.next_note();
  for (std::size_t handle = 0; handle < watches_.size(); ++handle)
    review(scene, static_cast<Handle>(handle), note, new_standing);
  for (const Slot slot : pinned_) {
    if (slot != no_slot && std::exchange(scene.mark(slot).note, note) != note) admit(scene, slot);
  }
  scene.search(outlook.eye, outlook.sight, [&](Slot slot) {
    const Scene::Mark& mark = scene.mark(slot);
    // One branch that is rarely taken, in place of two that cannot be foreseen.
    const int unseen = mark.note != note ? 1 : 0;
    const int near = within(mark.position - outlook.eye, outlook.sight) ? 1 : 0;
    if ((unseen & near) != 0 && may_see(scene, slot, outlook.sight, true)) admit(scene, slot);
  });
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

void Viewport::review(Scene& scene, Handle handle, std::uint32_t note, bool new_standing) {
  const Watch watch = watches_[handle];
  if (watch.stage == Stage::free) return;
  Scene::Mark& mark = scene.mark(watch.slot);
  const bool inside = watch.stage == Stage::inside;
  const bool stale = !inside || mark.revision != watch.revision || (new_standing && mark.guarded);
  if (stale && scene.record(watch.slot).id != accounts_[handle].id) {
    if (inside) dismiss(handle);
    return;
  }
  mark.note = note;
  if (!inside) {
    // It keeps its handle, so that the client never has one entity under two.
    if (may_see(scene, watch.slot, outlook_.sight, true)) begin_stay(scene, handle);
  } else if (!may_see(scene, watch.slot, outlook_.sight + Outlook::leave_margin, stale)) {
    dismiss(handle);
  } else {
    lively_ |= mark.gliding;
    if (stale) refresh(scene, handle);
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
    watches_.emplace_back();
    accounts_.emplace_back();
  }
  const Handle handle = free_.back();
  free_.pop_back();
  watches_[handle].slot = slot;
  accounts_[handle] = {.id = scene.record(slot).id, .in_owed = accounts_[handle].in_owed};
  begin_stay(scene, handle);
}

void Viewport::begin_stay(Scene& scene, Handle handle) {
  Account& account = accounts_[handle];
  watches_[handle].stage = Stage::inside;
  account.stay = ++stays_;
  account.exit = false;
  account.entry = true;
  refresh(scene, handle);
}

void Viewport::refresh(Scene& scene, Handle handle) {
  Watch& watch = watches_[handle];
  Account& account = accounts_[handle];
  const Scene::Record& record = scene.record(watch.slot);
  const Revision current = scene.mark(watch.slot).revision;
  const Revision seen = std::exchange(watch.revision, current);
  const auto is_new = [&](Revision revision) { return revision - seen - 1 < current - seen; };

  account.entry |= is_new(record.entry_revision);
  account.track |= is_new(record.track_revision);
  account.look |= is_new(record.look_revision);
  const std::vector<Scene::SentState>& states = scene.kind(record).states;
  for (std::size_t state = 0; state < states.size(); ++state) {
    const Audience& audience = states[state].audience;
    const bool granted =
        is_public(audience) || scene.world().in_audience(outlook_.seat, audience, record.id);
    // A change that the viewer may not see must not cause so much as a packet.
    if (granted != account.granted[state] || (granted && is_new(record.states[state].revision)))
      account.states.set(state);
    account.granted[state] = granted;
  }
  if (account.owes()) owe(handle);
}

void Viewport::dismiss(Handle handle) {
  Account& account = accounts_[handle];
  account.stay = ++stays_;
  account.entry = account.track = account.look = false;
  account.states.reset();
  if (!account.ever_sent) {
    release(handle);
    return;
  }
  watches_[handle].stage = Stage::leaving;
  account.exit = true;
  owe(handle);
}

void Viewport::release(Handle handle) {
  watches_[handle].stage = Stage::free;
  accounts_[handle].stay = ++stays_;
  accounts_[handle].exit = false;
  free_.push_back(handle);
}

void Viewport::owe(Handle handle) {
  if (!std::exchange(accounts_[handle].in_owed, true)) owed_.push_back(handle);
}

}  // namespace sametick::replication
