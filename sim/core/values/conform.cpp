// Fitting a value, or a change to a part of one, to what a state declares.

#include <algorithm>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_item_characters = 256;

/// The value is of another type than the wanted one.
Value converted(const Value& value, Type wanted) {
  const Type type = value.type();
  if (type == Type::integer && wanted == Type::fixed) {
    if (value.integer() <= -Value::number_limit || value.integer() >= Value::number_limit)
      fail(value.integer(), " is outside the range of a number");
    return Value::from_steps(value.integer() * Fixed::scale);
  }
  if (type == Type::fixed && wanted == Type::integer && value.steps() % Fixed::scale == 0)
    return value.steps() / Fixed::scale;
  if (type == Type::text && wanted == Type::name) return Name(value.text());
  if (type == Type::name && wanted == Type::text) return value.name().str();
  value.refuse(wanted);
}

Value conform_single(Value value, Type type, std::size_t max_characters, const StateSpec& spec) {
  if (value.type() != type) value = converted(value, type);
  if (type == Type::integer || type == Type::fixed) {
    const std::int64_t below = type == Type::integer ? value.integer() : value.steps() >> 16;
    const std::int64_t above = type == Type::integer ? below : -(-value.steps() >> 16);
    if (below < spec.min) fail(to_string(value), " is below the minimum of ", spec.min);
    if (above > spec.max) fail(to_string(value), " is above the maximum of ", spec.max);
  } else if (type == Type::text || type == Type::name) {
    const std::string_view text = type == Type::text ? value.text() : value.name().view();
    if (text.size() > max_characters &&
        (text.size() > 4 * max_characters || character_count(text) > max_characters)) {
      fail(quote(text), " is longer than the limit of ", max_characters, " characters");
    }
    if (!is_utf8(text)) fail(quote(text), " is not valid UTF-8");
  }
  return value;
}

/// Puts the step to a part before any error in that part.
template <typename Work>
Value within(const Value& container, const Value& key, const Work& work) try {
  return work();
} catch (const Error& error) {
  const std::string_view message = error.what();
  const bool has_path = message.starts_with('[') || message.starts_with('.');
  fail(path_step(container, key), has_path ? "" : ": ", message);
}

void check_count(std::size_t count, const StateSpec& spec) {
  if (count <= spec.max_size) return;
  fail("a ", to_string(spec.type), " of ", count, " items is longer than the limit of ",
       spec.max_size);
}

Value within_size_limit(Value value, const StateSpec& spec) {
  if (spec.item) check_structure_bytes(held_bytes(value));
  return value;
}

Value conform_item(const Value& list, const StateSpec& spec, std::size_t index, Value item) {
  // A client is not told the shape of such items.
  if (!spec.item && spec.item_type >= Type::list) return item;
  if (!spec.item) return conform_single(std::move(item), spec.item_type, max_item_characters, spec);
  return within(list, index, [&] {
    if (!item.is_set()) fail("a list cannot have a gap");
    return conform(std::move(item), *spec.item);
  });
}

Value conform_key(const Value& key, const StateSpec& spec) try {
  return conform_single(key, spec.key_type, max_item_characters, {});
} catch (const Error& error) {
  fail("a key: ", error.what());
}

/// A script's table with the keys 1, 2, 3 and so on, or with none, comes as a list.
Value as_map(const Value& value) {
  if (value.type() == Type::map) return value;
  if (value.type() != Type::list) value.refuse(Type::map);
  std::vector<std::pair<Value, Value>> entries;
  value.for_each_item([&](const Value& item) { entries.emplace_back(entries.size() + 1, item); });
  return Value::map(std::move(entries));
}

Value conform_record(const Value& record, const StateSpec& spec) {
  for (std::size_t index = 0; index < record.item_count(); ++index)
    part_spec(spec, record.key(index));
  std::vector<std::pair<Value, Value>> entries;
  for (const StateSpec& field : spec.fields) {
    const Value key = field.name.str();
    const Value given = record.at(key);
    entries.emplace_back(key, given.is_set()
                                  ? within(record, key, [&] { return conform(given, field); })
                                  : field.initial);
  }
  return Value::map(std::move(entries));
}

