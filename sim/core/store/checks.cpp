#include "sim/core/store/checks.hpp"

#include <algorithm>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick {

namespace {

void check_part(const Value& value, int depth) {
  constexpr std::size_t limit = StateSpec::max_size_limit;
  if (value.type() == Type::name && is_utf8(value.name().view())) return;
  if (value.type() == Type::text || value.type() == Type::name)
    conform(value, {.type = value.type(), .max_size = limit});
  if (!is_container(value)) return;
  if (depth == StateSpec::max_depth) refuse_depth();
  if (value.item_count() > limit) {
    fail("a ", to_string(value.type()), " of ", value.item_count(),
         " items is longer than the limit of ", limit);
  }
  bool nests = false;
  for (std::size_t index = 0; index < value.item_count(); ++index) {
    if (value.type() == Type::map) check_part(value.key(index), depth + 1);
    const Value item = value.item(index);
    nests |= is_container(item);
    check_part(item, depth + 1);
  }
  if (nests) check_structure_bytes(held_bytes(value));
}

}  // namespace

void check_argument(const Value& value) { check_part(value, 0); }

void check_arguments(std::span<const Value> arguments) {
  if (arguments.size() > Limits::arguments)
    fail("an action cannot have more than ", Limits::arguments, " arguments");
  for (const Value& argument : arguments) check_argument(argument);
}

void check_period(Period period) {
  if (period.ticks < 0) fail("a period cannot be negative");
  if (period.millionths < 0 || period.millionths >= Period::million)
    fail("a period's millionths must be from 0 to 999999, not ", period.millionths);
  if (period.ticks == 0 && period.millionths != 0) fail("a period must be at least one tick");
}

void check_waking_radius(Fixed radius) {
  if (radius < 0 || radius > Limits::waking_radius) {
    fail("a waking radius must be from 0 to ", to_string(Limits::waking_radius), ", not ",
         to_string(radius));
  }
}

void check_sight(Fixed sight) {
  if (sight < 0 || sight > Limits::sight)
    fail("sight must be from 0 to ", to_string(Limits::sight), ", not ", to_string(sight));
}

void check_player(const Player& player) {
  conform(player.name, {.type = Type::text, .max_size = Limits::player_name_characters});
  conform(player.identity, {.type = Type::text, .max_size = Limits::player_identity_characters});
  if (printable(player.name) != player.name)
    fail("the name ", quote(player.name), " holds a character that cannot be shown");
  check_sight(player.sight);
}

void check_look(const Look& look, const Kind& kind) {
  validate(look);
  if (look.animation.empty()) return;
  if (std::ranges::count(kind.animations, look.animation, &Animation::name) != 0) return;
  fail_unknown(join_text("kind ", quote(kind.name.view()), " has no animation"),
               look.animation.view(), kind.animations,
               [](const Animation& animation) { return animation.name.view(); });
}

}  // namespace sametick
