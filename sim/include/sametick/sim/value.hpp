#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <sametick/sim/fixed.hpp>
#include <sametick/sim/ids.hpp>

namespace sametick {

enum class Type : std::uint8_t { unset, integer, fixed, flag, entity, vector, name, text, list };

std::string_view to_string(Type type);

class Value;
using List = std::vector<Value>;

/// What a state, an argument or an event's field holds.
class Value {
 public:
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

  /// The same value as that list. A long list of numbers, flags, entities or vectors of one type
  /// then takes eight bytes for each item, and its copies share them.
  static Value compact(List list);

  Type type() const { return is_compact() ? Type::list : static_cast<Type>(data_.index()); }
  bool is_compact() const { return std::holds_alternative<Packed>(data_); }
  bool is_set() const { return type() != Type::unset; }

  // Each throws Error when the value is of another type.
  std::int64_t integer() const { return as<Type::integer>(); }
  Fixed fixed() const { return as<Type::fixed>(); }
  bool flag() const { return as<Type::flag>(); }
  EntityId entity() const { return as<Type::entity>(); }
  Vec vector() const { return as<Type::vector>(); }
  const Name& name() const { return as<Type::name>(); }
  const std::string& text() const { return as<Type::text>(); }
  /// For a compact list this makes the items, and keeps them. The next three do without that.
  const List& list() const { return is_compact() ? unpacked() : as<Type::list>(); }
  std::size_t item_count() const;
  /// The index must be below item_count().
  Value item(std::size_t index) const;
  template <typename Visit>
  void for_each_item(Visit&& visit) const {
    for (std::size_t index = 0, count = item_count(); index < count; ++index) {
      if (is_compact()) {
        visit(item(index));
      } else {
        visit(list()[index]);
      }
    }
  }

  /// The same list with another item at an index below item_count().
  Value with_item(std::size_t index, Value item) const;

  friend bool operator==(const Value& a, const Value& b) {
    const auto* left = std::get_if<std::int64_t>(&a.data_);
    const auto* right = std::get_if<std::int64_t>(&b.data_);
    return left != nullptr && right != nullptr ? *left == *right : a.equals(b);
  }

 private:
  friend std::uint64_t hash_value(const Value& value);

  struct PackedItems;
  using Packed = std::shared_ptr<const PackedItems>;
  using Data = std::variant<std::monostate, std::int64_t, Fixed, bool, EntityId, Vec, Name,
                            std::string, List, Packed>;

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
  [[noreturn]] void refuse(Type wanted) const;

  Data data_;
};

/// For people: `12`, `0.4`, `true`, `#37`, `(1, 2)`, `red`, `"text"`, `[1, 2]` or `unset`.
std::string to_string(const Value& value);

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

  Name name;
  Type type = Type::integer;
  /// May be left unset.
  Value initial;
  Audience audience;
  /// The type of a list's items, which cannot be lists themselves.
  Type item_type = Type::integer;
  /// The most characters of a text, or items of a list. A text in a list has at most 256.
  std::uint32_t max_size = 256;
  /// The range of a number, in whole units.
  std::int64_t min = std::numeric_limits<std::int64_t>::min();
  std::int64_t max = std::numeric_limits<std::int64_t>::max();
  /// It follows the player from one visit to the next. Only for a seat, and never for an entity id.
  bool saved = false;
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
