#include "sim/script/match/match.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/hashing.hpp"
#include "sim/core/values/short_id.hpp"
#include "sim/core/world_observer.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/declare/load_game.hpp"
#include "sim/script/match/migration.hpp"
#include "sim/script/match/placement.hpp"
#include "sim/script/match/rounds.hpp"
#include "sim/script/sandbox/list_handle.hpp"
#include "sim/script/variables/saved_variables.hpp"

namespace sametick {
struct Match::Parts {
  Parts(MatchSetup given_setup, MatchHost given_host)
      : setup(std::move(given_setup)),
        host(std::move(given_host)),
        sandbox(setup.source, {host.print, host.cpu_time_ms, host.replays, host.script_observer},
                {setup.rules}, setup.seed),
        rounds(sandbox, game, setup, host.maps),
        world(load()),
        context{world, game},
        baseline(sandbox) {
    sandbox.context = &context;
    sandbox.meter(world);
    WorldProbe::observe(world, host.world_observer);
    world.observe_lists([this](EntityId id, const Name& state, const Value& list) {
      detach_list(sandbox.lua(), id, state, list);
    });
    setup.buttons.resize(game.presentation.buttons.size());
    for (std::size_t bit = 0; bit < setup.buttons.size(); ++bit) {
      if (setup.buttons[bit].empty())
        setup.buttons[bit] = game.presentation.buttons[bit].name.view();
    }
  }

  World load() {
    LoadedGame loaded = load_game(sandbox, setup, host);
    game = std::move(loaded.game);
    rounds.add_functions(loaded.rules);
    if (game.migration)
      loaded.rules.migrate_saved = [this, function = *game.migration](std::vector<Field>& saved) {
        migrate_saved(sandbox, function, saved);
      };
    try {
      return World(std::move(loaded.rules), setup.seed);
    } catch (const Error& error) {
      const std::string_view message = error.what();
      std::string place = join_text(entry_script, ":1");
      for (const auto& [kind, declared_at] : loaded.kind_places) {
        if (message.starts_with(join_text("kind ", quote(kind)))) place = declared_at;
      }
      throw GameError({sandbox.in_folder(join_text(place, ": ", message))});
    }
  }

