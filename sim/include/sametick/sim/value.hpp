#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <sametick/sim/fixed.hpp>
#include <sametick/sim/ids.hpp>

namespace sametick {

/// A record is a map whose keys are the names of its fields.
enum class Type : std::uint8_t {
  unset,
  integer,
  fixed,
  flag,
  entity,
  vector,
  name,
  text,
  list,
  map
};

std::string_view to_string(Type type);

class Value;
using List = std::vector<Value>;

/// What a state, an argument or an event's field holds.
class Value {
 public:
  /// A number that is not whole lies between this and its negative, and so is exact as a double.
  static constexpr std::int64_t number_limit = std::int64_t{1} << 37;

  Value() = default;
  template <std::integral Integer>
  Value(Integer integer) : data_(static_cast<std::int64_t>(integer)) {}
  Value(Fixed fixed) : data_(fixed) {}
  Value(bool flag) : data_(flag) {}
  Value(double) = delete;
  Value(EntityId entity) : data_(entity) {}
  Value(Vec vector) : data_(vector) {}
  Value(const Name& name) : data_(name) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(List list) : data_(std::move(list)) {}

  /// A number of so many steps of 1/65,536, which may lie far beyond the range of Fixed. Throws
  /// Error past `number_limit`.
  static Value from_steps(std::int64_t steps);
  /// The same value as that list. A long list of numbers, flags, entities or vectors of one type
  /// then takes eight bytes for each item. Its copies share the items, as do those of a list of
  /// maps.
  static Value compact(List list);
  /// Each key is a whole number, an entity, or a text, which a name becomes. An unset item is left
  /// out. Throws Error for any other key, for one that is there twice, and past the limit on size.
  static Value map(std::vector<std::pair<Value, Value>> entries);

  Type type() const {
    const auto plain = static_cast<Type>(data_.index());
    return plain <= Type::list ? plain : shared_type();
  }
  bool is_compact() const { return std::holds_alternative<Packed>(data_); }
  bool is_set() const { return data_.index() != 0; }

  // Each throws Error when the value is of another type.
  std::int64_t integer() const { return as<Type::integer>(); }
  /// This also throws for a number beyond the range of Fixed. `steps` serves for any.
  Fixed fixed() const { return as<Type::fixed>(); }
  std::int64_t steps() const {
    const Wide* wide = std::get_if<Wide>(&data_);
    return wide != nullptr ? wide->steps : fixed().raw;
  }
  bool flag() const { return as<Type::flag>(); }
  EntityId entity() const { return as<Type::entity>(); }
  Vec vector() const { return as<Type::vector>(); }
  const Name& name() const { return as<Type::name>(); }
  const std::string& text() const { return as<Type::text>(); }
  /// For a compact list this makes the items, and keeps them. The next three do without that, and
  /// serve for a map too, whose items are in the order of its keys.
  const List& list() const { return data_.index() > plain_list ? unpacked() : as<Type::list>(); }
  std::size_t item_count() const;
  /// The index must be below item_count().
  Value item(std::size_t index) const;
  template <typename Visit>
  void for_each_item(Visit&& visit) const {
    for (std::size_t index = 0, count = item_count(); index < count; ++index) {
      if (data_.index() == plain_list) {
        visit(list()[index]);
      } else {
        visit(item(index));
      }
    }
  }
  /// The key of a map's item. Whole numbers come first, then texts, then entities.
  const Value& key(std::size_t index) const;
  /// How many keys of a map come before this one.
  std::size_t keys_before(const Value& key) const;
  /// Where a map has a key. A list's keys are its indexes, from 0, and other values have none.
  std::optional<std::size_t> index_of(const Value& key) const;
  /// The item under such a key, as in `bag.at(2).at("durability")`. Unset if there is none.
  Value at(const Value& key) const;
  /// The first index, from `from` on, at which two lists or two maps differ, or one has ended.
  std::size_t first_difference(const Value& other, std::size_t from) const;

  /// The same list or map with another item at an index below item_count().
  Value with_item(std::size_t index, Value item) const;
  /// The same map with another item under a key or, for an unset item, without that key.
  Value with_entry(const Value& key, Value item) const;
  /// The same list with others in place of some items, which it must have.
  Value spliced(std::size_t first, std::size_t removed, std::span<const Value> inserted) const;

  /// Throws the Error that says that this is not of the wanted type.
  [[noreturn]] void refuse(Type wanted) const;

  friend bool operator==(const Value& a, const Value& b) {
    const auto* left = std::get_if<std::int64_t>(&a.data_);
    const auto* right = std::get_if<std::int64_t>(&b.data_);
    return left != nullptr && right != nullptr ? *left == *right : a.equals(b);
  }

