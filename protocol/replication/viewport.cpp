// Viewport: who is in view, and what has changed.

#include "protocol/replication/viewport.hpp"

#include "protocol/replication/describe_game.hpp"
#include "protocol/transport/prefetch.hpp"

namespace sametick::replication {
namespace {

/// As `within`, for two places on a map, whose difference cannot overflow.
class Circle {
 public:
  Circle(Vec middle, Fixed radius)
      : middle_(middle), radius_squared_(std::int64_t{radius.raw} * radius.raw) {}

  bool holds(Vec place) const {
    const std::int64_t x = place.x.raw - middle_.x.raw;
    const std::int64_t y = place.y.raw - middle_.y.raw;
    return x * x + y * y <= radius_squared_;
  }

 private:
  Vec middle_;
  std::int64_t radius_squared_;
};

/// As `&&`, without its branches.
template <typename... Conditions>
constexpr bool all_of(Conditions... conditions) {
  return (static_cast<unsigned>(conditions) & ...) != 0;
}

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
    const Revision revision = slot != no_slot ? scene.mark(slot).revision : 0;
    still &= std::exchange(pinned_[index], slot) == slot;
    still &= std::exchange(pinned_revisions_[index], revision) == revision;
  }
  lively_ = crowded_ = false;
  if (still && !scene.stirred_near(outlook.eye, outlook.sight + Outlook::leave_margin)) return;

  const std::uint32_t note = scene.next_note();
  review_all(scene, note, new_standing);
  for (const Slot slot : pinned_) {
    if (slot != no_slot && std::exchange(scene.mark(slot).note, note) != note) admit(scene, slot);
  }
  const Circle sight(outlook.eye, outlook.sight);
  for (const Slot slot : scene.near(outlook.eye, outlook.sight)) {
    const Scene::Mark& mark = scene.mark(slot);
    if (all_of(mark.note != note, sight.holds(mark.position)) &&
        may_see(scene, slot, outlook.sight, true))
      admit(scene, slot);
  }
}

void Viewport::prefetch() const {
  constexpr std::size_t most_watches = 256;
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

void Viewport::review_all(Scene& scene, std::uint32_t note, bool new_standing) {
  // Most have only kept to their tracks. Which ones have not cannot be foreseen, so they are picked
  // out without a branch.
  const bool review_each = new_standing || outlook_.line_of_sight;
  const Circle reach(outlook_.eye, outlook_.sight + Outlook::leave_margin);
  std::array<Handle, 256> picked;
  bool lively = false;
  for (std::size_t first = 0; first < watches_.size(); first += picked.size()) {
    const std::span<const Watch> part =
        std::span(watches_).subspan(first, std::min(picked.size(), watches_.size() - first));
    std::size_t count = 0;
    for (std::size_t index = 0; index < part.size(); ++index) {
      const Watch& watch = part[index];
      Scene::Mark& mark = scene.mark(watch.slot);
      const bool usual = all_of(watch.stage == Stage::inside, watch.revision == mark.revision,
                                reach.holds(mark.position), !review_each);
      mark.note = usual ? note : mark.note;
      lively |= all_of(usual, mark.gliding);
      picked[count] = static_cast<Handle>(first + index);
      count += static_cast<std::size_t>(all_of(!usual, watch.stage != Stage::free));
    }
    for (const Handle handle : std::span(picked).first(count))
      review(scene, handle, note, new_standing);
  }
  lively_ |= lively;
}

void Viewport::review(Scene& scene, Handle handle, std::uint32_t note, bool new_standing) {
  Watch& watch = watches_[handle];
  Scene::Mark& mark = scene.mark(watch.slot);
  const bool inside = watch.stage == Stage::inside;
  const bool stale = !inside || is_between(mark.detail_revision, watch.revision, mark.revision) ||
                     (new_standing && mark.guarded);
  if (stale) {
    const EntityId id = scene.record(watch.slot).id;
    if (!id || static_cast<std::uint32_t>(id.generation()) != watch.generation) {
      if (inside) dismiss(handle);
      return;
    }
  }
  mark.note = note;
  if (!inside) {
    // It keeps its handle, so that the client never has one entity under two.
    if (may_see(scene, watch.slot, outlook_.sight, true)) begin_stay(scene, handle);
    return;
  }
  if (!may_see(scene, watch.slot, outlook_.sight + Outlook::leave_margin, stale)) {
    dismiss(handle);
    return;
  }
  lively_ |= mark.gliding;
  if (stale) {
    refresh(scene, handle);
  } else if (std::exchange(watch.revision, mark.revision) != mark.revision) {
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
  watch.stage = Stage::inside;
  ++watch.stay;
  watch.exit = false;
  watch.entry = true;
  refresh(scene, handle);
}

void Viewport::refresh(Scene& scene, Handle handle) {
  Watch& watch = watches_[handle];
  const Scene::Record& record = scene.record(watch.slot);
  const Revision current = scene.mark(watch.slot).revision;
  const Revision seen = std::exchange(watch.revision, current);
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
