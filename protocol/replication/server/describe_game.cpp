#include "protocol/replication/server/describe_game.hpp"

#include <algorithm>

#include "sim/screen/visible_part.hpp"

namespace sametick::replication {
namespace {

shown::Kind describe_kind(const Kind& kind) {
  shown::Kind shown{.name = kind.name,
                    .look = kind.look.value_or(Look{}),
                    .animations = kind.animations,
                    .half_size = kind.body ? kind.body->half_size : Vec{}};
  for (const StateSpec& spec : kind.states) {
    if (!is_sent(spec)) continue;
    shown.states.push_back(
        {.name = spec.name,
         .type = spec.type,
         .initial = is_public(spec.audience) && screen::field_audiences(spec).empty() ? spec.initial
                                                                                      : Value{},
         .item_type = spec.item_type});
  }
  return shown;
}

}  // namespace

shown::Game describe_game(const World& world, const Presentation& presentation) {
  const Rules& rules = world.rules();
  shown::Game game{.title = presentation.title,
                   .help = presentation.help,
                   .tick_rate = rules.tick_rate,
                   .line_of_sight = presentation.line_of_sight,
                   .tiles = rules.tiles,
                   .buttons = presentation.buttons,
                   .events = presentation.events,
                   .scoreboard = presentation.scoreboard,
                   .pointings = presentation.pointings,
                   .compensates_lag = rules.lag_compensation.has_value()};
  for (const Kind* kind : world.kinds()) game.kinds.push_back(describe_kind(*kind));
  for (const KindDisplay& display : presentation.kinds) {
    const auto kind = std::ranges::find(game.kinds, display.name, &shown::Kind::name);
    if (kind != game.kinds.end()) kind->looks = display.looks;
  }
  for (const Name& team : rules.teams) {
    const auto look = std::find_if(presentation.teams.begin(), presentation.teams.end(),
                                   [&](const TeamLook& known) { return known.name == team; });
    game.teams.push_back(look != presentation.teams.end() ? *look : TeamLook{team});
  }
  for (const Choice& choice : rules.choices)
    game.choices.push_back({choice.name, choice.arguments});
  return game;
}

}  // namespace sametick::replication
