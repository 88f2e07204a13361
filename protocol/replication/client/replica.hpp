#pragma once

#include <deque>
#include <memory>

#include "protocol/messages/viewpoint.hpp"
#include "protocol/replication/client/entity_table.hpp"

namespace sametick::replication {

/// What has come and has not been taken. Past its limit it drops the oldest.
template <typename Item>
class Inbox {
 public:
  explicit Inbox(std::size_t limit) : limit_(limit) {}

  void push(Item item) {
    items_.push_back(std::move(item));
    if (items_.size() > limit_) items_.pop_front();
  }
  std::vector<Item> take() {
    std::vector<Item> taken(std::move_iterator(items_.begin()), std::move_iterator(items_.end()));
    items_.clear();
    return taken;
  }

 private:
  std::size_t limit_;
  std::deque<Item> items_;
};

/// The reading end: all that a server has shown one client. It has no clock, and predicts nothing.
class Replica {
 public:
  explicit Replica(std::size_t max_inbox_items);

  /// Stops taking snapshots until the next connection has begun an epoch.
  void disconnect();

  // Both take bytes that are aligned to 8, and throw Error for what no server may send.
  void handle_message(net::ByteView bytes);
  /// Gives the snapshot's head if it is the newest so far. An older one still adds what it knows.
  std::optional<SnapshotHead> handle_snapshot(net::ByteView bytes, net::Sequence sequence);

  /// How many epochs have begun, over all connections.
  std::uint64_t epochs() const { return epochs_; }
  /// The server's number for the epoch, once all of its map has come.
  std::optional<std::uint16_t> loaded_epoch() const;
  double map_progress() const;

  const Welcome& welcome() const { return welcome_; }
  const shown::Game& game() const { return *game_; }
  const TileMap& map() const { return map_; }
  const shown::Timeline& timeline() const { return timeline_; }
  const shown::Inspection& inspection() const { return inspection_; }
  const EntityTable& entities() const { return entities_; }
  /// The head of the newest snapshot.
  const SnapshotHead& head() const { return head_; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  const std::vector<shown::Player>& players() const { return players_; }
  const shown::Player* player(PlayerNumber number) const;
  const std::vector<shown::HudItem>& hud() const { return hud_; }
  const std::vector<shown::Menu>& menus() const { return menus_; }
  const std::optional<std::vector<shown::Room>>& rooms() const { return rooms_; }

  Inbox<shown::Event> events;
  Inbox<shown::ChatLine> chat;
  Inbox<shown::TileChange> tile_changes;

 private:
  void apply(std::monostate /*unknown*/) {}
  void apply(Welcome welcome) { welcome_ = std::move(welcome); }
  void apply(shown::Game game);
  void apply(const Epoch& epoch);
  void apply(const MapRows& rows);
  void apply(const TileChanges& tiles);
  void apply(RosterChange roster);
  void apply(HudChange change);
  void apply(Menus menus) { menus_ = std::move(menus.menus); }
  void apply(PrivateScores scores);
  void apply(Events all);
  void apply(shown::ChatLine line) { chat.push(std::move(line)); }
  void apply(LargeState large) { entities_.apply(std::move(large)); }
  void apply(const StatePatch& change) { entities_.apply(change); }
  void apply(const shown::Timeline& timeline) { timeline_ = timeline; }
  void apply(shown::Inspection inspection) { inspection_ = std::move(inspection); }
  void apply(Rooms all) { rooms_ = std::move(all.rooms); }
  std::size_t map_area() const;
  void fill_private_scores(bool with_values);

  Welcome welcome_;
  /// The game lies on the heap, since the entity table and views point into it.
  std::unique_ptr<const shown::Game> game_;
  /// It takes effect with the next epoch, so that the game always fits the map and the view.
  std::unique_ptr<const shown::Game> next_game_;
  std::uint64_t epochs_ = 0;
  std::optional<Epoch> epoch_;
  /// The map so far, until it is whole.
  std::vector<TileIndex> arriving_;
  bool loaded_ = false;
  TileMap map_;
  shown::Timeline timeline_;
  shown::Inspection inspection_;
  EntityTable entities_;
  SnapshotHead head_;
  std::optional<net::Sequence> head_sequence_;
  Viewpoint viewpoint_;
  net::Sequence viewpoint_sequence_ = 0;
  std::vector<shown::Player> players_;
  PrivateScores private_scores_;
  std::array<std::unique_ptr<shown::HudItem>, HudItem::max_items> hud_by_index_;
  std::vector<shown::HudItem> hud_;
  std::vector<shown::Menu> menus_;
  std::optional<std::vector<shown::Room>> rooms_;
};

}  // namespace sametick::replication
