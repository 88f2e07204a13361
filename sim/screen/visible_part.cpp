#include "sim/screen/visible_part.hpp"

#include <algorithm>

#include "sim/core/values/structure.hpp"

namespace sametick::screen {
namespace {

/// Nothing if the keys have changed, or so many items that starting afresh is quicker.
std::optional<Value> updated(const Value& value, const StateSpec& item, const MaySee& may_see,
                             const Sighting& last) {
  constexpr int most_changes = 64;
  if (last.whole.type() != value.type() || last.whole.item_count() != value.item_count())
    return std::nullopt;
  Value visible = last.visible;
  int changes = 0;
  for (std::size_t index = 0;
       (index = value.first_difference(last.whole, index)) < value.item_count(); ++index) {
    if (++changes > most_changes ||
        (value.type() == Type::map && value.key(index) != last.whole.key(index)))
      return std::nullopt;
    visible = visible.with_item(index, visible_part(value.item(index), item, may_see,
                                                    {last.whole.item(index), visible.item(index)}));
  }
  return visible;
}

}  // namespace

std::vector<Audience> field_audiences(const StateSpec& state) {
  std::vector<Audience> audiences;
  any_spec(state, [&](const StateSpec& part) {
    for (const StateSpec& field : part.fields) {
      if (field.audience != Audience{} && std::ranges::count(audiences, field.audience) == 0)
        audiences.push_back(field.audience);
    }
    return false;
  });
  return audiences;
}

Value visible_part(const Value& value, const StateSpec& spec, const MaySee& may_see,
                   const Sighting& last) {
  if (!is_structure(value)) return value;
  if (value == last.whole) return last.visible;
  if (spec.fields.empty()) {
    if (std::optional<Value> quick = updated(value, *spec.item, may_see, last)) return *quick;
  }
  List items;
  for (std::size_t index = 0; index < value.item_count(); ++index) {
    if (spec.fields.empty()) {
      items.push_back(visible_part(value.item(index), *spec.item, may_see));
      continue;
    }
    const Value& key = value.key(index);
    const StateSpec& field = *part_spec(spec, key);
    items.push_back(may_see(field.audience)
                        ? visible_part(value.item(index), field, may_see,
                                       {last.whole.at(key), last.visible.at(key)})
                        : Value{});
  }
  return with_items(value, std::move(items));
}

}  // namespace sametick::screen
