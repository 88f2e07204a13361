#include "protocol/messages/server_messages.hpp"

#include <zstd.h>

#include <cmath>

#include "protocol/messages/game_message.hpp"
#include "protocol/transport/datagram.hpp"

namespace sametick::replication {
namespace {

constexpr std::size_t compress_from_bytes = 512;
/// Maps and rosters are compressed during a tick, so speed counts for more than size.
constexpr int compression_level = 1;

Offset<wire::Welcome> write_body(Builder& builder, const Welcome& welcome) {
  return wire::CreateWelcome(builder, write_text(builder, welcome.room),
                             player_code(welcome.player));
}

Offset<wire::Game> write_body(Builder& builder, const shown::Game& game) {
  return write_game(builder, game);
}

Offset<wire::Epoch> write_body(Builder& builder, const Epoch& epoch) {
  return wire::CreateEpoch(builder, epoch.number, epoch.tick.count,
                           static_cast<std::uint16_t>(epoch.width),
                           static_cast<std::uint16_t>(epoch.height));
}

Epoch read_body(Reader& /*reader*/, const wire::Epoch& table) {
  return {table.number(), Reader::tick(table.tick()), table.width(), table.height()};
}

Offset<wire::MapRows> write_body(Builder& builder, const MapRows& rows) {
  return wire::CreateMapRows(builder, builder.CreateVector(rows.cells));
}

MapRows read_body(Reader& /*reader*/, const wire::MapRows& table) {
  const auto* cells = table.cells();
  if (cells == nullptr) return {};
  return {{cells->data(), cells->data() + cells->size()}};
}

Offset<wire::TileChanges> write_body(Builder& builder, const TileChanges& tiles) {
  std::vector<wire::TileChange> changes;
  changes.reserve(tiles.changes.size());
  for (const auto& [cell, tile] : tiles.changes)
    changes.emplace_back(static_cast<std::uint16_t>(cell.x), static_cast<std::uint16_t>(cell.y),
                         tile);
  return wire::CreateTileChanges(builder, builder.CreateVectorOfStructs(changes));
}

TileChanges read_body(Reader& /*reader*/, const wire::TileChanges& table) {
  TileChanges tiles;
  if (table.changes() == nullptr) return tiles;
  for (const wire::TileChange* change : *table.changes())
    tiles.changes.push_back({{change->x(), change->y()}, change->tile()});
  return tiles;
}

PlayerNumber read_player_number(std::uint16_t number) {
  require(number < max_players, "a player's number is out of range");
  return PlayerNumber{number};
}

Offset<wire::Roster> write_body(Builder& builder, const RosterChange& roster) {
  const auto players = write_each(builder, roster.players, [&](const shown::Player& player) {
    const auto name = write_text(builder, player.name);
    const auto team = write_text(builder, player.team.view());
    return wire::CreatePlayer(builder, static_cast<std::uint16_t>(player.number), player.bot,
                              player.seat.value, name, team, write_values(builder, player.scores));
  });
  const auto left = write_each(
      builder, roster.left, [](PlayerNumber number) { return static_cast<std::uint16_t>(number); });
  return wire::CreateRoster(builder, roster.whole, left, players);
}

RosterChange read_body(Reader& reader, const wire::Roster& table) {
  RosterChange roster{.whole = table.whole()};
  if (table.left() != nullptr) {
    require(table.left()->size() <= max_players, "too many players have left");
    for (const std::uint16_t number : *table.left())
      roster.left.push_back(read_player_number(number));
  }
  roster.players = Reader::each(table.players(), max_players, [&](const wire::Player& player) {
    return shown::Player{
        read_player_number(player.number()), {player.seat()}, reader.text(player.name()),
        reader.name(player.team()),          player.bot(),    reader.values(player.scores())};
  });
  return roster;
}

Offset<wire::Hud> write_body(Builder& builder, const HudChange& hud) {
  return wire::CreateHud(
      builder, write_each(builder, hud.items, [&](const HudChange::Item& change) {
        if (!change.item) return wire::CreateHudItem(builder, change.index, true);
        const shown::HudItem& item = *change.item;
        const auto label = write_text(builder, item.label);
        const auto text = write_text(builder, item.text);
        return wire::CreateHudItem(
            builder, change.index, false, static_cast<wire::HudType>(item.type), item.color, label,
            text, item.value, item.full, write_texts(builder, item.items), item.due.count);
      }));
}

HudChange read_body(Reader& reader, const wire::Hud& table) {
  return {Reader::each(table.items(), HudItem::max_items, [&](const wire::HudItem& item) {
    require(item.index() < HudItem::max_items, "a HUD item's index is out of range");
    require(std::isfinite(item.value()) && std::isfinite(item.full()), "a bar has no number");
    HudChange::Item change{item.index()};
    if (item.hidden() || item.type() > wire::HudType::countdown) return change;
    change.item = {static_cast<HudItem::Type>(item.type()),
                   reader.text(item.label()),
                   item.color() & 0xffffff,
                   reader.text(item.text()),
                   item.value(),
                   item.full(),
                   reader.texts(item.items()),
                   Reader::tick(item.due())};
    return change;
  })};
}

Offset<wire::Menu> write_menu(Builder& builder, const shown::Menu& menu) {
  std::vector<Offset<wire::MenuEntry>> entries;
  std::vector<Offset<wire::DisabledEntry>> disabled;
  for (const shown::MenuEntry& entry : menu.entries) {
    const auto label = write_text(builder, entry.label);
    const auto choice = write_text(builder, entry.choice.view());
    const auto place = static_cast<std::uint16_t>(entries.size() + disabled.size());
    if (entry.disabled) {
      disabled.push_back(wire::CreateDisabledEntry(builder, place, label));
    } else {
      entries.push_back(
          wire::CreateMenuEntry(builder, label, choice, write_values(builder, entry.arguments)));
    }
  }
  const auto as_it_is = [](const auto& offset) { return offset; };
  const auto name = write_text(builder, menu.name.view());
  const auto title = write_text(builder, menu.title);
  const auto key = write_text(builder, menu.key);
  const auto enabled_list = write_each(builder, entries, as_it_is);
  const auto disabled_list = write_each(builder, disabled, as_it_is);
  const auto text = write_texts(builder, menu.text);
  return wire::CreateMenu(builder, name, title, key, enabled_list, disabled_list, text,
                          static_cast<wire::MenuPosition>(menu.position), menu.stays_open,
                          write_text(builder, menu.on_close.view()));
}

Offset<wire::Menus> write_body(Builder& builder, const Menus& menus) {
  return wire::CreateMenus(builder, write_each(builder, menus.menus, [&](const shown::Menu& menu) {
                             return write_menu(builder, menu);
                           }));
}

shown::Menu read_menu(Reader& reader, const wire::Menu& table) {
  shown::Menu menu{.name = reader.name(table.name()),
                   .title = reader.text(table.title()),
                   .key = reader.text(table.key()),
                   .text = reader.texts(table.text()),
                   .position = static_cast<Menu::Position>(table.position()),
                   .stays_open = table.stays_open(),
                   .on_close = reader.name(table.on_close())};
  const auto disabled = Reader::each(table.disabled(), any_length,
                                     [](const wire::DisabledEntry& entry) { return &entry; });
  auto next = disabled.begin();
  const auto add_disabled = [&](bool all) {
    for (; next != disabled.end() && (all || (*next)->place() <= menu.entries.size()); ++next)
      menu.entries.push_back({.label = reader.text((*next)->label()), .disabled = true});
  };
  for (const wire::MenuEntry* entry :
       Reader::each(table.entries(), any_length, [](const wire::MenuEntry& one) { return &one; })) {
    add_disabled(false);
    menu.entries.push_back({reader.text(entry->label()), reader.name(entry->choice()),
                            reader.values(entry->arguments())});
  }
  add_disabled(true);
  return menu;
}

Menus read_body(Reader& reader, const wire::Menus& table) {
  return {Reader::each(table.menus(), Menu::max_menus,
                       [&](const wire::Menu& menu) { return read_menu(reader, menu); })};
}

Offset<wire::PrivateScores> write_body(Builder& builder, const PrivateScores& all) {
  std::vector<wire::Cell> cells;
  cells.reserve(all.scores.size());
  for (const PrivateScores::Score& score : all.scores)
    cells.emplace_back(static_cast<std::uint16_t>(score.player), score.column);
  const auto values = write_each(builder, all.scores, [&](const PrivateScores::Score& score) {
    return write_value(builder, score.value);
  });
  return wire::CreatePrivateScores(builder, builder.CreateVectorOfStructs(cells), values);
}

PrivateScores read_body(Reader& reader, const wire::PrivateScores& table) {
  List values = reader.values(table.values());
  PrivateScores all;
  if (values.empty()) return all;
  require(table.cells() != nullptr && table.cells()->size() == values.size(),
          "scores lack their cells");
  for (const wire::Cell* cell : *table.cells()) {
    all.scores.push_back(
        {read_player_number(cell->player()), cell->column(), std::move(values[all.scores.size()])});
  }
  return all;
}

Offset<wire::Events> write_body(Builder& builder, const Events& all) {
  const auto events = write_each(
      builder, all.events, [&](const shown::Event& event) { return write_event(builder, event); });
  return wire::CreateEvents(builder, all.events.empty() ? 0 : all.events[0].tick.count, events);
}

Events read_body(Reader& reader, const wire::Events& table) {
  const Tick tick = Reader::tick(table.tick());
  return {Reader::each(table.events(), any_length,
                       [&](const wire::Event& event) { return reader.event(event, tick); })};
}

Offset<wire::ChatLine> write_body(Builder& builder, const shown::ChatLine& line) {
  const auto sender = write_text(builder, line.sender);
  return wire::CreateChatLine(builder, sender, player_code(line.player), line.team_only,
                              write_text(builder, line.text));
}

shown::ChatLine read_body(Reader& reader, const wire::ChatLine& table) {
  return {reader.text(table.sender()), player_of(table.player()), table.team_only(),
          reader.text(table.text())};
}

Offset<wire::LargeState> write_body(Builder& builder, const LargeState& large) {
  const auto state =
      wire::CreateState(builder, large.handle, large.state, write_value(builder, large.value));
  return wire::CreateLargeState(builder, large.after, state);
}

LargeState read_body(Reader& reader, const wire::LargeState& table) {
  const wire::State& state = *table.state();
  return {table.after(), state.handle(), state.state(), reader.value(state.value())};
}

Offset<wire::StatePatch> write_body(Builder& builder, const StatePatch& change) {
  const auto values = write_values(builder, change.patch.values);
  return wire::CreateStatePatch(builder, change.after, change.handle, change.state,
                                builder.CreateVector(change.patch.edits), values);
}

StatePatch read_body(Reader& reader, const wire::StatePatch& table) {
  StatePatch change{
      table.after(), table.handle(), table.state(), {.values = reader.values(table.values())}};
  if (table.edits() != nullptr)
    change.patch.edits.assign(table.edits()->begin(), table.edits()->end());
  return change;
}

Offset<wire::Timeline> write_body(Builder& builder, const shown::Timeline& timeline) {
  return wire::CreateTimeline(builder, timeline.paused, timeline.speed, timeline.recording,
                              timeline.first.count, timeline.last.count,
                              static_cast<wire::Scripts>(timeline.scripts), timeline.halted);
}

shown::Timeline read_body(Reader& /*reader*/, const wire::Timeline& table) {
  require(table.speed() > 0 && table.speed() <= shown::Timeline::max_speed,
          "the speed is out of range");
  return {table.paused(),
          table.speed(),
          table.recording(),
          Reader::tick(table.first()),
          Reader::tick(table.last()),
          static_cast<shown::Timeline::Scripts>(
              table.scripts() <= wire::Scripts::MAX ? table.scripts() : wire::Scripts::only),
          table.halted()};
}

Offset<wire::Inspection> write_body(Builder& builder, const shown::Inspection& inspection) {
  const auto fields =
      write_each(builder, inspection.fields, [&](const shown::Inspection::Field& field) {
        const auto name = write_text(builder, field.name);
        const auto value = write_text(builder, field.value);
        return wire::CreateInspectedField(builder, name, value,
                                          write_text(builder, field.recorded));
      });
  const wire::Point position = point_of(inspection.position.value_or(Vec{}));
  return wire::CreateInspection(builder, inspection.entity.value,
                                write_text(builder, inspection.title),
                                inspection.position ? &position : nullptr, fields);
}

shown::Inspection read_body(Reader& reader, const wire::Inspection& table) {
  return {{table.entity()},
          reader.text(table.title()),
          table.position() != nullptr ? std::optional(vector_of(*table.position())) : std::nullopt,
          Reader::each(table.fields(), any_length, [&](const wire::InspectedField& field) {
            return shown::Inspection::Field{reader.text(field.name()), reader.text(field.value()),
                                            reader.text(field.recorded())};
          })};
}

Offset<wire::Rooms> write_body(Builder& builder, const Rooms& all) {
  return wire::CreateRooms(builder, write_each(builder, all.rooms, [&](const shown::Room& room) {
                             const auto name = write_text(builder, room.name);
                             const auto game = write_text(builder, room.game);
                             return wire::CreateRoom(builder, name, game,
                                                     write_text(builder, room.map), room.players,
                                                     room.bots, room.spectators, room.max_players,
                                                     room.needs_password, room.halted);
                           }));
}

Rooms read_body(Reader& reader, const wire::Rooms& table) {
  return {Reader::each(table.rooms(), any_length, [&](const wire::Room& room) {
    return shown::Room{reader.text(room.name()),
                       reader.text(room.game()),
                       reader.text(room.map()),
                       room.players(),
                       room.bots(),
                       room.spectators(),
                       room.max_players(),
                       room.needs_password(),
                       room.halted()};
  })};
}

template <typename Table>
net::Bytes finish_server_message(Builder& builder, Offset<Table> body) {
  return finish(builder, wire::CreateServerMessage(
                             builder, wire::ServerBodyTraits<Table>::enum_value, body.Union()));
}

net::Bytes compressed(net::Bytes plain) {
  net::Bytes frame(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), compression_level);
  constexpr std::size_t wrapper_bytes = 64;
  if (ZSTD_isError(size) != 0 || size + wrapper_bytes >= plain.size()) return plain;
  Builder builder(size + wrapper_bytes);
  return finish_server_message(
      builder, wire::CreateCompressed(builder, builder.CreateVector(frame.data(), size)));
}

net::Bytes decompressed(const flatbuffers::Vector<std::uint8_t>& frame) {
  // The codes for "unknown" and "error" are larger than any limit.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(size <= net::max_server_message_bytes, "a compressed message is too large");
  net::Bytes plain(size);
  require(ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size()) == size,
          "a compressed message is damaged");
  return plain;
}

