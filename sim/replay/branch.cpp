#include "sim/replay/branch.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/replay/carry_edits.hpp"
#include "sim/replay/carry_over.hpp"
#include "sim/replay/recorded_maps.hpp"

namespace sametick::replay {
namespace {

bool has_map(const MatchSetup& setup, const std::string& name) {
  return std::ranges::binary_search(setup.map_names, name);
}

/// The game's maps, and the recording's for those that it lacks.
MapSource maps_for_branch(const Recording& recording, const std::optional<OpenedGame>& game) {
  return [recorded = std::make_shared<RecordedMaps>(recording), game,
          last = recording.outline().last_tick](const std::string& name) {
    if (game && has_map(game->setup, name)) return game->maps(name);
    std::shared_ptr<const Map> map = recorded->find(name, last);
    if (!map) fail("the recording has no map ", quote(name), "; give the game with --game");
    return map;
  };
}

}  // namespace

Match branch_from(const Recording& recording, Tick tick, const PlaybackOptions& options) {
  Playback recorded(recording, {.host = {.functions = options.host.functions}, .start = tick});
  recorded.seek(tick);

  MatchSetup setup = under_newest_rules(recording.header().setup);
  if (options.game) setup.source = options.game->setup.source;
  MatchHost host = options.host;
  host.maps = maps_for_branch(recording, options.game);
  Match match(std::move(setup), host);
  if (tick == Tick{}) return match;

  for (const std::string& loss : carry_over(recorded.match().save(), match, &recorded.world())) {
    if (host.print) host.print("the game has no place for " + loss);
  }
  if (!options.game) return match;
  carry_kind_edits(recorded.world(), match.world());
  if (const std::string name = round_state(match.world()).map; has_map(options.game->setup, name)) {
    carry_map_edits(recorded.match(), RecordedMaps(recording).find(name, tick).get(),
                    *options.game->maps(name), match.world());
  }
  return match;
}

}  // namespace sametick::replay
