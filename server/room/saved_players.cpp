#include "server/room/saved_players.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::server {
namespace {

/// It is longer than the lease of a server that has died.
constexpr net::Duration load_patience = std::chrono::seconds(30);
/// A wait that is shorter than this is not worth a word to the players.
constexpr net::Duration silent_wait = std::chrono::seconds(1);
/// A reload usually takes one sync and one round trip. Past this, the game goes on without it.
constexpr net::Duration reload_patience = std::chrono::seconds(2);
/// Each page is a recorded command. This bounds what they cost, however many players there are.
constexpr std::size_t most_pages_per_tick = 2;

bool declares_seat_state(const Match& match, const Name& state) {
  const std::vector<StateSpec>& states = match.world().rules().seat.states;
  return std::ranges::find(states, state, &StateSpec::name) != states.end();
}

/// Any change to a player with no lease would void the tick. So that player leaves before others
/// can act, and what the player has chosen since the last tick is dropped.
void leave_first(PlayerNumber number, std::vector<Command>& commands) {
  const auto leave = std::ranges::find(commands, Command(Leave{number}));
  if (leave == commands.end()) return;
  std::rotate(commands.begin(), leave, leave + 1);
  const auto is_own_choice = [&](const Command& command) {
    const auto* choose = std::get_if<Choose>(&command);
    return choose != nullptr && choose->player == number;
  };
  std::erase_if(commands, is_own_choice);
}

}  // namespace

SavedPlayers::SavedPlayers(net::Time now, std::shared_ptr<saves::StoreLink> link,
                           const Match& match, const Match* before, Seats& seats,
                           RoomClients& clients, const Log& log)
    : link_(std::move(link)),
      world_(match.world()),
      seats_(seats),
      clients_(clients),
      log_(log, net::Rate::per_second(10, 100)) {
  saves::Resume resume = describe_seats(now, match, before);
  is_resuming_ = !resume.players.empty();
  link_->send(std::move(resume));
  decide_hold(now);
}

saves::Resume SavedPlayers::describe_seats(net::Time now, const Match& match, const Match* before) {
  for (const EntityId seat : world_.seats()) {
    const Player& player = world_.player(seat);
    if (player.bot || player.identity.empty()) continue;
    const auto [first, is_first] = seated_.try_emplace(player.identity, Seated{player.number});
    if (is_first) continue;
    // The game saved nothing when this id took two seats.
    const Seats::Seat* kept = seats_.at(first->second.number);
    if (kept != nullptr && kept->identity == player.identity) {
      dismiss(now, player.number, player.identity, "this game has one seat for each player's key");
    } else {
      first->second.number = player.number;
    }
  }

  saves::Resume resume{
      .has_migration = match.has_migration(),
      .starts_saving = before != nullptr && !before->world().rules().saves_players()};
  for (const auto& [identity, seated] : seated_) {
    const EntityId seat = world_.seat(seated.number);
    saves::SeatedPlayer& player = resume.players.emplace_back();
    player = {identity, world_.player(seat).name};
    for (const StateSpec& spec : world_.rules().seat.states) {
      if (!spec.saved) continue;
      const Value& value = world_.get(seat, spec.name);
      player.states.push_back({{spec.name, value},
                               value == spec.initial,
                               before == nullptr || !declares_seat_state(*before, spec.name)});
    }
  }
  // All servers lock players' rows in this order.
  std::ranges::sort(resume.players, {}, &saves::SeatedPlayer::player);
  return resume;
}

void SavedPlayers::send(saves::Request request) {
  // It queues behind the saves that wait for the disk.
  wants_flush_ |= link_->waiting_changes() != 0 || !seated_.empty();
  link_->send(std::move(request));
}

void SavedPlayers::dismiss(net::Time now, PlayerNumber number, const std::string& player,
                           const std::string& reason) {
  const Seats::Seat* seat = seats_.at(number);
  if (seat == nullptr || seat->identity != player) return;
  log_.write(now, LogLevel::info, join_text(seat->name, " is turned out: ", printable(reason)),
             {seat->name, player});
  if (RoomClients::Client* client = seat->connection ? clients_.find(*seat->connection) : nullptr)
    client->connection.close({net::CloseCode::kicked, reason});
  seats_.remove(number);
}

// ---- Between ticks

