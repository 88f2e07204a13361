// Value: maps, and lists of maps.

#include "sim/core/values/shared_items.hpp"

#include <algorithm>
#include <tuple>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/hashing.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// As scripts iterate: whole numbers, then texts, then entities. Anything else comes last.
std::tuple<int, std::int64_t, std::string_view> key_order(const Value& key) {
  switch (key.type()) {
    case Type::integer: return {0, key.integer(), {}};
    case Type::name: return {1, 0, key.name().view()};
    case Type::text: return {1, 0, key.text()};
    case Type::entity: return {2, static_cast<std::int64_t>(key.entity().value), {}};
    default: return {3, 0, {}};
  }
}

Value as_key(Value key) {
  if (key.type() == Type::name) key = key.name().str();
  // Clients escape such characters, which would put the keys in another order.
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (key.type() == Type::text && !std::ranges::all_of(key.text(), is_plain) &&
      printable(key.text()) != key.text())
    fail("the key ", to_string(key), " holds a character that cannot be shown");
  const bool is_entity = key.type() == Type::entity && key.entity();
  if (key.type() != Type::integer && key.type() != Type::text && !is_entity)
    fail("a key must be a whole number, a text or an entity, not ", to_string(key));
  return key;
}

}  // namespace

void Runs::replace(std::size_t index, Value value) {
  auto run = std::make_shared<List>(*runs_[index / length]);
  (*run)[index % length] = std::move(value);
  runs_[index / length] = std::move(run);
}

void Runs::splice(std::size_t first, std::size_t removed, std::span<const Value> inserted) {
  List tail;
  for (std::size_t index = first - first % length; index < first; ++index)
    tail.push_back((*this)[index]);
  tail.insert(tail.end(), inserted.begin(), inserted.end());
  for (std::size_t index = first + removed; index < size_; ++index) tail.push_back((*this)[index]);
  runs_.resize(first / length);
  size_ = size_ - removed + inserted.size();
  for (auto start = tail.begin(); start != tail.end();) {
    const auto end = start + std::min<std::ptrdiff_t>(length, tail.end() - start);
    runs_.push_back(
        std::make_shared<const List>(std::move_iterator(start), std::move_iterator(end)));
    start = end;
  }
}

void Value::SharedItems::count(std::size_t first, std::size_t end, int sign) {
  const auto factor = static_cast<std::uint64_t>(sign);
  for (std::size_t index = first; index < end; ++index) {
    const bool has_key = type == Type::map;
    hash += factor * entry_hash(has_key ? hash_value(keys[index]) : index, items[index]);
    bytes += factor * (value_bytes + held_bytes(items[index]) +
                       (has_key ? value_bytes + held_bytes(keys[index]) : 0));
  }
}

Value Value::from_shared(SharedItems shared) {
  check_structure_bytes(shared.bytes);
  if (shared.type == Type::list && shared.items.size() == 0) return List{};
  Value value;
  value.data_ = std::make_shared<const SharedItems>(std::move(shared));
  return value;
}

Value Value::shared_list(const List& items) {
  SharedItems shared{Type::list};
  shared.items.splice(0, 0, items);
  shared.count(0, items.size(), 1);
  return from_shared(std::move(shared));
}

Value Value::map(std::vector<std::pair<Value, Value>> entries) {
  std::erase_if(entries, [](const auto& entry) { return !entry.second.is_set(); });
  std::ranges::sort(entries, {}, [](const auto& entry) { return key_order(entry.first); });
  List keys;
  List items;
  for (auto& [key, item] : entries) {
    if (!keys.empty() && key_order(keys.back()) == key_order(key))
      fail("the key ", to_string(key), " is there twice");
    keys.push_back(as_key(std::move(key)));
    items.push_back(std::move(item));
  }
  SharedItems shared;
  shared.keys.splice(0, 0, keys);
  shared.items.splice(0, 0, items);
  shared.count(0, items.size(), 1);
  return from_shared(std::move(shared));
}

const Value::SharedItems& Value::map_entries() const {
  if (type() != Type::map) refuse(Type::map);
  return *shared();
}

