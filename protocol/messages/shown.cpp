#include <algorithm>

#include <sametick/protocol/view.hpp>

namespace sametick::shown {
namespace {

template <typename Item>
const Item* find_named(const std::vector<Item>& items, const Name& name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const EventLook* Game::event_look(const Name& event) const { return find_named(events, event); }
const TeamLook* Game::team_look(const Name& team) const { return find_named(teams, team); }

const Value& Entity::state(const Name& name) const {
  static const Value unset;
  const StateSpec* spec = find_named(kind->states, name);
  return spec != nullptr ? states[static_cast<std::size_t>(spec - kind->states.data())] : unset;
}

const std::string& Entity::glyph(Tick now) const {
  const Animation* animation = find_named(kind->animations, look->animation);
  return animation != nullptr ? animation->glyph(now - animation_start, facing) : look->glyph;
}

const Entity* View::find(EntityId id) const {
  const auto found =
      std::lower_bound(entities.begin(), entities.end(), id,
                       [](const Entity& entity, EntityId wanted) { return entity.id < wanted; });
  return found != entities.end() && found->id == id ? &*found : nullptr;
}

}  // namespace sametick::shown