void SavedPlayers::serve(net::Time now, bool is_stopped) {
  for (saves::Reply& reply : link_->take_replies())
    std::visit([&](auto& specific) { take(now, std::move(specific)); }, reply);
  serve_joins(now);
  if (is_stopped) release_leavers();
  if (needs_reload_ && !reload_awaited_until_ && !is_resuming_ && link_->is_reachable()) {
    // Were ticks to run meanwhile, each could void the data that was on its way.
    reload_awaited_until_ = now + reload_patience;
    send(saves::Reload{world_.tick()});
  }
  decide_hold(now);
}

void SavedPlayers::decide_hold(net::Time now) {
  const bool held_before = holds_ticks_;
  holds_ticks_ = is_resuming_ || (reload_awaited_until_ && now < *reload_awaited_until_) ||
                 link_->waiting_changes() >= saves::StoreLink::most_waiting_changes;
  if (holds_ticks_ != held_before) hold_notice_at_ = holds_ticks_ ? now + silent_wait : net::never;
  if (now < hold_notice_at_) return;
  // It is said again for those who have come back since.
  hold_notice_at_ = now + load_patience;
  clients_.announce("the game waits for the server's store of saved players");
  log_.write(now, LogLevel::warning, "stands still until the store of saved players answers");
}

void SavedPlayers::serve_joins(net::Time now) {
  for (const PlayerNumber number : seats_.take_loading()) {
    const Seats::Seat* seat = seats_.at(number);
    if (seat == nullptr || !seat->loading) continue;
    const auto [entry, is_new] = joining_.try_emplace(seat->identity, Joining{number, 0, now});
    const Seats::Seat* other = seats_.at(entry->second.number);
    if (other != seat && other != nullptr && other->identity == seat->identity) {
      dismiss(now, number, std::string(seat->identity),
              "this game has one seat for each player's key");
    } else {
      entry->second.number = number;
    }
  }
  for (auto entry = joining_.begin(); entry != joining_.end();) {
    auto& [player, joining] = *entry;
    if (!joining.saved && !link_->is_reachable()) {
      dismiss(now, joining.number, player, unreachable_reason);
    } else if (!joining.saved && joining.request != 0 && now - joining.since > load_patience) {
      dismiss(now, joining.number, player, "your saved data did not come in time; try again");
    }
    const Seats::Seat* seat = seats_.at(joining.number);
    if (seat == nullptr || seat->identity != player) {
      if (joining.request != 0) send(saves::Release{player});
      entry = joining_.erase(entry);
      continue;
    }
    // One who has just left comes back only to what that leaving has saved.
    if (joining.request == 0 && !seated_.contains(player)) {
      joining.request = ++requests_;
      joining.since = now;
      send(saves::Acquire{joining.request, player, seat->name});
    }
    RoomClients::Client* client = seat->connection ? clients_.find(*seat->connection) : nullptr;
    if (client != nullptr && !joining.saved && now - joining.since > silent_wait &&
        !std::exchange(joining.was_told, true))
      RoomClients::tell(now, *client, "waiting for your saved data");
    ++entry;
  }
}

/// With no tick to have them leave, their leases would keep them out of every other room.
void SavedPlayers::release_leavers() {
  for (const std::string& player : evicted_) {
    const auto found = seated_.find(player);
    if (found != seated_.end() && std::exchange(found->second.has_lease, false))
      send(saves::Release{player});
  }
}

// ---- What the store says

void SavedPlayers::take(net::Time /*now*/, saves::Granted granted) {
  const auto found = joining_.find(granted.player);
  if (found != joining_.end() && found->second.request == granted.request)
    found->second.saved = std::move(granted.saved);
}

void SavedPlayers::take(net::Time now, const saves::Denied& denied) {
  const auto found = joining_.find(denied.player);
  if (found != joining_.end() && found->second.request == denied.request)
    dismiss(now, found->second.number, denied.player, denied.reason);
}

void SavedPlayers::take(net::Time now, const saves::Evict& evict) {
  if (const auto seated = seated_.find(evict.player); seated != seated_.end()) {
    // The seat of that number may by now be that of the same player's next join.
    const Seats::Seat* seat = seats_.at(seated->second.number);
    if (seat != nullptr && !seat->loading)
      dismiss(now, seated->second.number, evict.player, evict.reason);
    evicted_.push_back(evict.player);
    if (evict.is_gone) seated->second.has_lease = false;
  } else if (const auto joining = joining_.find(evict.player);
             joining != joining_.end() && joining->second.saved) {
    dismiss(now, joining->second.number, evict.player, evict.reason);
  }
}

