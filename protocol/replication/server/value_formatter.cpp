#include "protocol/replication/server/value_formatter.hpp"

#include "sim/screen/resolve.hpp"

namespace sametick::replication {
namespace {

std::string entity_words(const ValueFormatter& formatter, EntityId id) {
  const World& world = formatter.cache.world();
  if (const std::optional<PlayerNumber> number = formatter.player_of(id)) {
    const shown::Player* player = formatter.roster.find(*number);
    if (player != nullptr && !(world.exists(id) && world.seat(*number))) return player->name;
  }
  const ReplicationCache::Record* record = formatter.cache.find(id);
  if (world.exists(id) || record == nullptr) return screen::name_of(world, id);
  const Kind& kind = *world.kinds()[record->kind];
  const Look* look = record->look ? record->look.get() : kind.look ? &*kind.look : nullptr;
  return look != nullptr && !look->label.empty() ? look->label : kind.name.str();
}

/// The field of that name or, for `loot.name`, a part of one. Unset if there is none.
Value named_value(std::string_view name, std::span<const Field> fields) {
  for (const Field& field : fields) {
    if (field.name.view() == name) return field.value;
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return {};
  return named_value(name.substr(0, dot), fields).at(std::string(name.substr(dot + 1)));
}

}  // namespace

std::optional<PlayerNumber> ValueFormatter::player_of(EntityId id) const {
  const World& world = cache.world();
  if (!world.exists(id)) {
    const ReplicationCache::Record* record = cache.find(id);
    return record != nullptr ? record->player : std::nullopt;
  }
  const EntityId seat = world.kind_index(id) == seat_kind_index ? id : world.seat_of(id);
  return seat ? std::optional(world.player(seat).number) : std::nullopt;
}

std::string ValueFormatter::words(const Value& value) const {
  return screen::words(value, [&](EntityId id) { return entity_words(*this, id); });
}

std::string ValueFormatter::fill(std::string_view text, std::span<const Field> fields) const {
  std::string filled;
  for (;;) {
    const std::size_t open = text.find('{');
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) return filled.append(text);
    const std::string_view name = text.substr(open + 1, close - open - 1);
    filled.append(text.substr(0, open)).append(words(named_value(name, fields)));
    text.remove_prefix(close + 1);
  }
}

}  // namespace sametick::replication
