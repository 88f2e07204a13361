// Every flag of `sametick`. This is the only file of the client's that includes CLI11.

#include "client_cli/program/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <pwd.h>

#include <charconv>

#include <sametick/client/key_files.hpp>
#include <sametick/sim/rules.hpp>

#include "base/cli/manual.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "client/controls/bindings_file.hpp"
#include "client/display/screen.hpp"
#include "client_cli/bots/bots.hpp"
#include "client_cli/headless/headless.hpp"
#include "client_cli/launch/room_list.hpp"
#include "client_cli/play/play.hpp"
#include "sim/core/values/version_line.hpp"

namespace sametick::cli {
namespace {

constexpr const char* local_group = "A local server, in place of an address";
constexpr const char* connection_group = "The connection";

/// In decimal, which CLI11 does not insist on. Its `unit`, such as `ms`, may follow it.
template <typename Number>
Number read_number(std::string_view flag, std::string_view text, Number min, Number max,
                   std::string_view unit = {}) {
  const std::string_view digits =
      text.ends_with(unit) ? text.substr(0, text.size() - unit.size()) : text;
  Number number{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc() && end == digits.end() && number >= min && number <= max) return number;
  throw Error(fmt::format("{} must be a {}number from {} to {}, not {}", flag,
                          std::is_integral_v<Number> ? "whole " : "", min, max, quote(text)));
}

CLI::Option* add_flag_with(CLI::App& command, const char* flag, const char* type,
                           const char* purpose,
                           const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(flag, take, purpose)->type_name(type);
}

template <typename Number>
CLI::Option* add_number(CLI::App& command, const char* flag, Number& number, Number min, Number max,
                        const char* purpose) {
  return add_flag_with(command, flag, "N", purpose, [=, &number](const std::string& text) {
    number = read_number(flag, text, min, max);
  });
}

/// `unit` is `ms` or `s`.
void add_duration(CLI::App& command, const char* flag, client::Duration& duration, double max,
                  std::string_view unit, const char* purpose) {
  const auto take = [=, &duration](const std::string& text) {
    const double ms = read_number(flag, text, 0.0, max, unit) * (unit == "s" ? 1000 : 1);
    duration = std::chrono::round<client::Duration>(std::chrono::duration<double, std::milli>(ms));
  };
  add_flag_with(command, flag, unit == "s" ? "SECONDS" : "MS", purpose, take)
      ->group(connection_group);
}

/// `--loss 0.2` could mean a fifth or a five-hundredth, so a bare number below 1 is a share, as one
/// from 1 up can only be a percentage.
double read_loss(const std::string& text) {
  const double number = read_number("--loss", text, 0.0, 100.0, "%");
  return number < 1 && !text.ends_with('%') ? number : number / 100;
}

CLI::Option* add_server_flags(CLI::App& command, TargetOptions& target) {
  target.known_servers = client::default_known_servers_file();
  command
      .add_option("--server-key", target.client.server_key,
                  "The key that the server must show (default: the one it showed first)")
      ->type_name("HEX")
      ->group(connection_group);
  add_flag_with(command, "--known-servers", "FILE|off", "Where servers' keys are remembered",
                [&](const std::string& file) { target.known_servers = file == "off" ? "" : file; })
      ->group(connection_group);
  add_duration(command, "--timeout", target.client.connect_timeout, 3600, "s",
               "How long to wait for the server's answer (default 8)");
  return add_flag_with(command, "address", "HOST[:PORT][/ROOM]", "The server (default port 4747)",
                       [&](const std::string& address) {
                         if (address.empty()) fail("the server's address is empty");
                         target.address = address;
                       })
      ->option_text("HOST[:PORT][/ROOM]");
}

void add_player_flags(CLI::App& command, TargetOptions& target, const char* name_purpose) {
  client::Options& client = target.client;
  command.add_option("--name", client.name, name_purpose)->type_name("NAME");
  command.add_flag("--spectate", client.spectate, "Watch, and take no seat");
  command.add_option("--password", client.password, "The room's password")
      ->envname("SAMETICK_PASSWORD")
      ->group(connection_group);
  command.add_option("--password-file", target.password_file, "Read it from a file's first line")
      ->type_name("FILE")
      ->group(connection_group);
  command
      .add_option("--key-file", target.key_file,
                  "The player's secret key, which owns the seat; made if it is missing")
      ->type_name("FILE")
      ->group(connection_group);
  add_duration(command, "--reconnect", client.reconnect_timeout, 86400, "s",
               "How long to keep trying after the connection is lost");
  add_duration(command, "--lag", client.bad_link.lag, 10000, "ms", "Add this to the round trip");
  add_duration(command, "--jitter", client.bad_link.jitter, 10000, "ms",
               "Vary each datagram's delay by this much");
  add_flag_with(command, "--loss", "PERCENT", "Lose datagrams each way: 20, 20% or 0.2 for a fifth",
                [&](const std::string& text) { client.bad_link.loss = read_loss(text); })
      ->group(connection_group);
}

/// The server checks these, and its complaint is passed back.
void add_local_flags(CLI::App& command, TargetOptions& target, CLI::Option* address) {
  std::vector<std::string>& flags = target.match_flags;
  const auto pass_on = [&](const char* flag, const char* type, const char* purpose) {
    const auto take = [&flags, flag](const std::vector<std::string>& values) {
      for (const std::string& value : values) flags.push_back(fmt::format("{}={}", flag, value));
    };
    command.add_option_function<std::vector<std::string>>(flag, take, purpose)
        ->type_name(type)
        ->option_text(type)
        ->allow_extra_args(false)
        ->group(local_group)
        ->excludes(address);
  };
  pass_on("--game", "NAME|DIR", "The game (default arena)");
  pass_on("--map", "NAME|FILE", "Play only this map: one of the game's, or a text or Tiled file");
  pass_on("--walls", "LAYER,...", "The layers of that Tiled map that hold its walls");
  pass_on("--set", "NAME=VALUE", "Override one of the game's settings");
  pass_on("--seed", "N", "What all chance in the match follows from");
  pass_on("--bots", "N", "Bots to play with (default 5)");
  pass_on("--max-players", "N", "Seats in the match");
  pass_on("--log-level", "LEVEL", "With info, what the game prints is shown (default warning)");
  command
      .add_flag_callback(
          "--watch", [&flags] { flags.emplace_back("--watch"); },
          "Start the match again when the game is edited")
      ->option_text(" ")
      ->group(local_group)
      ->excludes(address);
  command.add_flag("--force", target.force, "Let an output replace a file of another type");
  command.add_option("--record", target.record, "Leave the match's recording in this file")
      ->type_name("FILE")
      ->option_text("FILE")
      ->group(local_group)
      ->excludes(address);
}

/// A flag that is passed on to `replay serve` under the name `passed_as`.
CLI::Option* add_replay_flag(CLI::App& command, TargetOptions& target, const char* flag,
                             const char* passed_as, const char* type, const char* purpose) {
  return add_flag_with(command, flag, type, purpose,
                       [&target, passed_as](const std::string& value) {
                         target.replay_flags.push_back(fmt::format("{}={}", passed_as, value));
                       })
      ->option_text(type);
}

CLI::Option* add_recording(CLI::App& command, TargetOptions& target, const char* flag,
                           const char* purpose) {
  return add_flag_with(command, flag, "FILE", purpose, [&](const std::string& file) {
    if (file.empty()) fail("the recording's name is empty");
    target.replay = file;
  });
}

/// It comes after add_local_flags.
void add_take_over_flags(CLI::App& command, TargetOptions& target, CLI::Option* address) {
  CLI::Option* from =
      add_recording(command, target, "--from", "Take over a player of this recording, and play on")
          ->option_text("FILE")
          ->group(local_group)
          ->excludes(address);
  for (const char* flag :
       {"--map", "--walls", "--set", "--seed", "--bots", "--max-players", "--watch", "--spectate"})
    from->excludes(flag);
  add_replay_flag(command, target, "--tick", "--at", "N", "After this tick (default: the last)")
      ->group(local_group)
      ->needs(from);
  add_replay_flag(command, target, "--as", "--as", "PLAYER",
                  "The name of that player (default: the first person)")
      ->group(local_group)
      ->needs(from);
}

void add_local_defaults(const CLI::App& command, TargetOptions& target) {
  if (!target.replay.empty()) {
    target.replay_flags.emplace_back("--take-over");
    for (const std::string& flag : target.match_flags) {
      if (flag.starts_with("--game=")) target.replay_flags.push_back(flag);
    }
  }
  if (command.count("--bots") == 0) target.match_flags.emplace_back("--bots=5");
  if (command.count("--log-level") == 0) target.match_flags.emplace_back("--log-level=warning");
}

display::Size read_size(std::string_view text) {
  constexpr display::Size least = display::Screen::min_size;
  const std::size_t cross = text.find('x');
  if (cross == std::string_view::npos) fail("--size is written as 80x24, not ", quote(text));
  return {read_number("the columns of --size", text.substr(0, cross), least.columns, 1000),
          read_number("the rows of --size", text.substr(cross + 1), least.rows, 1000)};
}

/// The user's login name, as far as it will do for a player's.
std::string login_name() {
  const passwd* user = getpwuid(getuid());
  const std::string name = user != nullptr ? printable(user->pw_name) : "";
  return name.empty() ? "player"
                      : std::string(first_characters(name, Limits::player_name_characters));
}

void add_terminal_flags(CLI::App& command, PlayOptions& options) {
  options.keys_file = controls::default_keys_file();
  command.add_flag("--ascii", options.ascii, "Draw with ASCII only");
  command
      .add_option("--keys", options.keys_file,
                  "Key bindings (default: sametick/keys.toml in XDG_CONFIG_HOME)")
      ->type_name("FILE");
}

void add_play(CLI::App& app, PlayOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand(
      "play", "Play in the terminal: on a server or, with no address, against bots");
  TargetOptions& target = options.target;
  target.client.name = login_name();
  CLI::Option* address = add_server_flags(command, target);
  add_player_flags(command, target, "The player's name (default: the login name)");
  add_terminal_flags(command, options);
  add_local_flags(command, target, address);
  add_take_over_flags(command, target, address);
  command.callback([&] {
    if (!target.address.empty() && target.key_file.empty())
      target.key_file = client::default_key_file();
    add_local_defaults(command, target);
    status = run_play(options);
  });
}

void add_watch(CLI::App& app, PlayOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("watch", "Watch a recording in the terminal");
  options.target.client.spectate = true;
  TargetOptions& target = options.target;
  add_recording(command, target, "file", "The recording")->required();
  add_replay_flag(command, target, "--from", "--at", "N", "Open at this tick, paused");
  add_replay_flag(command, target, "--entity", "--entity", "ID", "Inspect this entity or player");
  add_replay_flag(command, target, "--game", "--game", "NAME|DIR",
                  "Run it on this game too, and open where the two part");
  add_terminal_flags(command, options);
  command.callback([&] { status = run_play(options); });
}

void add_headless(CLI::App& app, HeadlessOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("headless", "Play by lines of JSON, with no terminal");
  options.target.client.name = fmt::format("headless{}", getpid());
  CLI::Option* address = add_server_flags(command, options.target);
  add_player_flags(command, options.target, "The player's name (default: headless and a number)");
  add_number<std::int64_t>(command, "--ticks", options.ticks, 1, INT64_MAX,
                           "Leave when this many of the game's ticks have passed");
  command.add_flag("--ascii", options.ascii, "Write frames of text, and no JSON");
  command.add_option("--svg", options.svg, "Write a picture of the last frame, and no JSON")
      ->type_name("FILE");
  add_flag_with(command, "--size", "COLUMNSxROWS", "Of frames and pictures (default 80x24)",
                [&](const std::string& text) { options.size = read_size(text); });
  command.add_flag("--local")
      ->description("Start a local server, as `play` does without an address")
      ->group(local_group)
      ->excludes(address);
  add_local_flags(command, options.target, address);
  add_take_over_flags(command, options.target, address);
  command.callback([&] {
    if (options.target.address.empty() && command.count("--local") + command.count("--from") == 0)
      fail("headless needs a server's address, or --local (see --help)");
    add_local_defaults(command, options.target);
    status = run_headless(options);
  });
}

void add_bots(CLI::App& app, BotsOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("bots", "Load a server with clients, and measure it");
  options.target.client.name = fmt::format("bot{}-", getpid());
  options.target.client.reconnect_timeout = {};
  add_server_flags(command, options.target)->required();
  add_player_flags(command, options.target, "What their names start with");
  add_number(command, "--count", options.count, 1U, BotsOptions::max_count,
             "How many clients (default 10)");
  add_number(command, "--seconds", options.seconds, 0.0, 1e9,
             "How long to play once all have joined, or 0 until stopped (default 10)");
  add_number(command, "--join-rate", options.joins_per_s, 1U, 100000U,
             "Clients to start each second (default 200)");
  CLI::Option* rooms = command.add_option("--rooms", options.rooms, "Deal them out to these rooms")
                           ->type_name("A,B,...")
                           ->delimiter(',')
                           ->allow_extra_args(false);
  command.add_flag("--all-rooms", options.all_rooms, "Deal them out to all of the server's rooms")
      ->excludes(rooms);
  add_number<std::uint64_t>(command, "--seed", options.seed, 0, UINT64_MAX,
                            "What their moves follow from");
  command.add_flag("--json", options.json, "Print the result as JSON");
  command.callback([&] { status = run_bots(options); });
}

void add_rooms(CLI::App& app, RoomsOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("rooms", "List a server's rooms");
  add_server_flags(command, options.target)->required();
  command.add_flag("--json", options.json, "Print the list as JSON");
  command.callback([&] { status = run_rooms(options); });
}

}  // namespace

int dispatch(int argument_count, const char* const* arguments) {
  CLI::App app("Plays and watches Sametick games.", "sametick");
  app.set_version_flag("--version", version_line("sametick"));
  app.require_subcommand(0, 1);
  int status = 2;
  PlayOptions play;
  add_play(app, play, status);
  PlayOptions watch;
  add_watch(app, watch, status);
  HeadlessOptions headless;
  add_headless(app, headless, status);
  BotsOptions bots;
  add_bots(app, bots, status);
  RoomsOptions rooms;
  add_rooms(app, rooms, status);
  add_manual_command(app, status);
  try {
    app.parse(argument_count, arguments);
    if (app.get_subcommands().empty()) fmt::print(stderr, "{}", app.help());
    return status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{} (see --help)", error.what()));
  }
}

}  // namespace sametick::cli
