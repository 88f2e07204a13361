#pragma once

#include <functional>
#include <span>

#include <sametick/sim/value.hpp>

// Values that hold others: their size, their parts, and how two of them differ.

namespace sametick {

/// What each value counts as against the limits on memory, and each item of a compact list.
inline constexpr std::uint64_t value_bytes = 48;
inline constexpr std::uint64_t compact_item_bytes = 8;

/// What a value holds besides itself.
std::uint64_t held_bytes(const Value& value);

/// These throw the Errors for what is past StateSpec::max_structure_bytes and max_depth.
void check_structure_bytes(std::uint64_t bytes);
[[noreturn]] void refuse_depth();

/// The same value with each list in it compact, as it is after a save and a load.
Value compacted(const Value& value);
/// A list, or a map with the same keys, that has other items.
Value with_items(const Value& container, List items);
/// The stored and sent form of a map is a list of each key and then its item.
List pairs_of_map(const Value& map);
Value map_of_pairs(List keys_and_items);

inline bool is_container(const Value& value) { return value.type() >= Type::list; }
/// Whether it is a map, or a list that holds lists or maps. The first item stands for all.
inline bool is_structure(const Value& value) {
  return value.type() == Type::map || (value.type() == Type::list && !value.is_compact() &&
                                       value.item_count() != 0 && is_container(value.item(0)));
}

/// Of the items of a list or a map, or of one field of a record. Throws Error for a field that the
/// record does not declare. Null for the plain items of a list, and where nothing is declared.
const StateSpec* part_spec(const StateSpec& container, const Value& key);
/// Whether `test` holds for a spec or for any within it.
bool any_spec(const StateSpec& spec, const std::function<bool(const StateSpec&)>& test);
/// Whether a spec is of an entity, or has entities as its keys or plain items.
bool names_entities(const StateSpec& spec);

/// A key as it follows the path to its container: `.name`, `["two words"]`, or `[3]` for index 2 of
/// a list.
std::string path_step(const Value& container, const Value& key);

/// The value with the part at a path replaced by what `change` makes of it. Errors name the path.
Value with_change_at(const Value& value, const StateSpec& spec, std::span<const Value> path,
                     const std::function<Value(const Value&, const StateSpec&)>& change);
/// These two give what conform() would for the whole, and check only what is new.
Value with_part(const Value& container, const StateSpec& spec, const Value& key, Value part);
Value with_splice(const Value& list, const StateSpec& spec, std::size_t first, std::size_t removed,
                  std::span<const Value> inserted);

/// Calls `visit(path, before, after)` for the innermost parts in which two values differ. A list of
/// plain items counts as one part.
using PartVisitor = std::function<void(const std::string&, const Value&, const Value&)>;
void for_each_changed_part(const std::string& path, const Value& before, const Value& after,
                           const PartVisitor& visit);

}  // namespace sametick
