#include "server/scheduler/reloader.hpp"

#include "sim/content/game_folder.hpp"

namespace sametick::server {

Reloader::Reloader(GameChoice game, MatchHost host, Log log)
    : game_(std::move(game)),
      host_(std::move(host)),
      log_(std::move(log)),
      loaded_(fingerprint()),
      last_seen_(loaded_) {}

std::uint64_t Reloader::fingerprint() const {
  // The map may be a file outside the game's folder.
  std::error_code missing;
  const auto saved_at = std::filesystem::last_write_time(game_.map, missing);
  return GameFolder::fingerprint(game_.folder) +
         static_cast<std::uint64_t>(saved_at.time_since_epoch().count());
}

Match Reloader::load() const {
  const OpenedGame opened = open_game(game_);
  MatchHost host = host_;
  host.maps = opened.maps;

  // The trial has a match of its own, so that the real one starts at its first tick.
  MatchHost quiet = host;
  quiet.print = [](const std::string& /*line*/) {};
  Match trial(opened.setup, quiet);
  if (MapFindings findings = trial.check_maps(); !findings.problems.empty())
    throw GameError(std::move(findings.problems));
  std::vector<Command> commands{Join{PlayerNumber{0}, "trial"}};
  if (game_.max_players > 1) commands.emplace_back(bot_join(PlayerNumber{1}));
  constexpr int trial_ticks = 3;
  for (int tick = 0; tick < trial_ticks; ++tick, commands.clear()) {
    const Report& report = trial.step(commands);
    if (!report.faults.empty()) throw Error(describe(report.faults[0], trial.world()));
  }
  return {opened.setup, std::move(host)};
}

std::optional<Match> Reloader::poll() {
  const std::uint64_t now = fingerprint();
  const bool settled = now == last_seen_;
  last_seen_ = now;
  if (!settled || now == loaded_) return std::nullopt;
  loaded_ = now;
  try {
    return load();
  } catch (const GameError& error) {
    for (const std::string& problem : error.problems()) log_(LogLevel::error, problem);
  } catch (const std::runtime_error& error) {
    log_(LogLevel::error, error.what());
  }
  log_(LogLevel::warning, "the edited game does not work, so the old one goes on");
  return std::nullopt;
}

}  // namespace sametick::server
