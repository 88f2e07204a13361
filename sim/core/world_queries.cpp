// World: finding entities and ways.

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/rewind.hpp"

namespace sametick {
namespace {

/// Every point of the map is within this of every other.
constexpr Fixed whole_map = 2 * TileMap::max_side;

/// The active entities on the map that pass a filter.
class Candidates {
 public:
  Candidates(const World& world, Simulation& simulation, const Filter& filter, Vec eye)
      : simulation_(simulation),
        rewind_(world, simulation, filter.seen_by),
        filter_(filter),
        eye_(eye),
        team_(simulation.catalog->team(filter.team)),
        except_team_(simulation.catalog->team(filter.except_team)) {
    const Catalog& catalog = *simulation.catalog;
    if (!filter.kind.empty()) family_ = catalog.entries[catalog.kind(filter.kind)].family;
    if (!within(eye, whole_map)) fail("the point ", to_string(eye), " is far outside any map");
  }

  /// Visits, in no order, at least those that reach into the bounds. Sight is left to in_sight().
  template <typename Visit>
  void search(const Bounds& seen, Visit&& visit) const {
    const Bounds bounds = rewind_.widened(seen);
    const auto consider = [&](Slot slot) {
      if (!passes(slot)) return;
      simulation_.work += rewind_.cost();
      visit(slot);
    };
    // A rare kind in a wide area is found sooner from its own list than from the grid.
    const std::int64_t cells = ((std::int64_t{bounds.max_x} - bounds.min_x) >> 18) *
                               ((std::int64_t{bounds.max_y} - bounds.min_y) >> 18);
    std::size_t members = 0;
    for (const KindIndex kind : family_) members += simulation_.store.members(kind).size();
    if (family_.empty() || static_cast<std::int64_t>(members) > 2 * cells + 8) {
      simulation_.work += simulation_.places.search(bounds, false, consider);
      return;
    }
    simulation_.work += members;
    for (const KindIndex kind : family_)
      std::for_each(simulation_.store.members(kind).begin(), simulation_.store.members(kind).end(),
                    consider);
  }

  Vec position(Slot slot) const { return rewind_.position(slot); }

  bool in_sight(Slot slot) const {
    if (!filter_.in_sight) return true;
    const Vec position = this->position(slot);
    simulation_.work += static_cast<std::uint64_t>(longer_side(position - eye_) >> 16);
    return simulation_.map.line_of_sight(eye_, position);
  }

 private:
  bool passes(Slot slot) const {
    const EntityStore& store = simulation_.store;
    const Head& head = store.heads[slot];
    if (!head.alive() || !head.active || head.kind <= seat_kind || store.id(slot) == filter_.except)
      return false;
    if (!family_.empty() && !std::binary_search(family_.begin(), family_.end(), head.kind))
      return false;
    return (team_ == 0 || store.cold[slot].team == team_) &&
           (except_team_ == 0 || store.cold[slot].team != except_team_);
  }

