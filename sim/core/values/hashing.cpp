#include "sim/core/values/hashing.hpp"

#include "sim/core/values/shared_items.hpp"

namespace sametick {

std::uint64_t hash_value(const Value& value) {
  const Type type = value.type();
  switch (type) {
    case Type::unset: break;
    case Type::integer: return hash_as(type, static_cast<std::uint64_t>(value.integer()));
    case Type::fixed:
      return fits_fixed(value) ? hash_as(type, bits_of({value.fixed(), 0}))
                               : mix(hash_as(type, static_cast<std::uint64_t>(value.steps())));
    case Type::map: return hash_as(type, value.shared()->hash);
    case Type::flag: return hash_as(type, value.flag() ? 1 : 0);
    case Type::entity: return hash_as(type, value.entity().value);
    case Type::vector: return hash_as(type, bits_of(value.vector()));
    case Type::name: return hash_as(type, value.name().hash());
    case Type::text: return hash_as(type, hash_text(value.text()));
    case Type::list: {
      if (value.is_compact()) return value.packed_hash();
      if (value.shared() != nullptr) return hash_as(type, value.shared()->hash);
      if (!value.list().empty() && value.list().front().type() == Type::map) {
        std::uint64_t sum = 0;
        for (std::size_t index = 0; index < value.item_count(); ++index)
          sum += entry_hash(index, value.list()[index]);
        return hash_as(type, sum);
      }
      std::uint64_t hash = hash_as(type, value.item_count());
      value.for_each_item([&](const Value& item) { hash = combine(hash, hash_value(item)); });
      return hash;
    }
  }
  return 0;
}

}  // namespace sametick