ServerMessage read_plain(Reader& reader, const wire::ServerMessage& message) {
  if (const auto* body = message.body_as_Welcome())
    return Welcome{reader.text(body->room()), player_of(body->player())};
  if (const auto* body = message.body_as_Game()) return read_game(reader, *body);
  if (const auto* body = message.body_as_Epoch()) return read_body(reader, *body);
  if (const auto* body = message.body_as_MapRows()) return read_body(reader, *body);
  if (const auto* body = message.body_as_TileChanges()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Roster()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Hud()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Menus()) return read_body(reader, *body);
  if (const auto* body = message.body_as_PrivateScores()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Events()) return read_body(reader, *body);
  if (const auto* body = message.body_as_ChatLine()) return read_body(reader, *body);
  if (const auto* body = message.body_as_LargeState()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Timeline()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Rooms()) return read_body(reader, *body);
  if (const auto* body = message.body_as_Inspection()) return read_body(reader, *body);
  if (const auto* body = message.body_as_StatePatch()) return read_body(reader, *body);
  require(message.body_as_Compressed() == nullptr, "a message is compressed twice");
  return {};
}

}  // namespace

net::SharedBytes encode(const ServerMessage& message) {
  Builder builder;
  net::Bytes bytes = std::visit(
      [&]<typename Body>(const Body& body) {
        if constexpr (std::is_same_v<Body, std::monostate>) {
          return finish(builder, wire::CreateServerMessage(builder));
        } else {
          return finish_server_message(builder, write_body(builder, body));
        }
      },
      message);
  if (bytes.size() > net::max_server_message_bytes)
    return encode(
        shown::ChatLine{.text = "the game sent a message of over 16 MiB, which was lost"});
  if (bytes.size() >= compress_from_bytes) bytes = compressed(std::move(bytes));
  return std::make_shared<const net::Bytes>(std::move(bytes));
}

ServerMessage read_server_message(net::ByteView bytes) {
  Reader reader(bytes);
  const auto& message = reader.root<wire::ServerMessage>();
  const wire::Compressed* packed = message.body_as_Compressed();
  if (packed == nullptr) return read_plain(reader, message);
  const net::Bytes plain = decompressed(*packed->frame());
  Reader inner(plain);
  return read_plain(inner, inner.root<wire::ServerMessage>());
}

}  // namespace sametick::replication