const Value& Value::key(std::size_t index) const { return map_entries().keys[index]; }

std::size_t Value::keys_before(const Value& key) const {
  const Runs& keys = map_entries().keys;
  const auto wanted = key_order(key);
  std::size_t low = 0;
  for (std::size_t high = keys.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    key_order(keys[middle]) < wanted ? low = middle + 1 : high = middle;
  }
  return low;
}

std::optional<std::size_t> Value::index_of(const Value& key) const {
  if (type() == Type::list && key.type() == Type::integer && key.integer() >= 0 &&
      static_cast<std::size_t>(key.integer()) < item_count())
    return static_cast<std::size_t>(key.integer());
  if (type() != Type::map) return std::nullopt;
  const std::size_t index = keys_before(key);
  const bool found = index < item_count() && key_order(this->key(index)) == key_order(key);
  return found ? std::optional(index) : std::nullopt;
}

Value Value::at(const Value& key) const {
  const std::optional<std::size_t> index = index_of(key);
  return index ? item(*index) : Value{};
}

Value Value::with_shared_item(std::size_t index, Value item) const {
  SharedItems changed = *shared();
  changed.count(index, index + 1, -1);
  changed.items.replace(index, std::move(item));
  changed.count(index, index + 1, 1);
  return from_shared(std::move(changed));
}

Value Value::with_entry(const Value& key, Value item) const {
  SharedItems changed = map_entries();
  const std::size_t index = keys_before(key);
  const std::size_t removed = index_of(key) ? 1 : 0;
  if (removed == 1 && item.is_set()) return with_shared_item(index, std::move(item));
  const std::size_t inserted = item.is_set() ? 1 : 0;
  const Value kept_key = as_key(key);
  changed.count(index, index + removed, -1);
  changed.keys.splice(index, removed, {&kept_key, inserted});
  changed.items.splice(index, removed, {&item, inserted});
  changed.count(index, index + inserted, 1);
  return from_shared(std::move(changed));
}

Value Value::spliced(std::size_t first, std::size_t removed,
                     std::span<const Value> inserted) const {
  if (type() != Type::list) refuse(Type::list);
  const auto is_map = [](const Value& item) { return item.type() == Type::map; };
  if (shared() != nullptr && std::ranges::all_of(inserted, is_map)) {
    SharedItems changed = *shared();
    changed.count(first, changed.items.size(), -1);
    changed.items.splice(first, removed, inserted);
    changed.count(first, changed.items.size(), 1);
    return from_shared(std::move(changed));
  }
  List items;
  for (std::size_t index = 0; index < first; ++index) items.push_back(item(index));
  items.insert(items.end(), inserted.begin(), inserted.end());
  for (std::size_t index = first + removed; index < item_count(); ++index)
    items.push_back(item(index));
  return compact(std::move(items));
}

std::size_t Value::first_difference(const Value& other, std::size_t from) const {
  const std::size_t end = std::min(item_count(), other.item_count());
  const SharedItems* const left = shared();
  const SharedItems* const right = other.shared();
  const bool has_keys = type() == Type::map && other.type() == Type::map;
  for (std::size_t index = from; index < end; ++index) {
    if (left == nullptr || right == nullptr) {
      if (item(index) != other.item(index)) return index;
    } else if (left->items.shares_run(right->items, index) &&
               (!has_keys || left->keys.shares_run(right->keys, index))) {
      index |= Runs::length - 1;
    } else if (left->items[index] != right->items[index] ||
               (has_keys && left->keys[index] != right->keys[index])) {
      return index;
    }
  }
  return end;
}

std::uint64_t held_bytes(const Value& value) {
  if (value.type() == Type::text) return value.text().size();
  if (!is_container(value)) return 0;
  if (value.shared() != nullptr) return value.shared()->bytes;
  if (value.is_compact()) return 2 * value_bytes + compact_item_bytes * value.item_count();
  std::uint64_t bytes = 0;
  for (const Value& item : value.list()) bytes += value_bytes + held_bytes(item);
  return bytes;
}

}  // namespace sametick
