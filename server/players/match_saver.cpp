#include "server/players/match_saver.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "server/players/resumed_player.hpp"

namespace sametick::players {
namespace {

/// A match with nothing to save still says this often how far it has got. That renews its leases,
/// with time for several failures, and bounds what a recovery must play again.
constexpr auto renewal_interval = PlayerTables::lease_time / 5;
/// One transaction takes whole ticks up to about this many changes, so that it holds up no other
/// room for long.
constexpr std::size_t most_changes_at_once = 20'000;
constexpr const char* lease_is_gone = "your saved data is in use in another room";

}  // namespace

Pass::Outcome Pass::take_lease(const std::string& game, const std::string& player,
                               const std::string& asker, bool has_asked) const {
  const PlayerTables::Lease lease = tables.lock_lease(game, player);
  if (lease.holder == asker) return Outcome::taken;
  if (has_asked && lease.wanted_by != asker) return Outcome::superseded;
  // A seat that is about to be resumed must leave its match in good order first.
  const bool is_free =
      holder(lease.holder) == Holder::nobody && (lease.ended_at.empty() || !expects_resumes);
  tables.want(game, player, is_free ? "" : asker);
  return is_free ? Outcome::taken : Outcome::waits;
}

std::string ending_mark(const saves::MatchKey& match, Tick tick) {
  return join_text(match.lineage, "/", tick.count);
}

// ---- Ticks

void MatchSaver::serve(const Pass& pass) {
  saves::StoreLink::Taken taken = link_->take_requests();
  std::ranges::move(taken.requests, std::back_inserter(requests_));
  // Nothing is leased before the recording has begun, so a recovery finds every lease of a match.
  const std::optional<Tick> synced = facts_.recording ? facts_.recording->synced() : taken.reached;
  if (!synced) return;
  synced_ = *synced;

  const auto handle_any = [&]<typename Request>(const Request& request) {
    if constexpr (std::is_same_v<Request, saves::TickSaves>) {
      return false;
    } else {
      return handle(pass, request);
    }
  };
  commit(pass, taken.reached);
  while (!requests_.empty() && std::visit(handle_any, requests_.front())) {
    requests_.pop_front();
    if (is_finished_) return;
    commit(pass, taken.reached);
  }
}

void MatchSaver::commit(const Pass& pass, Tick reached) {
  std::vector<saves::TickSaves> ticks;
  std::size_t changes = 0;
  // The match's tick may not pass one whose saves stay behind.
  Tick to = std::min(synced_, reached);
  for (bool is_at_front = true; const saves::Request& request : requests_) {
    const auto* tick = std::get_if<saves::TickSaves>(&request);
    is_at_front &= tick != nullptr;
    if (tick == nullptr) continue;
    if (!is_at_front || tick->tick > synced_ || changes >= most_changes_at_once) {
      to = std::min(to, tick->tick + -1);
      break;
    }
    ticks.push_back(*tick);
    changes += tick->changes.size();
  }
  const bool is_due = !committed_at_ || pass.now - *committed_at_ >= renewal_interval;
  const bool renews = pass.is_shared && !leases_.empty();
  if (ticks.empty() && !(is_due && (to > committed_ || renews))) return;

  pass.tables.database().begin();
  const PlayerTables::Committed result =
      pass.tables.commit_ticks(facts_.key, committed_, to, ticks);
  pass.tables.database().commit();

  requests_.erase(requests_.begin(), requests_.begin() + static_cast<std::ptrdiff_t>(ticks.size()));
  link_->settle(changes);
  committed_ = std::max(committed_, to);
  committed_at_ = pass.now;
  if (facts_.recording) facts_.recording->note_saved(committed_);
  follow(ticks, result);
}

/// Tells the room where the store has parted from what the room believes.
void MatchSaver::follow(std::span<const saves::TickSaves> ticks,
                        const PlayerTables::Committed& result) {
  for (const saves::TickSaves& tick : ticks) {
    for (const std::string& player : tick.loaded) {
      if (leases_.contains(player)) leases_[player].loaded = true;
    }
    for (const std::string& player : tick.left) forget(player);
  }
  bool is_voided = false;
  for (auto& [player, lease] : leases_) {
    const auto stored = result.leases.find(player);
    if (stored == result.leases.end()) {
      evict({player, lease_is_gone, true});
    } else if (lease.loaded && !stored->second) {
      is_voided = true;
      lease.loaded = false;
    }
  }
  if (is_voided) link_->reply(saves::Voided{});
  counts_.saved_ticks += ticks.size() - result.refused_ticks;
  counts_.refused_ticks += result.refused_ticks;
  if (result.refused_ticks == 0) return;
  facts_.log(LogLevel::warning,
             join_text("the saves of ", result.refused_ticks, " ticks up to ", committed_.count,
                       " are void, since a player's lease had gone to another room"));
}

// ---- Leases

void MatchSaver::acquire(const Pass& pass) {
  if (waiting_.empty() || link_->has_ended()) return;
  std::map<std::string, std::pair<Pass::Outcome, StoredStates>> outcomes;
  pass.tables.database().begin();
  // The leases must not be born expired.
  pass.tables.commit_ticks(facts_.key, committed_, committed_, {});
  for (const auto& [player, waiting] : waiting_) {
    auto& [outcome, states] = outcomes[player];
    outcome = pass.take_lease(facts_.key.game, player, facts_.key.id, waiting.has_asked);
    if (outcome != Pass::Outcome::taken) continue;
    pass.tables.grant(facts_.key, player, waiting.request.name, false);
    states = pass.tables.states_of(facts_.key.game, player);
  }
  pass.tables.database().commit();

  for (const auto& [player, found] : outcomes) {
    waiting_.at(player).has_asked = true;
    if (found.first == Pass::Outcome::waits) continue;
    const std::uint64_t request = waiting_.extract(player).mapped().request.request;
    if (found.first == Pass::Outcome::superseded) {
      link_->reply(saves::Denied{request, player, "you have joined another room since"});
      continue;
    }
    leases_[player] = {};
    try {
      link_->reply(saves::Granted{request, player, fields_of(found.second)});
    } catch (const Error& error) {
      link_->reply(saves::Denied{request, player, error.what()});
    }
  }
}

void MatchSaver::evict(saves::Evict evict) {
  const auto lease = leases_.find(evict.player);
  if (lease != leases_.end() && !std::exchange(lease->second.is_evicted, true))
    link_->reply(std::move(evict));
}

void MatchSaver::forget(const std::string& player) {
  leases_.erase(player);
  pages_.erase(player);
}

bool MatchSaver::handle(const Pass& /*pass*/, const saves::Acquire& acquire) {
  waiting_[acquire.player] = {acquire};
  return true;
}

bool MatchSaver::handle(const Pass& pass, const saves::Release& release) {
  pass.tables.release(facts_.key, release.player);
  waiting_.erase(release.player);
  forget(release.player);
  return true;
}

bool MatchSaver::handle(const Pass& pass, const saves::Resume& resume) {
  const saves::MatchKey& key = facts_.key;
  std::map<std::string, StoredStates> to_load;
  std::map<std::string, HeldLease> leases;
  std::vector<std::string> lost;
  pass.tables.database().begin();
  for (const saves::SeatedPlayer& seat : resume.players) {
    // An old match must not bring back a player whom the host has deleted.
    if (!resume.starts_saving && !pass.tables.has(key.game, seat.player)) {
      lost.push_back(seat.player);
      continue;
    }
    const PlayerTables::Lease lease = pass.tables.lock_lease(key.game, seat.player);
    const bool is_ours = lease.holder == key.id;
    const Holder holder = is_ours ? Holder::nobody : pass.holder(lease.holder);
    if (holder == Holder::ending) {
      pass.tables.database().run("ROLLBACK");
      return false;
    }
    if (holder == Holder::playing) {
      lost.push_back(seat.player);
      continue;
    }
    const StoredStates stored = pass.tables.states_of(key.game, seat.player);
    const bool is_current = (is_ours && lease.loaded) ||
                            lease.ended_at == ending_mark(key, facts_.tick) ||
                            (resume.starts_saving && stored.empty());
    const Reconciled plan = reconcile(seat, stored, is_current, resume.has_migration);
    pass.tables.write(key.game, seat.player, plan.to_store);
    pass.tables.grant(key, seat.player, seat.name, !plan.needs_load);
    leases[seat.player] = {.loaded = !plan.needs_load};
    if (plan.needs_load) to_load[seat.player] = pass.tables.states_of(key.game, seat.player);
  }
  pass.tables.commit_ticks(key, facts_.tick, facts_.tick, {});
  pass.tables.database().commit();

  leases_ = std::move(leases);
  has_resumed_ = counts_.has_resumed = true;
  for (const std::string& player : lost) link_->reply(saves::Evict{player, lease_is_gone, true});
  // A match with nobody in it has not waited for an answer.
  if (!resume.players.empty()) send_reloaded(facts_.tick, to_load);
  return true;
}

bool MatchSaver::handle(const Pass& pass, const saves::Reload& reload) {
  std::map<std::string, StoredStates> to_load;
  for (const auto& [player, lease] : leases_) {
    if (!lease.loaded) to_load[player] = pass.tables.states_of(facts_.key.game, player);
  }
  send_reloaded(reload.tick, to_load);
  return true;
}

void MatchSaver::send_reloaded(Tick tick, const std::map<std::string, StoredStates>& players) {
  saves::Reloaded reloaded{tick};
  for (const auto& [player, states] : players) {
    try {
      reloaded.players.emplace_back(player, fields_of(states));
    } catch (const Error& error) {
      evict({player, error.what()});
    }
  }
  link_->reply(std::move(reloaded));
}

bool MatchSaver::handle(const Pass& pass, const saves::End& end) {
  if (end.tick > synced_) return false;
  pass.tables.database().begin();
  pass.tables.end_match(facts_.key.id, ending_mark(facts_.key, end.tick));
  pass.tables.database().commit();
  if (facts_.recording) facts_.recording->note_ended();
  is_finished_ = true;
  return true;
}

// ---- Leaderboards

std::vector<std::string> MatchSaver::viewers() const {
  std::vector<std::string> players;
  for (const auto& [player, lease] : leases_) {
    if (lease.loaded) players.push_back(player);
  }
  return players;
}

void MatchSaver::show(const Name& board, const std::map<std::string, std::vector<Rank>>& pages) {
  std::vector<std::string> players = viewers();
  players.emplace_back();
  const std::vector<Rank> no_ranks;
  for (const std::string& player : players) {
    const auto found = pages.find(player);
    const std::vector<Rank>& ranks = found != pages.end() ? found->second : no_ranks;
    // A seat that was resumed has some page already, so the first is always sent.
    const auto [sent, is_first] = pages_[player].try_emplace(board);
    if (!is_first && sent->second == ranks) continue;
    sent->second = ranks;
    link_->reply(saves::Page{board, player, ranks});
  }
}

}  // namespace sametick::players
