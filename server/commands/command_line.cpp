// Every flag of `sametick-server`. This is the only file of the server's that includes CLI11.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>

#include <sametick/server/main.hpp>

#include "base/cli/exit_status.hpp"
#include "base/cli/manual.hpp"
#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/admin/admin_command.hpp"
#include "server/commands/check.hpp"
#include "server/commands/explore.hpp"
#include "server/commands/new_game.hpp"
#include "server/commands/replay_commands.hpp"
#include "server/commands/replay_serve.hpp"
#include "server/commands/serve.hpp"
#include "server/commands/simulate.hpp"
#include "server/commands/test_command.hpp"
#include "server/config/game_lookup.hpp"
#include "sim/core/values/version_line.hpp"

namespace sametick {
namespace {

struct Run {
  const Functions& functions;
  int status = exit_status::bad_input;
};

/// Adds a command. Its options are filled in by the flags that are then added.
template <typename Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& parent, Run& run, const char* name,
                                           const char* purpose, int (*perform)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = parent.add_subcommand(name, purpose);
  if constexpr (requires { options->functions; }) options->functions = run.functions;
  command->callback([&run, options, perform] { run.status = perform(*options); });
  return {*command, *options};
}

/// CLI11 would read 010 as eight, and -1 as the largest unsigned number.
template <typename Number>
CLI::Option* add_number(CLI::App& command, const char* flag, Number& number, Number min, Number max,
                        const std::string& purpose, Number unit = 1) {
  const auto read = [flag, &number, min, max, unit](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < min || number > max) {
      fail(flag, " must be a whole number from ", min, " to ", max, ", not ", quote(text));
    }
    number *= unit;
  };
  return command.add_option_function<std::string>(flag, read, purpose)->type_name("N");
}

CLI::Option* add_game(CLI::App& command, const char* flag, std::filesystem::path& folder,
                      const char* purpose) {
  return command
      .add_option_function<std::string>(
          flag, [&folder](const std::string& name) { folder = find_game(name); }, purpose)
      ->type_name("NAME|DIR");
}

void add_memory_limit(CLI::App& command, std::uint64_t& bytes) {
  add_number<std::uint64_t>(command, "--world-memory-mb", bytes, 1, 1'000'000,
                            "The most that the entities may hold, in MiB (default 512)", 1 << 20);
}

void add_force(CLI::App& command, bool& force) {
  command.add_flag("--force", force, "Replace a file that is of another type");
}

/// The flags that say how a game is to be played.
void add_match_flags(CLI::App& command, GameChoice& game) {
  command
      .add_option("--map", game.map,
                  "Play only this map: one of the game's, or a text or Tiled file")
      ->type_name("NAME|FILE");
  command.add_option("--walls", game.walls, "The layers of that Tiled map that hold its walls")
      ->type_name("LAYER,...")
      ->join(',');
  const auto read_settings = [&game](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) fail("--set takes NAME=VALUE, not ", quote(setting));
      game.settings[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
  };
  command
      .add_option_function<std::vector<std::string>>("--set", read_settings,
                                                     "Override one of the game's settings")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  add_number<std::uint64_t>(command, "--seed", game.seed, 0,
                            std::numeric_limits<std::uint64_t>::max(),
                            "What all chance in the match follows from");
  add_number<std::uint32_t>(command, "--max-players", game.max_players, 1, Limits::most_players,
                            "Seats in the match (default 64)");
  add_memory_limit(command, game.memory_bytes);
}

void add_keyframes(CLI::App& command, std::uint32_t& ticks, const std::string& usual) {
  add_number<std::uint32_t>(command, "--keyframes", ticks, 1, 1'000'000,
                            "Ticks between keyframes; with 1, even a change to the engine is "
                            "explained at its own tick (default: " +
                                usual + ")");
}

