#include "sim/replay/carry_edits.hpp"

#include <algorithm>
#include <map>

#include "base/text/message.hpp"
#include "sim/core/world_observer.hpp"
#include "sim/script/match/placement.hpp"

namespace sametick::replay {
namespace {

template <typename Part, typename... Members>
Part merged(Part part, const Part& old, const Part& edited, Members... members) {
  ((part.*members = part.*members == old.*members ? edited.*members : part.*members), ...);
  return part;
}

void merge_body(World& world, EntityId id, const Kind& old, const Kind& kind) {
  const std::optional<Body> body = world.body(id);
  if (body == old.body) return world.set_body(id, kind.body);
  if (!body || !old.body || !kind.body) return;
  Body next =
      merged(*body, *old.body, *kind.body, &Body::type, &Body::hits_walls, &Body::ignores_owner,
             &Body::mass, &Body::bounce, &Body::drag, &Body::top_speed);
  if (body->shape == old.body->shape && body->half_size == old.body->half_size) {
    next.shape = kind.body->shape;
    next.half_size = kind.body->half_size;
  }
  world.set_body(id, next);
}

void merge_thinker(World& world, EntityId id, const Thinker& old, const Thinker& edited) {
  const auto fields_of = [](const Thinker& thinker) {
    const bool thinks = !thinker.function.empty();
    return List{thinker.function, thinks ? thinker.every : 0, thinks ? thinker.millionths : 0};
  };
  if (fields_of(old) == fields_of(edited)) return;
  std::vector<SavedField> fields;
  WorldProbe::read_fields(world, id, "thinker", WorldProbe::Usual::included, fields);
  // They come as function, every, millionths and from.
  if (fields_of(old) == List{fields[0].value, fields[1].value, fields[2].value})
    world.set_thinker(id, edited);
}

void merge_entity(World& world, EntityId id, const Kind& old) {
  const Kind& kind = world.kind(id);
  if (old.body != kind.body) merge_body(world, id, old, kind);
  if (old.controller != kind.controller) {
    world.set_controller(
        id, merged(world.controller(id), old.controller, kind.controller, &Controller::mode,
                   &Controller::top_speed, &Controller::acceleration, &Controller::drag));
  }
  if (old.waking_radius != kind.waking_radius && world.waking_radius(id) == old.waking_radius)
    world.set_waking_radius(id, kind.waking_radius);
  merge_thinker(world, id, old.thinker, kind.thinker);
  for (const StateSpec& state : kind.states) {
    const auto before = std::ranges::find(old.states, state.name, &StateSpec::name);
    if (before != old.states.end() && before->initial != state.initial &&
        world.get(id, state.name) == before->initial)
      world.set(id, state.name, state.initial);
  }
}

bool may_change_tiles(const Match& match) {
  return !match.host_functions().empty() ||
         std::ranges::any_of(match.setup().source.scripts, [](const auto& script) {
           return script.second.find("set_tile") != std::string::npos;
         });
}

}  // namespace

void carry_kind_edits(const World& old_world, World& world) {
  std::map<Name, const Kind*> old_kinds;
  for (const Kind* kind : old_world.kinds()) old_kinds[kind->name] = kind;
  for (const EntityId id : world.entities()) {
    if (const auto old = old_kinds.find(world.kind(id).name); old != old_kinds.end())
      merge_entity(world, id, *old->second);
  }
}

void carry_map_edits(const Match& old_match, const Map* old_map, const Map& map, World& world) {
  if (old_map == nullptr && may_change_tiles(old_match)) return;
  const Placement placement(map, world.rules());
  if (!placement.findings().problems.empty()) fail(placement.findings().problems.front());
  std::optional<Placement> earlier;
  if (old_map != nullptr) earlier.emplace(*old_map, old_match.world().rules());
  placement.apply_edits(earlier ? &*earlier : nullptr, world);
}

}  // namespace sametick::replay
