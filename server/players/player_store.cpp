#include "server/players/player_store.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <csignal>

#include "base/text/message.hpp"
#include "server/players/leaderboards.hpp"

namespace sametick::players {
namespace {

using namespace std::chrono_literals;

/// How often it looks for changes that no recording announces, and for other servers' wishes.
constexpr auto poll_interval = 200ms;
constexpr auto reconnect_interval = 1s;
/// It covers the longest that another server may take to notice that the store is back.
constexpr auto outage_grace = 10s;
/// An operator's request can outwait the lease of a server that has died.
constexpr auto operator_patience = PlayerTables::lease_time + 10s;
constexpr auto board_interval = 2s;
/// Nothing says when another server has changed a board.
constexpr auto shared_board_interval = 10s;
/// However long the boards are, they take at most one part in this many of the store's time.
constexpr int board_time_parts = 20;
constexpr std::string_view operator_prefix = "operator-";

}  // namespace

PlayerStore::PlayerStore(StoreSettings settings, std::vector<saves::UnsavedMatch> earlier, Log log)
    : settings_(std::move(settings)),
      log_(std::move(log)),
      earlier_(std::move_iterator(earlier.begin()), std::move_iterator(earlier.end())) {
  if (settings_.has_thread) thread_ = std::thread([this] { run(); });
}

void PlayerStore::stop() {
  if (!thread_.joinable()) return;
  stopping_ = true;
  signal_->wake();
  thread_.join();
  take_arrivals();
  fail_tasks("the server is stopping");
  for (const MatchSaver& match : matches_) {
    if (match.link().waiting_changes() == 0) continue;
    match.facts().log(
        LogLevel::error,
        join_text(match.link().waiting_changes(),
                  " changes to saved players are not in the store; ",
                  match.facts().recording
                      ? "the next server on this data folder takes them from the recording"
                      : "they are lost, since the match is not recorded"));
  }
}

// ---- What other threads call

std::string PlayerStore::new_match_id() {
  const std::lock_guard lock(mutex_);
  std::string id;
  for (int word = 0; word < 4; ++word) id += fmt::format("{:08x}", randomness_());
  return id;
}

std::shared_ptr<saves::StoreLink> PlayerStore::open(MatchFacts facts) {
  auto link = std::make_shared<saves::StoreLink>(signal_, facts.tick);
  const std::lock_guard lock(mutex_);
  new_matches_.emplace_back(std::move(facts), link);
  return link;
}

void PlayerStore::mark_started() {
  started_ = true;
  signal_->wake();
}

std::future<PlayerStore::Answer> PlayerStore::ask(
    std::function<std::optional<Answer>(const Pass&)> attempt) {
  OperatorTask task{std::move(attempt), settings_.clock() + operator_patience};
  std::future<Answer> answer = task.answer.get_future();
  const std::lock_guard lock(mutex_);
  if (stopping_) {
    task.answer.set_value({.failure = "the server is stopping"});
  } else {
    new_tasks_.push_back(std::move(task));
    signal_->wake();
  }
  return answer;
}

std::future<PlayerStore::Answer> PlayerStore::find_by_id(const std::string& player) {
  return ask([player](const Pass& pass) { return Answer{pass.tables.find_by_id(player)}; });
}

std::future<PlayerStore::Answer> PlayerStore::find_by_name(const std::string& name) {
  return ask([name](const Pass& pass) { return Answer{pass.tables.find_by_name(name)}; });
}

std::future<PlayerStore::Answer> PlayerStore::edit(const std::string& game,
                                                   const std::string& player,
                                                   std::function<void(PlayerTables&)> change) {
  const std::string asker = join_text(operator_prefix, new_match_id());
  return ask([=, this, change = std::move(change)](const Pass& pass) -> std::optional<Answer> {
    pass.tables.database().begin();
    // An operator asks again and again, and so gives way to no join.
    const bool is_taken = pass.take_lease(game, player, asker, false) == Pass::Outcome::taken;
    if (is_taken) change(pass.tables);
    pass.tables.database().commit();
    boards_are_stale_ |= is_taken;
    return is_taken ? std::optional(Answer{}) : std::nullopt;
  });
}

std::future<PlayerStore::Answer> PlayerStore::replace(const StoredPlayer& player) {
  // Data that cannot be read is the caller's mistake, and must not pass for a failure of the store.
  fields_of(player.states);
  return edit(player.game, player.player,
              [player](PlayerTables& tables) { tables.replace(player); });
}

std::future<PlayerStore::Answer> PlayerStore::remove(const std::string& game,
                                                     const std::string& player) {
  return edit(game, player, [=](PlayerTables& tables) { tables.remove(game, player); });
}

StoreMetrics PlayerStore::metrics() {
  const std::lock_guard lock(mutex_);
  StoreMetrics metrics = metrics_;
  metrics.reachable = signal_->reachable;
  for (const std::list<MatchSaver>* list : {&matches_, &new_matches_}) {
    for (const MatchSaver& match : *list) metrics.waiting_changes += match.link().waiting_changes();
  }
  return metrics;
}

// ---- Its own work

void PlayerStore::run() {
  // Past a limit on file size, a write must fail and not end the process.
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  while (!stopping_) signal_->wait_until(work());

  // Each pass takes a bounded share of a long queue.
  retry_at_ = Time::min();
  for (std::size_t waiting = SIZE_MAX; work(), signal_->reachable;) {
    const std::size_t left = metrics().waiting_changes;
    if (std::exchange(waiting, left) == left) break;
  }
}

/// Returns whether there is anything to do.
bool PlayerStore::take_arrivals() {
  const std::lock_guard lock(mutex_);
  matches_.splice(matches_.end(), new_matches_);
  tasks_.splice(tasks_.end(), new_tasks_);
  return !matches_.empty() || !tasks_.empty() || !earlier_.empty() || !signal_->reachable;
}

Time PlayerStore::work() {
  if (!take_arrivals()) return Time::max();
  const Time now = settings_.clock();
  if (now < retry_at_ && tasks_.empty()) return retry_at_;
  // A connection may have broken while it was idle, so one that has worked gets a second try.
  for (bool may_retry = tables_.has_value();; may_retry = false) {
    try {
      pass(now);
      break;
    } catch (const std::exception& error) {
      tables_.reset();
      if (may_retry) continue;
      note_failure(settings_.clock(), error.what());
      return retry_at_;
    }
  }
  if (!signal_->reachable.exchange(true))
    log_(LogLevel::info, "the store of saved players works again");
  if (!tasks_.empty() || std::ranges::any_of(matches_, &MatchSaver::is_busy))
    return now + poll_interval;
  return boards_are_stale_ ? boards_due_at_ : Time::max();
}

void PlayerStore::pass(Time now) {
  if (!tables_) {
    tables_.emplace(settings_.connect());
    if (!signal_->reachable) spares_leases_until_ = now + outage_grace;
  }
  for (; !earlier_.empty(); earlier_.pop_front()) finish_earlier_match(earlier_.front());

  Pass pass{*tables_, now, settings_.is_shared, false,
            [this, now](const std::string& match) { return holder_of(match, now); }};
  for (MatchSaver& match : matches_) match.serve(pass);
  count();
  // A room opens its next match before it ends the last, so no such match is missed here.
  const bool started = started_;
  take_arrivals();
  pass.expects_resumes = !started || std::ranges::any_of(matches_, &MatchSaver::is_resuming);
  for (MatchSaver& match : matches_) match.acquire(pass);
  serve_operators(pass);
  pass_on_wishes();
  refresh_leaderboards(now);
}

Holder PlayerStore::holder_of(const std::string& match, Time now) {
  if (match.empty()) return Holder::nobody;
  for (const MatchSaver& own : matches_) {
    if (own.facts().key.id == match)
      return own.link().has_ended() ? Holder::ending : Holder::playing;
  }
  // In a store that is not shared, any other match is of a server that is gone.
  const bool is_gone =
      !settings_.is_shared || (now >= spares_leases_until_ && tables_->has_expired(match));
  return is_gone ? Holder::nobody : Holder::playing;
}

void PlayerStore::finish_earlier_match(const saves::UnsavedMatch& match) {
  const std::optional<Tick> saved = tables_->last_tick_with_leases(match.key.id);
  const saves::UnsavedMatch::Replayed replayed =
      saved ? match.replay(*saved) : saves::UnsavedMatch::Replayed{};
  std::size_t refused = 0;
  tables_->database().begin();
  if (saved) {
    refused =
        tables_->commit_ticks(match.key, *saved, replayed.last_tick, replayed.saves).refused_ticks;
  }
  tables_->end_match(match.key.id, ending_mark(match.key, replayed.last_tick));
  tables_->database().commit();
  match.forget();

  const std::string subject = "the saved players of the match " + match.key.lineage;
  if (!replayed.saves.empty()) {
    log_(refused == 0 ? LogLevel::info : LogLevel::warning,
         join_text(subject, " are brought from tick ", saved->count, " to ",
                   replayed.last_tick.count, " by its recording",
                   refused == 0 ? "" : join_text(", and ", refused, " ticks are void")));
  }
  if (!replayed.problem.empty()) {
    log_(LogLevel::error, join_text(subject, " stay as they were at tick ",
                                    replayed.last_tick.count, ": ", replayed.problem));
  }
}

void PlayerStore::count() {
  const std::lock_guard lock(mutex_);
  for (MatchSaver& match : matches_) {
    const MatchSaver::Counts counts = match.take_counts();
    metrics_.saved_ticks += counts.saved_ticks;
    metrics_.refused_ticks += counts.refused_ticks;
    boards_are_stale_ |= counts.saved_ticks != 0 || counts.has_resumed;
  }
  matches_.remove_if([](const MatchSaver& match) { return match.is_finished(); });
}

void PlayerStore::serve_operators(const Pass& pass) {
  for (auto task = tasks_.begin(); task != tasks_.end();) {
    std::optional<Answer> answer = task->attempt(pass);
    if (!answer && pass.now >= task->give_up_at)
      answer = {.failure = "the room that has the player did not let go in time"};
    if (answer) task->answer.set_value(std::move(*answer));
    task = answer ? tasks_.erase(task) : std::next(task);
  }
}

void PlayerStore::pass_on_wishes() {
  if (std::ranges::none_of(matches_, &MatchSaver::is_busy)) return;
  for (const auto& [holder, player, wanted_by] : tables_->wanted_leases()) {
    for (MatchSaver& match : matches_) {
      if (match.facts().key.id != holder) continue;
      match.evict({player, wanted_by.starts_with(operator_prefix)
                               ? "the host has changed your saved data"
                               : "you have joined another room"});
    }
  }
}

void PlayerStore::refresh_leaderboards(Time now) {
  const bool may_have_changed_elsewhere = settings_.is_shared && now >= shared_boards_due_at_ &&
                                          std::ranges::any_of(matches_, &MatchSaver::is_busy);
  if (stopping_ || now < boards_due_at_ || !(boards_are_stale_ || may_have_changed_elsewhere))
    return;

  // Rooms that show the same board share one pass over it.
  struct Audience {
    const Leaderboard* board = nullptr;
    std::set<std::string, std::less<>> players;
    std::vector<std::pair<MatchSaver*, Name>> rooms;
  };
  std::map<std::tuple<std::string, Name, bool, std::uint32_t>, Audience> audiences;
  for (MatchSaver& match : matches_) {
    if (!match.wants_pages()) continue;
    for (const Leaderboard& board : match.facts().boards) {
      Audience& audience =
          audiences[{match.facts().key.game, board.state, board.lowest_first, board.size}];
      audience.board = &board;
      for (std::string& player : match.viewers()) audience.players.insert(std::move(player));
      audience.rooms.emplace_back(&match, board.name);
    }
  }
  const Time start = settings_.clock();
  for (const auto& [key, audience] : audiences) {
    try {
      const auto pages = read_pages(*tables_, std::get<0>(key), *audience.board, audience.players);
      for (const auto& [match, name] : audience.rooms) match->show(name, pages);
    } catch (const Error& error) {
      log_(LogLevel::error, join_text("a leaderboard is out of date: ", error.what()));
    }
  }
  boards_are_stale_ = false;
  if (audiences.empty()) return;
  boards_due_at_ = now + std::max<Time::duration>(board_interval,
                                                  board_time_parts * (settings_.clock() - start));
  shared_boards_due_at_ = now + shared_board_interval;
}

void PlayerStore::fail_tasks(const std::string& failure) {
  for (OperatorTask& task : std::exchange(tasks_, {})) task.answer.set_value({.failure = failure});
}

void PlayerStore::note_failure(Time now, const std::string& cause) {
  retry_at_ = now + reconnect_interval;
  if (signal_->reachable.exchange(false)) {
    log_(LogLevel::error,
         "THE STORE OF SAVED PLAYERS FAILS, so nobody new can join, and saves wait: " + cause);
  }
  fail_tasks("the store of saved players fails: " + cause);
  const std::lock_guard lock(mutex_);
  ++metrics_.failures;
}

}  // namespace sametick::players