/// The help shows only the one of `--flag` and `--no-flag` that is not the default.
void add_truth(CLI::App& command, config::Layer& layer, const config::Key& key, const char* group) {
  for (const bool truth : {true, false}) {
    const std::string flag = truth ? key.flag() : "--no-" + key.flag().substr(2);
    const auto take = [&layer, &key, flag, truth](std::int64_t count) {
      layer.put(key, {(count > 0) == truth ? "true" : "false", flag});
    };
    std::string purpose(key.purpose);
    if (!truth) purpose = "Do not " + ascii_lower_case(purpose.substr(0, 1)) + purpose.substr(1);
    command.add_flag_function(flag, take, purpose)
        ->group(key.usual == (truth ? "true" : "false") ? "" : group);
  }
}

/// A flag for each of these keys of the configuration.
template <typename Wanted>
void add_keys(CLI::App& command, config::Layer& layer, Wanted wanted) {
  for (const config::Key& key : config::all_keys()) {
    if (!wanted(key)) continue;
    const char* group = key.scope == config::Key::Scope::server ? "The server" : "Rooms";
    if (key.type == config::Key::Type::truth) {
      add_truth(command, layer, key, group);
      continue;
    }
    const auto take = [&layer, &key](const std::vector<std::string>& values) {
      if (key.type == config::Key::Type::list) {
        layer.put(key, {fmt::format("{}", fmt::join(values, ",")), key.flag()});
        return;
      }
      for (const std::string& value : values) layer.put(key, {value, key.flag()});
    };
    const std::string usual = key.usual.empty() ? "" : join_text(" (default ", key.usual, ")");
    const std::string placeholder(key.placeholder);
    command
        .add_option_function<std::vector<std::string>>(key.flag(), take,
                                                       join_text(key.purpose, usual))
        ->type_name(placeholder)
        ->option_text(placeholder)
        ->allow_extra_args(false)
        ->group(group);
  }
}

void add_config_file(CLI::App& command, config::Flags& flags) {
  command.add_option("--config", flags.file, "A TOML file of settings and rooms")
      ->type_name("FILE");
}

void add_server_keys(CLI::App& command, config::Flags& flags) {
  add_config_file(command, flags);
  add_keys(command, flags.layer,
           [](const config::Key& key) { return key.scope != config::Key::Scope::one_room; });
}

void add_serve(CLI::App& app, Run& run) {
  auto [command, options] =
      add_command(app, run, "serve", "Host rooms for terminals and browsers", run_serve);
  add_server_keys(command, options.flags);
  command.add_flag("--json", options.json, "Once listening, print the address and key as JSON");
  command.add_flag("--exit-with-stdin", options.exit_with_stdin, "Stop when standard input ends");

  auto [printing, flags] =
      add_command(app, run, "config", "Print the settings that `serve` would use", run_config);
  add_server_keys(printing, flags);
}

/// Enough of the configuration to find a running server.
void add_locating_keys(CLI::App& command, config::Flags& flags) {
  add_config_file(command, flags);
  add_keys(command, flags.layer, [](const config::Key& key) {
    return key.name == "http" || key.name == "data" || key.name.starts_with("admin_token");
  });
}

void add_admin(CLI::App& app, Run& run) {
  auto [health, probing] =
      add_command(app, run, "health", "Exit with 0 if a running server ticks", run_health);
  add_locating_keys(health, probing.flags);
  health.add_flag("--ready", probing.ready, "It must also take new players");

  auto [admin, options] = add_command(app, run, "admin", "Operate a running server", run_admin);
  add_locating_keys(admin, options.flags);
  admin.add_flag("--json", options.json, "Print the server's answer as JSON");
  admin.require_subcommand(1);
  for (const AdminVerb& verb : admin_verbs()) {
    CLI::App& command = *admin.add_subcommand(std::string(verb.name), std::string(verb.purpose));
    command.fallthrough()->parse_complete_callback(
        [&chosen = options.verb, &verb] { chosen = &verb; });
    for (const AdminVerb::Argument& argument : verb.arguments) {
      const auto take = [&given = options.arguments, &argument](const std::string& value) {
        given[argument.field()] = value;
      };
      const std::string name(argument.name);
      const std::string purpose(argument.purpose);
      if (argument.type == AdminVerb::Type::truth) {
        command.add_flag_callback(name, [take] { take("true"); }, purpose);
      } else {
        command.add_option_function<std::string>(name, take, purpose)->required(argument.required);
      }
    }
    if (verb.name != "create") continue;
    add_keys(command, options.room, [](const config::Key& key) {
      return key.scope != config::Key::Scope::server && key.name != "name" &&
             key.name != "password_file";
    });
  }
}