 private:
  friend std::uint64_t hash_value(const Value& value);

  friend std::uint64_t held_bytes(const Value& value);

  static constexpr auto plain_list = static_cast<std::size_t>(Type::list);

  /// Only a number beyond the range of Fixed is held so.
  struct Wide {
    std::int64_t steps;

    friend bool operator==(Wide, Wide) = default;
  };
  struct SharedItems;
  using Shared = std::shared_ptr<const SharedItems>;
  struct PackedItems;
  using Packed = std::shared_ptr<const PackedItems>;
  using Data = std::variant<std::monostate, std::int64_t, Fixed, bool, EntityId, Vec, Name,
                            std::string, List, Packed, Shared, Wide>;

  template <Type Wanted>
  const std::variant_alternative_t<static_cast<std::size_t>(Wanted), Data>& as() const {
    const auto* held = std::get_if<static_cast<std::size_t>(Wanted)>(&data_);
    if (held == nullptr) refuse(Wanted);
    return *held;
  }
  static Value from_packed(Type item_type, std::vector<std::uint64_t> bits);
  const List& unpacked() const;
  std::uint64_t packed_hash() const;
  bool equals(const Value& other) const;
  Type shared_type() const;
  /// Null unless it is a map, or a compact list of maps.
  const SharedItems* shared() const {
    const Shared* held = std::get_if<Shared>(&data_);
    return held != nullptr ? held->get() : nullptr;
  }
  const SharedItems& map_entries() const;
  static Value from_shared(SharedItems shared);
  static Value shared_list(const List& items);
  Value with_shared_item(std::size_t index, Value item) const;

  Data data_;
};

/// For people: `12`, `0.4`, `true`, `#37`, `(1, 2)`, `red`, `"text"`, `[1, 2]`, `{a = 1}` or
/// `unset`.
std::string to_string(const Value& value);

/// Rounds to the nearest step of 1/65,536. Throws Error for NaN, and past Value::number_limit.
Value number_value(double number);
/// A whole or fixed-point number, for what lies outside the simulation, such as a leaderboard.
std::optional<double> number_in(const Value& value);

struct Field {
  Name name;
  Value value;

  friend bool operator==(const Field&, const Field&) = default;
};

/// Who may be told of an entity, a state or an event.
struct Audience {
  enum class Who : std::uint8_t {
    everyone,
    /// The player who is, controls or owns the subject.
    owner,
    /// The players on the team `name` or, without a name, on the subject's team.
    team,
    /// The players whose flag state `name` is true.
    group,
    nobody,
  };

  Who who = Who::everyone;
  Name name;

  friend bool operator==(const Audience&, const Audience&) = default;
};

/// Declares a state, or an argument of a choice.
struct StateSpec {
  static constexpr std::uint32_t max_size_limit = 4096;
  /// How many lists, maps and records may lie one within another.
  static constexpr int max_depth = 4;
  static constexpr std::size_t max_fields = 64;
  /// Of a map, a record, or a list of lists or of those, as World::memory counts it.
  static constexpr std::uint64_t max_structure_bytes = 2 << 20;

  Name name;
  Type type = Type::integer;
  /// May be left unset.
  Value initial;
  Audience audience;
  /// The type of a list's items. Where that is a list or a map, `item` declares them.
  Type item_type = Type::integer;
  /// The most characters of a text, or items of a list or map. A text in a list has at most 256.
  std::uint32_t max_size = 256;
  /// The range of a number, in whole units.
  std::int64_t min = std::numeric_limits<std::int64_t>::min();
  std::int64_t max = std::numeric_limits<std::int64_t>::max();
  /// It follows the player from one visit to the next. Only for a seat, and never for an entity id.
  bool saved = false;

  /// Makes a map a record. A field that is left out, or set to unset, has its `initial`. A field's
  /// audience narrows that of its state.
  std::vector<StateSpec> fields;
  /// For any other map: integer, name, text or entity.
  Type key_type = Type::unset;
  /// The items of such a map, or of a list. Its name, audience and `initial` play no part.
  std::shared_ptr<const StateSpec> item;
};

/// The name of a state, looked up once by World::state_handle. It serves for every kind that has a
/// state of that name, in every world with the same rules. The default handle is null.
struct StateHandle {
  std::uint32_t number = 0;

  friend bool operator==(StateHandle, StateHandle) = default;
};

/// The value as that state would hold it. An integer becomes fixed point, a whole fixed-point
/// number an integer, a text a name and a name a text; an unset value stays unset. Throws Error for
/// any other type, for a value out of bounds, and for a text that is not UTF-8.
Value conform(Value value, const StateSpec& spec);

}  // namespace sametick
