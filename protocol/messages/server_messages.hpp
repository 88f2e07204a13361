#pragma once

#include <variant>

#include <sametick/protocol/view.hpp>

#include "protocol/messages/limits.hpp"
#include "protocol/messages/state_patch.hpp"
#include "protocol/transport/bytes.hpp"

// The server's reliable messages as plain data. protocol/schema/messages.fbs says what each means.

namespace sametick::replication {

struct Welcome {
  std::string room;
  std::optional<PlayerNumber> player;
};

struct Epoch {
  std::uint16_t number = 0;
  Tick tick;
  int width = 1;
  int height = 1;
};

struct MapRows {
  std::vector<TileIndex> cells;
};

struct TileChanges {
  std::vector<shown::TileChange> changes;
};

struct RosterChange {
  bool whole = false;
  std::vector<PlayerNumber> left;
  std::vector<shown::Player> players;
};

struct HudChange {
  struct Item {
    std::uint8_t index = 0;
    /// Unset if it is now hidden.
    std::optional<shown::HudItem> item;
  };
  std::vector<Item> items;
};

struct Menus {
  std::vector<shown::Menu> menus;
};

struct PrivateScores {
  struct Score {
    PlayerNumber player{};
    std::uint16_t column = 0;
    Value value;

    friend bool operator==(const Score&, const Score&) = default;
  };
  std::vector<Score> scores;
};

/// Events that all happened in the same tick.
struct Events {
  std::vector<shown::Event> events;
};

struct LargeState {
  std::uint64_t after = 0;
  Handle handle = 0;
  std::uint8_t state = 0;
  Value value;
};

struct StatePatch {
  std::uint64_t after = 0;
  Handle handle = 0;
  std::uint8_t state = 0;
  Patch patch;
};

struct Rooms {
  std::vector<shown::Room> rooms;
};

/// std::monostate stands for a message of a later release, which is to be passed over.
using ServerMessage =
    std::variant<std::monostate, Welcome, shown::Game, Epoch, MapRows, TileChanges, RosterChange,
                 HudChange, Menus, PrivateScores, Events, shown::ChatLine, LargeState,
                 shown::Timeline, Rooms, shown::Inspection, StatePatch>;

/// Compresses a long message. One that is too long for the transport becomes a notice that says so.
net::SharedBytes encode(const ServerMessage& message);

/// Throws Error. The bytes must be aligned to 8.
ServerMessage read_server_message(net::ByteView bytes);

}  // namespace sametick::replication
