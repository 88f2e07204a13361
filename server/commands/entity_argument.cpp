#include "server/commands/entity_argument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/match/match.hpp"

namespace sametick {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

EntityId parse_id(std::string_view text) {
  if (text == "match") return EntityId::from_parts(0, 0);
  if (text.starts_with('#')) text.remove_prefix(1);
  const std::size_t dot = text.find('.');
  const std::optional<std::uint64_t> first = whole_number(text.substr(0, dot));
  const std::optional<std::uint64_t> generation =
      dot == std::string_view::npos ? 0 : whole_number(text.substr(dot + 1));
  if (!first || !generation) return {};
  if (*first == 0) fail("there is no entity 0: the first is 1, which is the match");
  return {*first + (*generation << EntityId::slot_bits)};
}

}  // namespace

EntityArgument::EntityArgument(std::string text) : text_(std::move(text)), id_(parse_id(text_)) {}

void EntityArgument::look_in(const World& world) {
  for (const EntityId id : world.entities()) see(world, id);
}

void EntityArgument::look_in(const World& world, const Report& report) {
  for (const EntityId id : report.spawned) see(world, id);
  // An entity may come and go within one tick.
  if (std::ranges::binary_search(report.removed, id_)) found_ = id_;
}

void EntityArgument::see(const World& world, EntityId id) {
  if (found_ || !world.exists(id)) return;
  const std::string_view player = player_name_of(world, id);
  if (id_ ? id == id_ : player == text_) {
    const bool is_seat = !id_ && world.kind(id).name == world.rules().seat.name;
    found_ = is_seat && world.controlled_by(id) ? world.controlled_by(id) : id;
    kind_ = id_ ? world.kind(id).name : Name();
  }
  if (!player.empty()) players_.emplace(player);
  const auto apart = [](std::uint64_t a, std::uint64_t b) { return a > b ? a - b : b - a; };
  const std::pair distance(apart(id.slot(), id_.slot()), apart(id.generation(), id_.generation()));
  if (!id_ || distance >= nearest_distance_) return;
  nearest_distance_ = distance;
  nearest_ = id == world.match() ? "1, the match" : entity_title(id, world.kind(id).name, player);
  if (world.kind(id).name == world.rules().seat.name)
    nearest_ += join_text(", which is ", id.value);
}

EntityId EntityArgument::require_seen(std::string_view when) const {
  if (found_) return found_;
  if (id_)
    fail("the match has no entity ", printable(text_), " ", when, "; the nearest is ", nearest_);
  const std::vector<std::string> names(players_.begin(), players_.end());
  const std::string hint = suggest(text_, names);
  fail("--entity takes an id, or the name of a player, and the match has no player ", quote(text_),
       " ", when,
       !hint.empty() || names.empty() ? hint : fmt::format(" (it has {})", quote(names.front())));
}

}  // namespace sametick