  Simulation& simulation_;
  Rewind rewind_;
  const Filter& filter_;
  Vec eye_;
  TeamIndex team_;
  TeamIndex except_team_;
  std::span<const KindIndex> family_;
};

Fixed checked_reach(Fixed reach) {
  if (reach < 0) fail("the size of an area cannot be negative");
  return std::min(reach, 2 * whole_map);
}

std::vector<EntityId> in_region(const World& world, Simulation& simulation, Vec middle,
                                const RoundedBox& region, const Filter& filter) {
  const Candidates candidates(world, simulation, filter, middle);
  const EntityStore& store = simulation.store;
  const Vec speck{Fixed::from_raw(1), Fixed::from_raw(1)};
  std::vector<EntityId> found;
  candidates.search(
      Bounds::around(middle, region.half_size + Vec{region.radius, region.radius}), [&](Slot slot) {
        // With no body, an entity is the speck that begins at its position, and so lies in one
        // cell.
        const RoundedBox shape =
            store.heads[slot].has_body ? RoundedBox::of(store.body(slot)) : RoundedBox{speck, {}};
        const Vec position =
            candidates.position(slot) + (store.heads[slot].has_body ? Vec{} : speck);
        if ((region + shape).contains(position - middle) && candidates.in_sight(slot))
          found.push_back(store.id(slot));
      });
  std::sort(found.begin(), found.end());
  return found;
}

template <typename Visit>
void for_family(const Catalog& catalog, const Name& kind, Visit&& visit) {
  if (kind.empty()) {
    for (std::size_t index = 0; index < catalog.entries.size(); ++index)
      visit(static_cast<KindIndex>(index));
  } else {
    for (const KindIndex index : catalog.entries[catalog.kind(kind)].family) visit(index);
  }
}

}  // namespace

std::vector<EntityId> World::entities(const Name& kind) const {
  std::vector<EntityId> found;
  const EntityStore& store = simulation_->store;
  for_family(*simulation_->catalog, kind, [&](KindIndex index) {
    simulation_->work += store.members(index).size();
    for (const Slot slot : store.members(index)) {
      if (store.heads[slot].alive()) found.push_back(store.id(slot));
    }
  });
  std::sort(found.begin(), found.end());
  return found;
}

std::size_t World::count(const Name& kind) const {
  std::size_t total = 0;
  for_family(*simulation_->catalog, kind, [&](KindIndex index) {
    ++simulation_->work;
    total += simulation_->store.living(index);
  });
  return total;
}

std::size_t World::awake_count() const {
  const auto live = [&](Slot slot) { return simulation_->store.heads[slot].life == Life::live; };
  return static_cast<std::size_t>(
      std::count_if(simulation_->awake.begin(), simulation_->awake.end(), live) +
      std::count_if(simulation_->joining.begin(), simulation_->joining.end(), live));
}

std::vector<EntityId> World::in_circle(Vec middle, Fixed radius, const Filter& filter) const {
  return in_region(*this, *simulation_, middle, {{}, checked_reach(radius)}, filter);
}

std::vector<EntityId> World::in_box(Vec middle, Vec half_size, const Filter& filter) const {
  return in_region(*this, *simulation_, middle,
                   {{checked_reach(half_size.x), checked_reach(half_size.y)}, {}}, filter);
}

EntityId World::nearest(Vec point, Fixed radius, const Filter& filter) const {
  const Candidates candidates(*this, *simulation_, filter, point);
  const Fixed limit = checked_reach(radius);
  // The search widens until it finds something, so that a far limit costs little in a crowd.
  for (Fixed reach = std::min(limit, Fixed(8));; reach = std::min(limit, reach * 3)) {
    std::pair best{std::int64_t{reach.raw} * reach.raw + 1, Slot{0}};
    std::vector<decltype(best)> unseen;
    candidates.search(Bounds::around(point, {reach, reach}), [&](Slot slot) {
      const Vec way = candidates.position(slot) - point;
      const std::pair rank{wide_dot(way, way), slot};
      if (rank >= best) return;
      if (filter.in_sight) {
        unseen.push_back(rank);
      } else {
        best = rank;
      }
    });
    // Sight is tested nearest first, so that the work does not depend on the order of the search.
    std::make_heap(unseen.begin(), unseen.end(), std::greater());
    for (; best.second == 0 && !unseen.empty(); unseen.pop_back()) {
      std::pop_heap(unseen.begin(), unseen.end(), std::greater());
      if (candidates.in_sight(unseen.back().second)) best = unseen.back();
    }
    if (best.second != 0) return simulation_->store.id(best.second);
    if (reach == limit) return {};
  }
}

std::optional<RayHit> World::cast_ray(Vec from, Vec to, const Filter& filter) const {
  simulation_->require_on_map(from);
  const Candidates candidates(*this, *simulation_, filter, from);
  const EntityStore& store = simulation_->store;
  std::optional<RayHit> hit;
  // The map's edge stops every ray, so the end is on the map from here on.
  Vec end = from + clamp_length(to - from, whole_map);
  if (const std::optional<TileHit> wall = map().trace(from, end, Blocks::movement)) {
    end = wall->position;
    hit = RayHit{.point = end, .cell = wall->cell};
  }

  // Searched piece by piece, since the bounds of a long slanting ray hold far more than it meets.
  const int pieces = (longer_side(end - from) >> 20) + 1;
  std::pair first{std::int64_t{whole_way} + 1, Slot{0}};
  for (int piece = 0; piece < pieces; ++piece) {
    const auto moment = [&](int edge) {
      return static_cast<Moment>(std::int64_t{whole_way} * edge / pieces);
    };
    if (first.first < moment(piece)) break;
    simulation_->work += 16;
    candidates.search(Bounds::swept(along(from, end, moment(piece)),
                                    along(from, end, moment(piece + 1)), {0.01_fx, 0.01_fx}),
                      [&](Slot slot) {
                        const Body& body = store.body(slot);
                        if (!store.heads[slot].has_body || !store.heads[slot].collidable ||
                            (body.type == BodyType::trigger && filter.kind.empty()))
                          return;
                        const Vec middle = candidates.position(slot);
                        const std::optional<Moment> entry =
                            RoundedBox::of(body).first_entry(from - middle, end - middle);
                        if (entry && candidates.in_sight(slot))
                          first = std::min(first, {*entry, slot});
                      });
  }
  if (first.second == 0) return hit;
  return RayHit{.point = along(from, end, static_cast<Moment>(first.first)),
                .entity = store.id(first.second)};
}

Vec World::position_seen_by(EntityId id, EntityId viewer) const {
  const Rewind rewind(*this, *simulation_, viewer);
  simulation_->work += rewind.cost();
  return rewind.position(simulation_->slot_of(id));
}

std::optional<PathStep> World::find_path(Vec from, Vec to, Fixed half_size, int max_steps) const {
  if (max_steps < 1 || max_steps > Limits::path_steps)
    fail("a path may have from 1 to ", Limits::path_steps, " steps, not ", max_steps);
  if (half_size < 0 || half_size > 8)
    fail("paths are for bodies with a half size from 0 to 8, not ", to_string(half_size));
  // What a flood costs depends on which floods were kept, so only the length of the answer counts.
  const std::optional<PathStep> step =
      simulation_->paths.find(map(), tick(), from, to, half_size, max_steps);
  simulation_->work += static_cast<std::uint64_t>(16 + (step ? step->steps : max_steps));
  return step;
}

OpenArea World::open_area(Cell cell) const { return simulation_->areas.at(map(), cell); }

std::uint64_t World::work() const { return simulation_->work; }

}  // namespace sametick