void add_simulate(CLI::App& app, Run& run) {
  auto [command, options] =
      add_command(app, run, "simulate", "Play a match of bots with no network, as fast as it goes",
                  run_simulate);
  add_game(command, "--game", options.game.folder, "The game")->required();
  add_match_flags(command, options.game);
  add_number<std::uint32_t>(command, "--bots", options.bots, 0, Limits::most_players,
                            "Bots in the match (default 4)");
  add_number<std::int64_t>(command, "--ticks", options.ticks, 0, Limits::delay_ticks,
                           "How long to play (default 1800)");
  command.add_option("--record", options.record, "Write the match to this .tick file")
      ->type_name("FILE");
  add_force(command, options.force);
  add_keyframes(command, options.keyframe_ticks, "eight seconds");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

void add_check(CLI::App& app, Run& run) {
  auto [command, options] =
      add_command(app, run, "check", "Find the problems in a game or a map", run_check);
  command.add_option("target", options.target, "A game's name or folder, or a map file")
      ->type_name("GAME|MAP")
      ->required();
  add_match_flags(command, options.game);
  add_number(command, "--seconds", options.seconds_per_map, 0, 3600,
             "Game time to play on each map (default 20)");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

void add_coverage(CLI::App& command, std::filesystem::path& file) {
  command.add_option("--coverage", file, "Also write the lines that have run, as lcov")
      ->type_name("FILE");
}

void add_failure_folder(CLI::App& command, std::filesystem::path& folder, const char* purpose) {
  command.add_option("--out", folder, join_text(purpose, " (default ", usual_failure_folder, ")"))
      ->type_name("DIR");
}

void add_test(CLI::App& app, Run& run) {
  auto [command, options] =
      add_command(app, run, "test", "Run the tests in a game's folder `tests`", run_tests);
  add_game(command, "game", options.game, "The game")->required();
  command
      .add_option("--filter", options.filters, "Only the tests whose file or name holds this text")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  add_number(command, "--jobs", options.jobs, 1U, 256U,
             "Tests to run at once (default: one for each core)");
  command.add_option("--junit", options.junit, "Also write the results as JUnit XML")
      ->type_name("FILE");
  add_coverage(command, options.coverage);
  add_failure_folder(command, options.out, "Where failed scenarios leave their recordings");
  add_force(command, options.force);
  command.add_flag("--update", options.update,
                   "Accept how recordings differ, replace them, and print what moved");
}

void add_recording_file(CLI::App& command, const char* name, std::filesystem::path& file) {
  command.add_option(name, file, "A .tick file")->type_name("FILE")->required();
}

void add_recording_file(CLI::App& command, const char* name, RecordingFile& file) {
  add_recording_file(command, name, file.path);
  add_memory_limit(command, file.most_memory_bytes);
}

CLI::Option* add_tick(CLI::App& command, const char* flag, std::int64_t& tick,
                      const char* purpose) {
  return add_number<std::int64_t>(command, flag, tick, 0, std::numeric_limits<std::int64_t>::max(),
                                  purpose);
}

void add_tick_range(CLI::App& command, TickRange& range) {
  add_tick(command, "--from", range.from, "The first tick (default: the recording's)");
  add_tick(command, "--to", range.to, "The last tick (default: the recording's)");
}

void add_explore(CLI::App& app, Run& run) {
  auto [command, options] =
      add_command(app, run, "explore", "Play a game by itself, in search of bugs", run_explore);
  add_game(command, "game", options.game.folder, "The game")->required();
  add_number<std::int64_t>(command, "--seconds", options.seconds, 1, 10'000'000,
                           "How long to search (default 60)");
  add_number<std::int64_t>(command, "--ticks", options.ticks, 1, Limits::delay_ticks,
                           "Stop after so many ticks, which repeats a search exactly");
  add_match_flags(command, options.game);
  CLI::Option* from = command.add_option("--from", options.from, "Start where this recording ends")
                          ->type_name("FILE");
  for (const char* flag : {"--map", "--walls", "--set", "--max-players"}) from->excludes(flag);
  add_tick(command, "--tick", options.from_tick, "Or after this tick of it")->needs(from);
  add_failure_folder(command, options.out, "Where the findings go");
  add_coverage(command, options.coverage);
  add_force(command, options.force);
  add_number(command, "--jobs", options.jobs, 1U, 256U, "Threads (default: one for each core)");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

void add_replay_debuggers(CLI::App& replay, Run& run) {
  constexpr const char* other_game = "Run the commands on this game, not its own";
  auto [trace, tracing] = add_command(
      replay, run, "trace", "List each change, and the line and chain behind it", run_replay_trace);
  add_recording_file(trace, "file", tracing.file);
  trace.add_option("--entity", tracing.entity, "Only this entity, or this player by name")
      ->type_name("ID");
  trace.add_option("--field", tracing.field, "Only this field, as hp, imp.hp or timer")
      ->type_name("NAME");
  add_tick_range(trace, tracing.range);
  add_game(trace, "--game", tracing.game, other_game);
  trace.add_flag("--json", tracing.json, "Print the changes as JSON");

  auto [profile, profiling] = add_command(
      replay, run, "profile", "Tell where the time of its ticks goes", run_replay_profile);
  add_recording_file(profile, "file", profiling.file);
  add_tick_range(profile, profiling.range);
  add_game(profile, "--game", profiling.game, other_game);
  profile.add_option("--folded", profiling.folded, "Also write stacks for a flame graph")
      ->type_name("FILE");
  add_force(profile, profiling.force);
  profile.add_flag("--json", profiling.json, "Print the result as JSON");
}

void add_replay_serve(CLI::App& replay, Run& run) {
  auto [serve, showing] =
      add_command(replay, run, "serve", "Play a recording to spectators, as `sametick watch` does",
                  run_replay_serve);
  add_recording_file(serve, "file", showing.file);
  add_tick_range(serve, showing.range);
  add_tick(serve, "--at", showing.at, "The tick to open at");
  add_game(serve, "--game", showing.game, "Run it on this game too, and open where the two part");
  serve.add_option("--entity", showing.entity, "Inspect this entity or player")->type_name("ID");
  CLI::Option* take_over = serve.add_flag("--take-over", showing.takes_over,
                                          "Let a client play on, as `sametick play --from` does");
  serve.add_option("--as", showing.player, "The player whom it takes over")
      ->type_name("PLAYER")
      ->needs(take_over);
  serve.add_option("--record", showing.record, "Write what it plays to this .tick file")
      ->type_name("FILE")
      ->needs(take_over);
  add_force(serve, showing.force);
  serve.add_option("--listen", showing.listen, "Where to listen (default: any port on loopback)")
      ->type_name("HOST:PORT");
  add_keys(serve, showing.web, [](const config::Key& key) {
    return key.name == "web" || key.name == "web_dir" || key.name == "trusted_proxies";
  });
  serve.add_flag("--json", showing.json, "Once listening, print the address and key as JSON");
  serve.add_flag("--exit-with-stdin", showing.exit_with_stdin, "Stop when standard input ends");
}

void add_replay_readers(CLI::App& replay, Run& run) {
  auto [info, about] =
      add_command(replay, run, "info", "Tell what a recording holds", run_replay_info);
  add_recording_file(info, "file", about.file.path);
  info.add_flag("--json", about.json, "Print the result as JSON");

  auto [verify, verifying] = add_command(
      replay, run, "verify", "Run a recording, and tell where it differs", run_replay_verify);
  add_recording_file(verify, "file", verifying.file);
  CLI::Option* game = add_game(verify, "--game", verifying.game,
                               "Run the commands on this game's scripts and maps, not its own");
  verify.add_flag("--recorded-maps", verifying.recorded_maps, "Take only the scripts of that game")
      ->needs(game);
  verify.add_flag("--json", verifying.json, "Print the result as JSON");

  auto [dump, dumping] = add_command(
      replay, run, "dump", "Print the world at a tick, or what happened", run_replay_dump);
  add_recording_file(dump, "file", dumping.file);
  add_tick(dump, "--tick", dumping.tick, "The tick (default: the last)");
  dump.add_flag("--events", dumping.events, "Print events and script errors, as JSON lines");
  dump.add_flag("--commands", dumping.commands, "Print commands, as JSON lines");
  add_tick_range(dump, dumping.range);
  dump.get_option("--tick")->excludes("--from")->excludes("--to");
  dump.add_flag("--json", dumping.json, "Print the world as JSON");

  auto [diff, comparing] =
      add_command(replay, run, "diff", "Tell where two recordings part", run_replay_diff);
  add_recording_file(diff, "expected", comparing.first);
  add_recording_file(diff, "actual", comparing.second);
  diff.add_flag("--json", comparing.json, "Print the result as JSON");
}

void add_replay(CLI::App& app, Run& run) {
  CLI::App& replay =
      *app.add_subcommand("replay", "Inspect, verify, compare, cut and show recordings");
  replay.require_subcommand(1);
  add_replay_readers(replay, run);
  add_replay_debuggers(replay, run);

  auto [trim, trimming] = add_command(
      replay, run, "trim", "Write some ticks as a recording of their own", run_replay_trim);
  add_recording_file(trim, "file", trimming.file);
  trim.add_option("output,-o,--output", trimming.output, "The file to write")
      ->type_name("FILE")
      ->required();
  add_force(trim, trimming.force);
  add_tick_range(trim, trimming.range);
  add_keyframes(trim, trimming.keyframe_ticks, "as recorded");
  trim.add_flag("--json", trimming.json, "Print the result as JSON");

  auto [add, adding] = add_command(
      replay, run, "add", "Add a match, or a part of it, to a game's tests", run_replay_add);
  add_recording_file(add, "file", adding.file);
  add_game(add, "game", adding.game, "The game")->required();
  add.add_option("--name", adding.name, "The test's name (default: the file's)")->type_name("NAME");
  add_tick_range(add, adding.range);
  add_keyframes(add, adding.keyframe_ticks, "one second");
  add_replay_serve(replay, run);
}

void add_new(CLI::App& app, Run& run) {
  auto [command, folder] =
      add_command(app, run, "new", "Write a small game to start from", run_new_game);
  command.add_option("folder", folder, "Where to write it")->type_name("DIR")->required();
}

int run_command_line(int argument_count, const char* const* arguments, const Functions& functions) {
  CLI::App app("Hosts, checks, records and verifies Sametick games.", "sametick-server");
  app.set_version_flag("--version", version_line("sametick-server"));
  app.require_subcommand(0, 1);
  Run run{functions};
  add_serve(app, run);
  add_admin(app, run);
  add_simulate(app, run);
  add_check(app, run);
  add_replay(app, run);
  add_test(app, run);
  add_explore(app, run);
  add_new(app, run);
  add_manual_command(app, run.status);
  try {
    app.parse(argument_count, arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fail(error.what(), " (see --help)");
  }
  if (app.get_subcommands().empty()) std::fputs(app.help().c_str(), stderr);
  return run.status;
}

}  // namespace

int server_main(int argument_count, const char* const* arguments, const Functions& functions) try {
  return run_command_line(argument_count, arguments, functions);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sametick-server: %s\n", printable(error.what()).c_str());
  return dynamic_cast<const Error*>(&error) != nullptr ? exit_status::bad_input
                                                       : exit_status::failure;
}

}  // namespace sametick
