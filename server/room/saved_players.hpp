#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "server/room/room_clients.hpp"
#include "server/room/seats.hpp"
#include "server/saves/store_link.hpp"
#include "sim/script/match/match.hpp"

namespace sametick::server {

/// A room's side of the store, for one match of a game that saves. It fetches the data of those who
/// join, hands over what each tick has changed, and turns out those whose leases are wanted
/// elsewhere. server/saves/messages.hpp has the rules.
class SavedPlayers {
 public:
  static constexpr const char* unreachable_reason =
      "the server cannot reach its store of saved players; try again later";

  /// The seats must have adopted the match. `before` is the match that it replaces, if any. All
  /// but that one must outlive this.
  SavedPlayers(net::Time now, std::shared_ptr<saves::StoreLink> link, const Match& match,
               const Match* before, Seats& seats, RoomClients& clients, const Log& log);
  SavedPlayers(const SavedPlayers&) = delete;
  SavedPlayers& operator=(const SavedPlayers&) = delete;
  /// Ends the match's part in the store.
  ~SavedPlayers() { link_->end(); }

  /// Call it before each frame. `is_stopped` says that no tick is to be expected for long.
  void serve(net::Time now, bool is_stopped);
  /// Whether no tick may run until the store has answered.
  bool holds_ticks() const { return holds_ticks_; }
  /// Adds the joins, loads and pages that are ready. The tick must then run.
  void add_commands(std::vector<Command>& commands);
  /// Call it once that tick has been recorded.
  void follow(net::Time now, std::span<const Command> commands, const Report& report);

  bool is_store_reachable() const { return link_->is_reachable(); }
  /// Whether it holds no lease and wants none, and so needs no frames.
  bool is_idle() const { return seated_.empty() && joining_.empty(); }
  /// Whether, since the last call, somebody has begun to wait for ticks to reach the disk.
  bool take_flush_wish() { return std::exchange(wants_flush_, false); }

 private:
  /// A player whom the world has.
  struct Seated {
    PlayerNumber number{};
    bool has_lease = true;
  };
  /// A player with a seat in the room, whose Join waits for the data.
  struct Joining {
    PlayerNumber number{};
    /// It is 0 until the store has been asked.
    std::uint64_t request = 0;
    net::Time since;
    bool was_told = false;
    std::optional<std::vector<Field>> saved;
  };

  saves::Resume describe_seats(net::Time now, const Match& match, const Match* before);
  void send(saves::Request request);
  void dismiss(net::Time now, PlayerNumber number, const std::string& player,
               const std::string& reason);
  void take(net::Time now, saves::Granted granted);
  void take(net::Time now, const saves::Denied& denied);
  void take(net::Time now, const saves::Evict& evict);
  void take(net::Time now, saves::Voided voided);
  void take(net::Time now, saves::Reloaded reloaded);
  void take(net::Time now, saves::Page page);
  void serve_joins(net::Time now);
  void release_leavers();
  void decide_hold(net::Time now);
  void add_pages(std::vector<Command>& commands);

  std::shared_ptr<saves::StoreLink> link_;
  const World& world_;
  Seats& seats_;
  RoomClients& clients_;
  ThrottledLog log_;

  // These two go by the player's id.
  std::unordered_map<std::string, Seated> seated_;
  std::map<std::string, Joining> joining_;
  std::uint64_t requests_ = 0;
  /// Those whose leases are wanted elsewhere, until they have left.
  std::vector<std::string> evicted_;

  bool is_resuming_ = false;
  bool needs_reload_ = false;
  /// While a Reload is unanswered: until when the room stands still for it.
  std::optional<net::Time> reload_awaited_until_;
  std::vector<std::pair<std::string, std::vector<Field>>> loads_;

  /// The latest page for each player and board, and the order in which they are due.
  std::map<std::pair<std::string, Name>, std::vector<Rank>> pages_;
  std::deque<std::pair<std::string, Name>> page_order_;

  std::optional<saves::SavesOfStep> step_;
  bool holds_ticks_ = false;
  /// When the players are to be told why the room stands still.
  net::Time hold_notice_at_ = net::never;
  bool wants_flush_ = false;
};

}  // namespace sametick::server