  MatchSetup setup;
  MatchHost host;
  Sandbox sandbox;
  Game game;
  Rounds rounds;
  World world;
  ScriptContext context;
  variables::Baseline baseline;
  /// Null once scripts may have run since the last save.
  WorldImage::Page saved_variables;
};

Match::Match(MatchSetup setup, MatchHost host) try
    : parts_(std::make_unique<Parts>(std::move(setup), std::move(host))) {
} catch (const ScriptOverrun& overrun) {
  throw GameError({overrun.what()});
}

Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

const Report& Match::step(std::span<const Command> commands) {
  const Interpreter::Scope scope(parts_->sandbox);
  parts_->sandbox.renew_allowance();
  parts_->rounds.begin_tick();
  parts_->saved_variables = nullptr;
  return parts_->world.step(commands);
}

void Match::step_again(std::span<const Command> commands) {
  Sandbox::Services& services = parts_->sandbox.services;
  const Sandbox::Services usual = std::exchange(services, {.replays = true});
  try {
    step(commands);
  } catch (...) {
    services = usual;
    throw;
  }
  services = usual;
}

WorldImage Match::save() const {
  WorldImage saved = parts_->world.image();
  if (!parts_->saved_variables)
    parts_->saved_variables =
        std::make_shared<const WorldImage::Bytes>(variables::save(parts_->baseline));
  saved.variables = parts_->saved_variables;
  return saved;
}

void Match::forget_last_save() { parts_->saved_variables = nullptr; }

void Match::load(const WorldImage& saved) {
  parts_->world.load(saved);
  if (const std::vector<std::string> lost = take_over_variables(saved); !lost.empty())
    fail("the saved variables do not fit the scripts, which have no ", lost.front());
}

std::vector<std::string> Match::take_over_variables(const WorldImage& saved) {
  parts_->saved_variables = nullptr;
  return variables::load(parts_->baseline, *saved.variables);
}

bool Match::migrate(EntityId id, Name& kind, std::vector<SavedField>& states) {
  if (!parts_->game.migration) return false;
  run_migration(sandbox(), *parts_->game.migration, id, kind, states);
  return true;
}

World& Match::world() { return parts_->world; }
const World& Match::world() const { return parts_->world; }
const MatchSetup& Match::setup() const { return parts_->setup; }
bool Match::has_migration() const { return game().migration.has_value(); }
const MapSource& Match::map_source() const { return parts_->host.maps; }
const Presentation& Match::presentation() const { return parts_->game.presentation; }
std::vector<std::string> Match::map_names() const {
  return all_map_names(parts_->setup, parts_->game);
}
const std::string& Match::game_id() const { return parts_->game.id; }
Sandbox& Match::sandbox() {
  parts_->saved_variables = nullptr;
  return parts_->sandbox;
}
const Game& Match::game() const { return parts_->game; }
std::vector<std::string> Match::host_functions() const {
  return {parts_->game.host_functions.begin(), parts_->game.host_functions.end()};
}
std::span<const std::shared_ptr<const Map>> Match::maps_just_loaded() const {
  return parts_->rounds.loaded;
}

MapFindings Match::check_maps() const {
  MapFindings all;
  for (const std::string& name : parts_->setup.map_names) {
    const std::shared_ptr<const Map> map = parts_->host.maps(name);
    const MapFindings found = Placement(*map, world().rules()).findings();
    all.problems.insert(all.problems.end(), found.problems.begin(), found.problems.end());
    all.warnings.insert(all.warnings.end(), found.warnings.begin(), found.warnings.end());
    all.remarks.insert(all.remarks.end(), found.remarks.begin(), found.remarks.end());
  }
  return all;
}

std::int64_t usual_ticks_between_saves(const World& world) {
  constexpr std::size_t least_seconds = 8;
  constexpr std::size_t most_seconds = 64;
  constexpr std::size_t saved_entities_per_second = 2000;
  const std::size_t seconds = std::bit_ceil(world.awake_count() / saved_entities_per_second);
  return world.rules().tick_rate *
         static_cast<std::int64_t>(std::clamp(seconds, least_seconds, most_seconds));
}

bool is_save_due(const World& world, std::string_view room) {
  const auto offset = static_cast<std::int64_t>(mix(hash_text(room)) >> 32);
  return (world.tick().count + offset) % usual_ticks_between_saves(world) == 0;
}

Join bot_join(PlayerNumber player) {
  return {.player = player, .name = join_text("Bot ", static_cast<int>(player) + 1), .bot = true};
}

std::string two_runs_differ(Tick tick) {
  return join_text("tick ", tick.count,
                   ": two runs of the same match differ: does a C++ function keep state?");
}

std::string entity_title(EntityId id, const Name& kind, std::string_view player) {
  if (kind == "match") return "the match";
  if (kind == "seat") return "player " + (player.empty() ? short_id(id) : printable(player));
  return join_text(printable(kind.view()), " ", short_id(id),
                   player.empty() ? "" : join_text(" (", printable(player), ")"));
}

std::string_view player_name_of(const World& world, EntityId id) {
  if (!world.exists(id)) return {};
  const EntityId seat = &world.kind(id) == &world.rules().seat ? id : world.seat_of(id);
  return seat ? world.player(seat).name : std::string_view();
}

std::string describe(const Fault& fault, const World& world) {
  const std::string subject =
      fault.entity
          ? entity_title(fault.entity, fault.kind, player_name_of(world, fault.entity)) + ": "
          : "";
  return join_text("tick ", world.tick().count, ": ", subject, printable(fault.message));
}

std::string_view place_of(const Fault& fault) {
  const std::string_view message = fault.message;
  return message.substr(0, message.find(": ", message.find(".lua:")));
}

}  // namespace sametick