void SavedPlayers::take(net::Time /*now*/, saves::Voided /*voided*/) { needs_reload_ = true; }

void SavedPlayers::take(net::Time /*now*/, saves::Reloaded reloaded) {
  is_resuming_ = false;
  reload_awaited_until_.reset();
  needs_reload_ = reloaded.tick != world_.tick();
  if (!needs_reload_) loads_ = std::move(reloaded.players);
}

void SavedPlayers::take(net::Time /*now*/, saves::Page page) {
  const std::pair key(std::move(page.player), page.board);
  if (!pages_.insert_or_assign(key, std::move(page.ranks)).second) return;
  // The top of a board is for everyone, and so goes first.
  page_order_.insert(key.first.empty() ? page_order_.begin() : page_order_.end(), key);
}

// ---- A tick

void SavedPlayers::add_commands(std::vector<Command>& commands) {
  for (const std::string& player : std::exchange(evicted_, {})) {
    const auto seated = seated_.find(player);
    if (seated != seated_.end() && !seated->second.has_lease)
      leave_first(seated->second.number, commands);
  }
  // Loads come first, so that no command works on data that is void.
  std::vector<Command> first;
  for (auto& [player, saved] : std::exchange(loads_, {})) {
    if (const auto seated = seated_.find(player); seated != seated_.end())
      first.emplace_back(LoadSaved{seated->second.number, std::move(saved)});
  }
  if (first.empty()) add_pages(first);
  commands.insert(commands.begin(), std::move_iterator(first.begin()),
                  std::move_iterator(first.end()));

  // Joins come last, after the leaves that have freed their numbers.
  for (auto entry = joining_.begin(); entry != joining_.end();) {
    auto& [player, joining] = *entry;
    Seats::Seat* seat = seats_.at(joining.number);
    if (!joining.saved || seat == nullptr || seat->identity != player) {
      ++entry;
      continue;
    }
    seat->loading = false;
    commands.emplace_back(Join{.player = joining.number,
                               .name = seat->name,
                               .identity = player,
                               .saved = std::move(*joining.saved)});
    seated_[player] = {joining.number};
    entry = joining_.erase(entry);
  }
  step_.emplace(world_, commands);
}

void SavedPlayers::add_pages(std::vector<Command>& commands) {
  for (; !page_order_.empty() && commands.size() < most_pages_per_tick; page_order_.pop_front()) {
    const auto& [player, board] = page_order_.front();
    std::vector<Rank> ranks = std::move(pages_.extract(page_order_.front()).mapped());
    if (player.empty()) {
      commands.emplace_back(SetRanks{board, std::nullopt, std::move(ranks)});
    } else if (const auto seated = seated_.find(player); seated != seated_.end()) {
      commands.emplace_back(SetRanks{board, seated->second.number, std::move(ranks)});
    }
  }
}

void SavedPlayers::follow(net::Time now, std::span<const Command> commands, const Report& report) {
  saves::TickSaves saves = step_->finish(world_, report);
  for (const std::string& player : saves.left) {
    const auto gone = seated_.extract(player);
    // The store will refuse this tick, and the sooner the others are loaded again the less is void.
    if (gone && !gone.mapped().has_lease &&
        std::ranges::find(saves.changes, player, &SavedChange::identity) != saves.changes.end())
      needs_reload_ = true;
  }
  wants_flush_ |= !saves.left.empty();
  link_->submit(std::move(saves));

  if (report.faults.empty()) return;
  for (const Command& command : commands) {
    const auto* join = std::get_if<Join>(&command);
    const auto* load = std::get_if<LoadSaved>(&command);
    if (join == nullptr && load == nullptr) continue;
    const PlayerNumber number = join != nullptr ? join->player : load->player;
    Seats::Seat* seat = seats_.at(number);
    if (seat == nullptr || seat->loading || world_.seat(number)) continue;
    // A join may fail for other causes, and a tick reports only so many faults.
    if (join != nullptr && !saves::failed_to_load(report, number)) continue;
    // The world has no such seat, and needs no Leave.
    seat->loading = true;
    // The fault may name private states and the server's files, so only the log has it.
    dismiss(
        now, number, std::string(seat->identity),
        "your saved data does not fit the game, and is kept as it is; the server's log says why");
  }
}

}  // namespace sametick::server
