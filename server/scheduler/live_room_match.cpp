// The ways in which a live room comes by a match: new, recovered, restored or under edited scripts.

#include <fmt/format.h>

#include <bit>
#include <cassert>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/scheduler/live_room.hpp"
#include "server/scheduler/request_error.hpp"
#include "sim/replay/carry_over.hpp"
#include "sim/replay/changes.hpp"

namespace sametick::server {
namespace {

constexpr net::Duration edit_check_interval = std::chrono::milliseconds(200);

std::filesystem::path absolute_folder(const std::filesystem::path& folder) {
  std::error_code error;
  return std::filesystem::absolute(folder, error).lexically_normal();
}

bool has_entry_script(const std::filesystem::path& folder) {
  std::error_code error;
  return !folder.empty() && exists(folder / entry_script, error);
}

bool loads_with_no_flags(const RoomEnvironment& environment,
                         const std::filesystem::path& folder) try {
  environment.start_match({.folder = folder}, {.functions = environment.configuration.functions});
  return true;
} catch (const Error&) {
  return false;
}

MapSource readable_maps(const GameChoice& game) try {
  return open_game(game).maps;
} catch (const Error&) {
  return {};
}

[[noreturn]] void refuse_for_now(const std::string& reason) {
  throw RequestError(RequestError::Kind::conflict, reason);
}

}  // namespace

GameChoice LiveRoom::choose_game() const {
  GameChoice game = plan_.game;
  if (!plan_.seed_given)
    game.seed = std::bit_cast<std::uint64_t>(net::Randomness::system().bytes<8>());
  return game;
}

void LiveRoom::open() {
  assert(!room_);
  persistence_ = environment_.storage.open_room(plan_.settings.name);
  const bool wants_new_match =
      origin_ == Origin::requested || environment_.configuration.fresh || plan_.watch;
  const bool game_was_chosen = plan_.keys.find("game") != nullptr;
  const std::filesystem::path last_game =
      persistence_ && !wants_new_match ? persistence_->last_game() : "";
  if (!game_was_chosen && !last_game.empty()) plan_.game.folder = last_game;

  const GameChoice game = choose_game();
  if (plan_.watch) reloader_.emplace(game, host_, log_);
  std::optional<Match> installed;
  std::exception_ptr failure;
  MatchHost host = host_;
  try {
    installed = environment_.start_match(game, host_);
  } catch (const Error& error) {
    // A half-finished edit must not keep a match from going on, but a wrong flag is refused.
    if (last_game != absolute_folder(game.folder) || loads_with_no_flags(environment_, game.folder))
      throw;
    log_(LogLevel::error, "the installed game does not load: " + printable(error.what()));
    failure = std::current_exception();
    host.maps = readable_maps(game);
  }
  if (origin_ == Origin::requested) environment_.storage.save_room(plan_);
  std::optional<RecoveredRoom> recovered;
  if (persistence_) {
    recovered = persistence_->recover({.room = plan_.settings.name,
                                       .installed = installed ? &*installed : nullptr,
                                       .host = host,
                                       .game_was_chosen = game_was_chosen,
                                       .seed_was_chosen = plan_.seed_given,
                                       .new_match_was_chosen = wants_new_match,
                                       .crash_note = &crash_note_});
  }
  if (recovered) return resume(std::move(*recovered), installed ? &*installed : nullptr);
  if (failure) std::rethrow_exception(failure);
  begin(std::move(*installed), {.displaces = true, .game = absolute_folder(game.folder)});
}

void LiveRoom::begin(Match match, FileStart start) {
  status_.change_pending = false;
  round_before_change_.reset();
  if (start.displaces && status_.recording_stopped)
    log_(LogLevel::error, "what was played since the recording stopped may be beyond restoring");
  if (persistence_) {
    if (room_) persistence_->finish(*room_);
    persistence_->prepare(std::move(start));
  }
  read_clock();
  if (room_) return room_->replace_match(now_, std::move(match));

  RoomHooks hooks = persistence_ ? persistence_->hooks() : RoomHooks{};
  hooks.on_failure = [this, record_failure = hooks.on_failure](const std::string& reason,
                                                               std::span<const Command> commands) {
    if (record_failure) record_failure(reason, commands);
    status_.failure = printable(reason);
    ++status_.counters.failures;
  };
  if (environment_.store != nullptr)
    hooks.open_store = [this](const Match& begun) { return open_store(begun); };
  log_(LogLevel::info, fmt::format("{} with seed {}, for {} players", plan_.game.folder.string(),
                                   match.setup().seed, match.setup().max_players));
  room_ = std::make_unique<Room>(now_, std::move(match), plan_.settings, environment_.log,
                                 std::move(hooks));
  room_->set_draining(draining_);
  packets_lost_ = 0;
}

std::shared_ptr<saves::StoreLink> LiveRoom::open_store(const Match& match) {
  players::PlayerStore& store = *environment_.store;
  const saves::MatchKey key{store.new_match_id(), match.game_id(),
                            join_text(plan_.settings.name, "/", match.setup().seed)};
  return store.open({key, match.world().tick(), match.world().rules().leaderboards,
                     persistence_ ? persistence_->follow_saves(key, store.signal()) : nullptr,
                     log_});
}

bool LiveRoom::lacks_store() const {
  return environment_.store != nullptr && !environment_.store->signal()->reachable &&
         room_->listing().players != 0;
}

void LiveRoom::resume(RecoveredRoom recovered, const Match* installed) {
  const bool is_restored = room_ != nullptr;
  if (is_restored) {
    persistence_->finish(*room_);
    room_->send_players_away();
  }
  persistence_->note_pace(recovered.pace);
  begin(std::move(recovered.match),
        {std::move(recovered.append), recovered.displaces,
         recovered.is_installed_game || installed == nullptr ? absolute_folder(plan_.game.folder)
                                                             : ""});
  room_->set_paused(recovered.pace.paused);
  room_->set_speed(recovered.pace.speed);
  if (recovered.pace.paused) log_(LogLevel::info, "it is paused, as it was");
  if (!recovered.is_installed_game) return;

  MatchSetup wanted = installed->setup();
  wanted.seed = room_->match().setup().seed;
  const std::vector<std::string> changes = replay::changes(room_->match().setup(), wanted);
  if (changes.empty()) return;
  status_.change_pending = true;
  // An operator may have restored the match to undo that very change.
  if (is_restored) return;
  // No round has the number -1, so a match that had halted does not wait.
  round_before_change_ = recovered.had_halted ? -1 : round_state(room_->match().world()).number;
  if (!recovered.had_halted) {
    log_(LogLevel::warning,
         fmt::format("a change is pending until the round ends: {}", fmt::join(changes, ", ")));
  }
  adopt_if_due();
}

void LiveRoom::adopt_if_due() {
  if (!round_before_change_ || ending_ || room_->failed()) return;
  // A change of map starts the next round with no pause between. With nobody there, or in a room
  // that has halted, no round is worth waiting for.
  const RoundState round = round_state(room_->match().world());
  if (!round.over && round.number == *round_before_change_ && !is_resting() && !room_->halted())
    return;
  if (room_->match().world().rules().saves_players() && lacks_store()) return;
  round_before_change_.reset();
  try {
    status_.change_pending = false;
    adopt_change();
  } catch (const std::runtime_error& error) {
    status_.change_pending = true;
    log_(LogLevel::error, "it stays on its old scripts: " + printable(error.what()));
  }
}

void LiveRoom::watch_for_edits() {
  if (!reloader_ || ending_ || now_ < next_edit_check_at_) return;
  std::optional<Match> edited = reloader_->poll();
  read_clock();
  next_edit_check_at_ = now_ + edit_check_interval;
  if (!edited) return;
  begin(std::move(*edited), {.game = absolute_folder(plan_.game.folder)});
  room_->announce("the game was edited, and starts again");
  log_(LogLevel::info, "the game was edited, and starts again");
}

// ---- What an operator asks for

void LiveRoom::restart() {
  if (ending_) refuse_for_now("the room is closing");
  const GameChoice game = choose_game();
  Match match = environment_.start_match(game, host_);
  if (!persistence_) persistence_ = environment_.storage.open_room(plan_.settings.name);
  begin(std::move(match), {.displaces = true, .game = absolute_folder(game.folder)});
}

bool LiveRoom::adopt_change(bool accepts_losses) {
  const Match& running = room().match();
  GameChoice game = plan_.game;
  game.seed = running.setup().seed;
  Match installed = environment_.start_match(game, host_);
  if (!room_->halted() && replay::changes(running.setup(), installed.setup()).empty()) return false;

  if (installed.world().rules().saves_players() && lacks_store())
    refuse_for_now("the store of saved players fails; the match goes on as it was");
  const std::string insisting =
      join_text("`sametick-server admin adopt ", plan_.settings.name, " --force`");
  if (!accepts_losses && !is_same_game(running, installed))
    refuse_for_now(
        join_text("the installed game has another id, name or title; if it is the same game, run ",
                  insisting));
  std::vector<std::string> losses;
  try {
    losses = replay::carry_over(running.save(), installed, &running.world());
  } catch (const Error& error) {
    refuse_for_now(join_text("the installed game cannot go on with this match, since ",
                             error.what(), "; the match goes on as it was"));
  }
  const std::string lost = fmt::format("{}", fmt::join(losses, "; "));
  if (!losses.empty() && !accepts_losses) {
    refuse_for_now(join_text("the installed game has no place for ", lost,
                             ". Mend that or give it a `game.migrate`, or to lose it run ",
                             insisting));
  }

  if (!installed.setup().map.empty()) set_next_map(installed.world(), installed.setup().map);
  log_(LogLevel::info,
       join_text("adopted the installed game and settings at tick ", running.world().tick().count));
  if (!losses.empty()) log_(LogLevel::warning, "these had no place in it, and are lost: " + lost);
  // The last file with all that is lost or migrated is kept as if another match had displaced it.
  const bool displaces = !losses.empty() || installed.has_migration();
  begin(std::move(installed), {.displaces = displaces, .game = absolute_folder(game.folder)});
  return true;
}

void LiveRoom::restore(const std::string& recording) {
  if (ending_) refuse_for_now("the room is closing");
  if (!persistence_) persistence_ = environment_.storage.open_room(plan_.settings.name);
  if (!persistence_) refuse_for_now("this server keeps no recordings");
  if (room_) persistence_->flush(*room_, false);
  const std::optional<RoomPersistence::Kept> kept = persistence_->find_kept(recording);
  if (!kept) {
    throw RequestError(RequestError::Kind::not_found,
                       recording.empty() ? "the room has no match that was displaced or set aside"
                                         : "the room has no recording " + quote(recording));
  }

  // The room's map and settings were chosen for its own game, and may not fit another.
  GameChoice game = plan_.game;
  if (has_entry_script(kept->game) && kept->game != absolute_folder(game.folder))
    game = {.folder = kept->game,
            .seed = game.seed,
            .max_players = game.max_players,
            .memory_bytes = game.memory_bytes};
  const Match installed = environment_.start_match(game, host_);
  RecoveredRoom restored = persistence_->restore(
      {.room = plan_.settings.name, .installed = &installed, .host = host_}, *kept);
  plan_.game = std::move(game);
  resume(std::move(restored), &installed);
}

}  // namespace sametick::server
