#include "sim/core/values/structure.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {
namespace {

bool is_identifier(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return !text.empty() && digits.find(text.front()) == std::string_view::npos &&
         text.find_first_not_of(allowed) == std::string_view::npos;
}

void compare_maps(const std::string& path, const Value& before, const Value& after,
                  const PartVisitor& visit) {
  for (std::size_t index = 0; index < before.item_count(); ++index) {
    const Value& key = before.key(index);
    if (const Value now = after.at(key); now != before.item(index))
      for_each_changed_part(path + path_step(before, key), before.item(index), now, visit);
  }
  for (std::size_t index = 0; index < after.item_count(); ++index) {
    const Value& key = after.key(index);
    if (!before.at(key).is_set()) visit(path + path_step(after, key), {}, after.item(index));
  }
}

/// What is put in or taken out in one place does not make all the later items differ.
void compare_lists(const std::string& path, const Value& before, const Value& after,
                   const PartVisitor& visit) {
  std::size_t end_before = before.item_count();
  std::size_t end_after = after.item_count();
  const std::size_t first = before.first_difference(after, 0);
  while (end_before != end_after && std::min(end_before, end_after) > first &&
         before.item(end_before - 1) == after.item(end_after - 1)) {
    --end_before;
    --end_after;
  }
  for (std::size_t index = first; index < std::max(end_before, end_after); ++index) {
    const Value old = index < end_before ? before.item(index) : Value{};
    const Value now = index < end_after ? after.item(index) : Value{};
    if (old != now) for_each_changed_part(path + path_step(before, index), old, now, visit);
  }
}

}  // namespace

void check_structure_bytes(std::uint64_t bytes) {
  if (bytes > StateSpec::max_structure_bytes)
    fail("it would take more than the limit of ", StateSpec::max_structure_bytes >> 20, " MiB");
}

void refuse_depth() {
  fail("lists, maps and records can lie at most ", StateSpec::max_depth, " deep");
}

Value compacted(const Value& value) {
  if (!is_container(value) || value.is_compact()) return value;
  List items;
  value.for_each_item([&](const Value& item) { items.push_back(compacted(item)); });
  return with_items(value, std::move(items));
}

Value with_items(const Value& container, List items) {
  if (container.type() == Type::list) return Value::compact(std::move(items));
  std::vector<std::pair<Value, Value>> entries;
  for (Value& item : items) entries.emplace_back(container.key(entries.size()), std::move(item));
  return Value::map(std::move(entries));
}

Value map_of_pairs(List keys_and_items) {
  if (keys_and_items.size() % 2 != 0) fail("a key has no item");
  std::vector<std::pair<Value, Value>> entries;
  for (std::size_t index = 0; index < keys_and_items.size(); index += 2)
    entries.emplace_back(std::move(keys_and_items[index]), std::move(keys_and_items[index + 1]));
  return Value::map(std::move(entries));
}

List pairs_of_map(const Value& map) {
  List pairs;
  for (std::size_t index = 0; index < map.item_count(); ++index)
    pairs.insert(pairs.end(), {map.key(index), map.item(index)});
  return pairs;
}

bool any_spec(const StateSpec& spec, const std::function<bool(const StateSpec&)>& test) {
  return test(spec) || (spec.item && any_spec(*spec.item, test)) ||
         std::ranges::any_of(spec.fields,
                             [&](const StateSpec& field) { return any_spec(field, test); });
}

bool names_entities(const StateSpec& spec) {
  return spec.type == Type::entity || spec.key_type == Type::entity ||
         (spec.type == Type::list && spec.item_type == Type::entity);
}

std::string path_step(const Value& container, const Value& key) {
  if (container.type() == Type::list && key.type() == Type::integer)
    return join_text("[", static_cast<std::uint64_t>(key.integer()) + 1, "]");
  if (key.type() == Type::text && is_identifier(key.text())) return "." + key.text();
  return join_text("[", to_string(key), "]");
}

void for_each_changed_part(const std::string& path, const Value& before, const Value& after,
                           const PartVisitor& visit) {
  if (before == after) return;
  if (before.type() != after.type() || (!is_structure(before) && !is_structure(after))) {
    visit(path, before, after);
  } else if (before.type() == Type::map) {
    compare_maps(path, before, after, visit);
  } else {
    compare_lists(path, before, after, visit);
  }
}

}  // namespace sametick