Value conform_map(const Value& map, const StateSpec& spec) {
  check_count(map.item_count(), spec);
  std::vector<std::pair<Value, Value>> entries;
  entries.reserve(map.item_count());
  for (std::size_t index = 0; index < map.item_count(); ++index) {
    entries.emplace_back(conform_key(map.key(index), spec), within(map, map.key(index), [&] {
                           return conform(map.item(index), *spec.item);
                         }));
  }
  return Value::map(std::move(entries));
}

}  // namespace

Value conform(Value value, const StateSpec& spec) {
  if (!value.is_set()) return value;
  if (spec.type < Type::list)
    return conform_single(std::move(value), spec.type, spec.max_size, spec);
  if (spec.type == Type::map) {
    if (!spec.fields.empty()) return conform_record(as_map(value), spec);
    return spec.item ? conform_map(as_map(value), spec) : as_map(value);
  }
  if (value.type() != Type::list) value.refuse(Type::list);
  check_count(value.item_count(), spec);
  List items;
  items.reserve(value.item_count());
  value.for_each_item(
      [&](const Value& item) { items.push_back(conform_item(value, spec, items.size(), item)); });
  return within_size_limit(Value::compact(std::move(items)), spec);
}

const StateSpec* part_spec(const StateSpec& container, const Value& key) {
  if (container.fields.empty()) return container.item.get();
  const std::string_view name = key.type() == Type::text   ? std::string_view(key.text())
                                : key.type() == Type::name ? key.name().view()
                                                           : std::string_view();
  if (name.empty()) fail("a record has only named fields, and not ", to_string(key));
  for (const StateSpec& field : container.fields) {
    if (field.name.view() == name) return &field;
  }
  fail_unknown("the record has no field", name, container.fields,
               [](const StateSpec& field) { return field.name.view(); });
}

Value with_change_at(const Value& value, const StateSpec& spec, std::span<const Value> path,
                     const std::function<Value(const Value&, const StateSpec&)>& change) {
  if (path.empty()) return change(value, spec);
  const StateSpec* const inner = part_spec(spec, path.front());
  const std::optional<std::size_t> index = value.index_of(path.front());
  Value changed = within(value, path.front(), [&] {
    if (!index || inner == nullptr) fail("there is no list, map or record there");
    return with_change_at(value.item(*index), *inner, path.subspan(1), change);
  });
  return within_size_limit(value.with_item(index.value_or(0), std::move(changed)), spec);
}

Value with_part(const Value& container, const StateSpec& spec, const Value& key, Value part) {
  if (spec.type == Type::list) {
    const std::optional<std::size_t> index = container.index_of(key);
    if (!index) fail("the list has no item ", path_step(List{}, key));
    return with_splice(container, spec, *index, 1, {&part, 1});
  }
  if (spec.type != Type::map) fail("only a list, a map or a record has parts");
  const Value map = container.is_set() ? container : conform(List{}, spec);
  const StateSpec& inner = *part_spec(spec, key);
  const bool is_record = !spec.fields.empty();
  if (!part.is_set() && is_record) part = inner.initial;
  const Value changed = map.with_entry(is_record ? key : conform_key(key, spec),
                                       within(map, key, [&] { return conform(part, inner); }));
  if (!is_record) check_count(changed.item_count(), spec);
  return changed;
}

Value with_splice(const Value& list, const StateSpec& spec, std::size_t first, std::size_t removed,
                  std::span<const Value> inserted) {
  if (spec.type != Type::list) fail("it is not a list");
  const std::size_t count = list.is_set() ? list.item_count() : 0;
  if (first > count || removed > count - first) fail("it has only ", count, " items");
  check_count(count - removed + inserted.size(), spec);
  List fitted;
  for (const Value& item : inserted)
    fitted.push_back(conform_item(List{}, spec, first + fitted.size(), item));
  if (count == 0) return within_size_limit(Value::compact(std::move(fitted)), spec);
  return within_size_limit(removed == 1 && fitted.size() == 1
                               ? list.with_item(first, std::move(fitted.front()))
                               : list.spliced(first, removed, fitted),
                           spec);
}

}  // namespace sametick
