#include "sim/screen/viewer.hpp"

#include <algorithm>

#include "sim/core/values/structure.hpp"
#include "sim/screen/resolve.hpp"
#include "sim/screen/visible_part.hpp"

namespace sametick::screen {
namespace {

Value root_of(const Viewer& viewer, const Reference& reference) {
  if (reference.of == Reference::Of::item) return viewer.item;
  if (reference.of == Reference::Of::key) return viewer.key;
  const World& world = viewer.world;
  const EntityId id = reference.of == Reference::Of::match    ? world.match()
                      : reference.of == Reference::Of::player ? viewer.seat
                                                              : viewer.entity;
  if (!id) return {};
  switch (reference.what) {
    case Reference::What::state: return viewer.state(id, reference.name);
    case Reference::What::timer: {
      const std::optional<Tick> due = world.timer(id, reference.name);
      return due ? Value(due->count) : Value{};
    }
    case Reference::What::player_name:
      return id != world.match() ? Value(world.player(viewer.seat).name) : Value{};
    case Reference::What::team: return world.team(id).empty() ? Value{} : world.team(id);
  }
  return {};
}

std::partial_ordering order_of(const Value& left, const Value& right) {
  if (left.type() == Type::integer && right.type() == Type::integer)
    return left.integer() <=> right.integer();
  const std::optional<double> number = number_in(left);
  if (const std::optional<double> other = number_in(right); number && other)
    return *number <=> *other;
  const auto as_text = [](const Value& value) {
    return value.type() == Type::name ? Value(value.name().str()) : value;
  };
  return as_text(left) == as_text(right) ? std::partial_ordering::equivalent
                                         : std::partial_ordering::unordered;
}

bool is_met(const Viewer& viewer, const Condition::Comparison& comparison) {
  const std::partial_ordering order =
      order_of(viewer.read_blank(comparison.left),
               comparison.right ? viewer.read_blank(*comparison.right) : comparison.constant);
  const bool met = (comparison.if_less && std::is_lt(order)) ||
                   (comparison.if_equal && std::is_eq(order)) ||
                   (comparison.if_greater && std::is_gt(order));
  return met != comparison.negated;
}

void for_each_blank(const Template& text, const ReferenceVisitor& visit) {
  for (const TextPiece& piece : text) {
    if (piece.blank) visit(*piece.blank);
  }
}

}  // namespace

bool holds(const Value& value) {
  switch (value.type()) {
    case Type::unset: return false;
    case Type::integer: return value.integer() != 0;
    case Type::fixed: return value.steps() != 0;
    case Type::flag: return value.flag();
    case Type::entity: return static_cast<bool>(value.entity());
    case Type::vector: return value.vector() != Vec{};
    case Type::name: return !value.name().empty();
    case Type::text: return !value.text().empty();
    case Type::list:
    case Type::map: return value.item_count() != 0;
  }
  return false;
}

Value Viewer::state(EntityId id, const Name& name) const {
  const StateSpec* spec = world.state_spec(id, name);
  const auto may_see = [&](const Audience& audience) {
    return world.in_audience(seat, audience, id);
  };
  if (spec == nullptr || !may_see(spec->audience)) return {};
  const Value& value =
      world.states(id)[static_cast<std::size_t>(spec - world.kind(id).states.data())];
  if (!is_structure(value) || std::ranges::all_of(field_audiences(*spec), may_see)) return value;
  return visible_part(value, *spec, may_see);
}

Value Viewer::read(const Reference& reference) const {
  Value value = root_of(*this, reference);
  for (const Value& step : reference.path) {
    if (value.type() != Type::entity) {
      value = value.at(step);
    } else if (!world.alive(value.entity())) {
      value = {};
    } else if (step.text() == "name" && world.state_spec(value.entity(), "name") == nullptr) {
      value = name_of(world, value.entity());
    } else {
      value = state(value.entity(), step.text());
    }
  }
  return value;
}

Value Viewer::read_blank(const Reference& reference) const {
  Value value = read(reference);
  if (reference.what != Reference::What::timer || !value.is_set()) return value;
  const int rate = world.rules().tick_rate;
  return (value.integer() - world.tick().count + rate - 1) / rate;
}

bool Viewer::shows(const Condition& condition) const {
  const auto held = [&](const Reference& reference) { return holds(read(reference)); };
  const auto met = [&](const Condition::Comparison& each) { return is_met(*this, each); };
  return includes(condition.audience) && std::ranges::all_of(condition.when, held) &&
         std::ranges::none_of(condition.unless, held) &&
         std::ranges::all_of(condition.comparisons, met);
}

void for_each_reference(const Condition& condition, const ReferenceVisitor& visit) {
  for (const Reference& reference : condition.when) visit(reference);
  for (const Reference& reference : condition.unless) visit(reference);
  for (const Condition::Comparison& comparison : condition.comparisons) {
    visit(comparison.left);
    if (comparison.right) visit(*comparison.right);
  }
}

void for_each_reference(const HudItem& item, const ReferenceVisitor& visit) {
  for_each_reference(item.shown, visit);
  for_each_blank(item.text, visit);
  if (item.type != HudItem::Type::text && item.type != HudItem::Type::banner) visit(item.value);
  if (item.full_at) visit(*item.full_at);
}

void for_each_reference(const Menu& menu, const ReferenceVisitor& visit) {
  for_each_reference(menu.shown, visit);
  for_each_blank(menu.title_blanks, visit);
  for (const HudItem& paragraph : menu.text) for_each_reference(paragraph, visit);
  for (const MenuEntry& entry : menu.entries) {
    for_each_reference(entry.shown, visit);
    for_each_reference(entry.enabled, visit);
    for_each_blank(entry.label_blanks, visit);
    if (entry.each) visit(*entry.each);
    if (entry.pass) visit(*entry.pass);
  }
}

}  // namespace sametick::screen
