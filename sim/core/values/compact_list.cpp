// Value: compact lists, and what is common to all forms of lists and maps.

#include <algorithm>
#include <mutex>

#include <sametick/sim/value.hpp>

#include "sim/core/values/hashing.hpp"
#include "sim/core/values/shared_items.hpp"

namespace sametick {
namespace {

/// A shorter list gains less than its shared block costs.
constexpr std::size_t least_compact_items = 8;

bool is_packable(const Value& item, Type type) {
  return item.type() == type && (type != Type::fixed || fits_fixed(item));
}

std::uint64_t packed_bits(const Value& item) {
  switch (item.type()) {
    case Type::integer: return static_cast<std::uint64_t>(item.integer());
    case Type::fixed: return bits_of({item.fixed(), 0});
    case Type::flag: return item.flag() ? 1 : 0;
    case Type::entity: return item.entity().value;
    default: return bits_of(item.vector());
  }
}

}  // namespace

struct Value::PackedItems {
  Type type = Type::integer;
  std::vector<std::uint64_t> bits;
  /// What hash_value gives for the list.
  std::uint64_t hash = 0;
  mutable SharedItems::Unpacked unpacked;
};

Value Value::compact(List list) {
  const auto is_map = [](const Value& item) { return item.type() == Type::map; };
  if (!list.empty() && std::ranges::all_of(list, is_map)) return shared_list(list);
  const Type type = list.size() >= least_compact_items ? list.front().type() : Type::unset;
  if (type < Type::integer || type > Type::vector ||
      std::any_of(list.begin(), list.end(),
                  [&](const Value& item) { return !is_packable(item, type); }))
    return list;
  std::vector<std::uint64_t> bits(list.size());
  std::transform(list.begin(), list.end(), bits.begin(), packed_bits);
  return from_packed(type, std::move(bits));
}

Value Value::from_packed(Type item_type, std::vector<std::uint64_t> bits) {
  auto packed = std::make_shared<PackedItems>();
  packed->type = item_type;
  packed->hash = hash_as(Type::list, bits.size());
  for (const std::uint64_t item : bits)
    packed->hash = combine(packed->hash, hash_as(item_type, item));
  packed->bits = std::move(bits);
  Value value;
  value.data_ = Packed(std::move(packed));
  return value;
}

Value Value::with_item(std::size_t index, Value item) const {
  if (shared() != nullptr && (type() == Type::map || item.type() == Type::map))
    return with_shared_item(index, std::move(item));
  if (is_compact() && is_packable(item, std::get<Packed>(data_)->type)) {
    std::vector<std::uint64_t> bits = std::get<Packed>(data_)->bits;
    bits[index] = packed_bits(item);
    return from_packed(item.type(), std::move(bits));
  }
  List items;
  items.reserve(item_count());
  for_each_item([&](const Value& each) { items.push_back(each); });
  items[index] = std::move(item);
  return compact(std::move(items));
}

std::uint64_t Value::packed_hash() const { return std::get<Packed>(data_)->hash; }

Type Value::shared_type() const {
  return shared() != nullptr ? shared()->type : is_compact() ? Type::list : Type::fixed;
}

std::size_t Value::item_count() const {
  if (shared() != nullptr) return shared()->items.size();
  return is_compact() ? std::get<Packed>(data_)->bits.size() : as<Type::list>().size();
}

Value Value::item(std::size_t index) const {
  if (shared() != nullptr) return shared()->items[index];
  if (!is_compact()) return as<Type::list>()[index];
  const PackedItems& packed = *std::get<Packed>(data_);
  const std::uint64_t bits = packed.bits[index];
  const auto half = [bits](int shift) {
    return Fixed::from_raw(static_cast<std::int32_t>(bits >> shift));
  };
  switch (packed.type) {
    case Type::integer: return static_cast<std::int64_t>(bits);
    case Type::fixed: return half(0);
    case Type::flag: return bits != 0;
    case Type::entity: return EntityId{bits};
    default: return Vec{half(0), half(32)};
  }
}

const List& Value::unpacked() const {
  if (type() != Type::list) refuse(Type::list);
  const PackedItems* const packed = is_compact() ? std::get<Packed>(data_).get() : nullptr;
  SharedItems::Unpacked& made = packed != nullptr ? packed->unpacked : shared()->unpacked;
  std::call_once(made.once, [&] {
    made.items.reserve(item_count());
    for_each_item([&](const Value& each) { made.items.push_back(each); });
  });
  return made.items;
}

bool Value::equals(const Value& other) const {
  const auto is_plain = [](const Value& value) { return !value.is_compact() && !value.shared(); };
  if (is_plain(*this) && is_plain(other)) return data_ == other.data_;
  if (shared() != nullptr && other.shared() != nullptr) {
    if (shared() == other.shared()) return true;
    if (shared()->hash != other.shared()->hash) return false;
  }
  if (type() != other.type() || item_count() != other.item_count()) return false;
  if (is_compact() && other.is_compact()) {
    const PackedItems& left = *std::get<Packed>(data_);
    const PackedItems& right = *std::get<Packed>(other.data_);
    return &left == &right || (left.type == right.type && left.bits == right.bits);
  }
  return first_difference(other, 0) == item_count();
}

}  // namespace sametick
