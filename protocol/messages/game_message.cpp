#include "protocol/messages/game_message.hpp"

#include <sametick/sim/movement.hpp>

#include "protocol/messages/limits.hpp"

namespace sametick::replication {
namespace {

constexpr Color color_bits = 0xffffff;

auto write_specs(Builder& builder, const std::vector<StateSpec>& specs) {
  const auto unless = [&](const Value& value, const Value& usual) {
    return value == usual ? Offset<wire::Value>{} : write_value(builder, value);
  };
  return write_each(builder, specs, [&](const StateSpec& spec) {
    const auto name = write_text(builder, spec.name.view());
    const auto initial = unless(spec.initial, {});
    const auto min = unless(spec.min, StateSpec{}.min);
    const auto max = unless(spec.max, StateSpec{}.max);
    const bool is_map = spec.type == Type::map;
    const bool nests = spec.item_type >= Type::list;
    return wire::CreateStateSpec(
        builder, name, static_cast<wire::ValueType>(is_map ? Type::unset : spec.type),
        static_cast<wire::ValueType>(nests ? Type::integer : spec.item_type), initial,
        spec.max_size, min, max,
        is_map  ? wire::Structure::map
        : nests ? wire::Structure::list
                : wire::Structure::none);
  });
}

std::vector<StateSpec> read_specs(Reader& reader, const Tables<wire::StateSpec>* tables) {
  return Reader::each(tables, max_states, [&](const wire::StateSpec& table) {
    require(table.type() <= wire::ValueType::list && table.item_type() <= wire::ValueType::list,
            "a state has an unknown type");
    StateSpec spec{.name = reader.name(table.name()),
                   .type = static_cast<Type>(table.type()),
                   .initial = reader.value(table.initial()),
                   .item_type = static_cast<Type>(table.item_type()),
                   .max_size = table.max_size()};
    if (table.structure() == wire::Structure::map) spec.type = Type::map;
    if (table.structure() == wire::Structure::list) spec.item_type = Type::map;
    require(!spec.initial.is_set() || spec.initial.type() == spec.type,
            "a state starts with a value of another type");
    if (table.min() != nullptr) spec.min = table.min()->number();
    if (table.max() != nullptr) spec.max = table.max()->number();
    return spec;
  });
}

Offset<wire::Kind> write_kind(Builder& builder, const shown::Kind& kind) {
  const auto name = write_text(builder, kind.name.view());
  const auto look = write_look(builder, kind.look);
  const auto animations = write_each(builder, kind.animations, [&](const Animation& animation) {
    const auto frames = write_each(builder, animation.frames, [&](const auto& glyphs) {
      return wire::CreateFrame(builder, write_texts(builder, glyphs));
    });
    return wire::CreateAnimation(builder, write_text(builder, animation.name.view()), frames,
                                 animation.ticks_per_frame, animation.loops);
  });
  const wire::Point half_size = point_of(kind.half_size);
  const auto looks = write_each(builder, kind.looks, [&](const StateLook& other) {
    const auto state = write_text(builder, other.state.view());
    return wire::CreateStateLook(builder, state, write_look(builder, other.look));
  });
  return wire::CreateKind(builder, name, look, animations, &half_size,
                          write_specs(builder, kind.states), looks);
}

Animation read_animation(Reader& reader, const wire::Animation& table) {
  Animation animation{.name = reader.name(table.name()),
                      .ticks_per_frame = table.ticks_per_frame(),
                      .loops = table.loops()};
  animation.frames =
      Reader::each(table.frames(), Animation::max_frames,
                   [&](const wire::Frame& frame) { return reader.texts(frame.glyphs()); });
  validate(animation);
  return animation;
}

shown::Kind read_kind(Reader& reader, const wire::Kind& table) {
  shown::Kind kind{.name = reader.name(table.name()),
                   .look = reader.look(table.look()),
                   .states = read_specs(reader, table.states())};
  kind.animations = Reader::each(table.animations(), any_length, [&](const wire::Animation& one) {
    return read_animation(reader, one);
  });
  kind.looks = Reader::each(table.looks(), max_states, [&](const wire::StateLook& other) {
    return StateLook{reader.name(other.state()), reader.look(other.look())};
  });
  if (table.half_size() != nullptr) kind.half_size = vector_of(*table.half_size());
  for (const Fixed half : {kind.half_size.x, kind.half_size.y})
    require(half >= 0 && half <= Body::max_half_size, "a body's size is out of range");
  return kind;
}

Offset<wire::Tile> write_tile(Builder& builder, const TileType& tile) {
  const auto name = write_text(builder, tile.name.view());
  return wire::CreateTile(builder, name, tile.solid, tile.opaque, write_look(builder, tile.look),
                          tile.background ? static_cast<std::int32_t>(*tile.background) : -1);
}

TileType read_tile(Reader& reader, const wire::Tile& table) {
  TileType tile{reader.name(table.name()), table.solid(), table.opaque(),
                reader.look(table.look())};
  if (table.background() >= 0)
    tile.background = static_cast<Color>(table.background()) & color_bits;
  return tile;
}

Offset<wire::EventLook> write_event_look(Builder& builder, const EventLook& look) {
  const auto name = write_text(builder, look.name.view());
  const auto text = write_text(builder, look.text);
  return wire::CreateEventLook(builder, name, text, look.color, write_texts(builder, look.frames),
                               look.ticks_per_frame, look.radius.raw);
}

EventLook read_event_look(Reader& reader, const wire::EventLook& table) {
  return {reader.name(table.name()),
          reader.text(table.text()),
          table.color() & color_bits,
          reader.texts(table.frames()),
          std::max(table.ticks_per_frame(), 1),
          std::max(Fixed::from_raw(table.radius()), Fixed{})};
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace

Offset<wire::Game> write_game(Builder& builder, const shown::Game& game) {
  const auto named = [&](const auto& item) { return write_text(builder, item.name.view()); };
  const auto title = write_text(builder, game.title);
  const auto help = write_texts(builder, lines_of(game.help));
  const auto kinds = write_each(builder, game.kinds,
                                [&](const shown::Kind& kind) { return write_kind(builder, kind); });
  const auto tiles = write_each(builder, game.tiles,
                                [&](const TileType& tile) { return write_tile(builder, tile); });
  const auto teams = write_each(builder, game.teams, [&](const TeamLook& team) {
    return wire::CreateTeam(builder, named(team), team.color);
  });
  const auto buttons = write_each(builder, game.buttons, [&](const Button& button) {
    const auto name = named(button);
    const auto label = write_text(builder, button.label);
    return wire::CreateButton(builder, name, label, write_texts(builder, button.keys));
  });
  const auto events = write_each(
      builder, game.events, [&](const EventLook& look) { return write_event_look(builder, look); });
  const auto choices = write_each(builder, game.choices, [&](const shown::Choice& choice) {
    const auto name = named(choice);
    return wire::CreateChoice(builder, name, write_specs(builder, choice.arguments));
  });
  const auto columns = write_each(builder, game.scoreboard, [&](const ScoreColumn& column) {
    const auto label = write_text(builder, column.label);
    return wire::CreateColumn(builder, label, write_text(builder, column.state.view()));
  });
  const auto pointings = write_each(builder, game.pointings, [&](const Pointing& pointing) {
    const auto choice = write_text(builder, pointing.choice.view());
    const auto label = write_text(builder, pointing.label);
    return wire::CreatePointing(builder, choice, static_cast<wire::Target>(pointing.target), label,
                                write_texts(builder, pointing.keys));
  });
  return wire::CreateGame(builder, title, help, static_cast<std::uint16_t>(game.tick_rate),
                          game.line_of_sight, kinds, tiles, teams, buttons, events, choices,
                          columns, pointings, game.compensates_lag);
}

shown::Game read_game(Reader& reader, const wire::Game& table) {
  shown::Game game{.title = reader.text(table.title()),
                   .tick_rate = TickRate(table.tick_rate()).per_second(),
                   .line_of_sight = table.line_of_sight(),
                   .compensates_lag = table.compensates_lag()};
  for (const std::string& line : reader.texts(table.help())) game.help.append(line).append("\n");
  if (!game.help.empty()) game.help.pop_back();
  game.kinds = Reader::each(table.kinds(), max_kinds,
                            [&](const wire::Kind& kind) { return read_kind(reader, kind); });
  game.tiles = Reader::each(table.tiles(), TileMap::max_types,
                            [&](const wire::Tile& tile) { return read_tile(reader, tile); });
  require(!game.tiles.empty(), "the game has no tiles");
  game.teams = Reader::each(table.teams(), max_teams, [&](const wire::Team& team) {
    return TeamLook{reader.name(team.name()), team.color() & color_bits};
  });
  game.buttons = Reader::each(table.buttons(), Input::max_buttons, [&](const wire::Button& button) {
    return Button{reader.name(button.name()), reader.text(button.label()),
                  reader.texts(button.keys())};
  });
  game.events = Reader::each(table.events(), any_length, [&](const wire::EventLook& look) {
    return read_event_look(reader, look);
  });
  game.choices = Reader::each(table.choices(), any_length, [&](const wire::Choice& choice) {
    return shown::Choice{reader.name(choice.name()), read_specs(reader, choice.arguments())};
  });
  game.scoreboard = Reader::each(table.scoreboard(), max_states, [&](const wire::Column& column) {
    return ScoreColumn{reader.text(column.label()), reader.name(column.state())};
  });
  game.pointings = Reader::each(table.pointings(), any_length, [&](const wire::Pointing& pointing) {
    return Pointing{reader.name(pointing.choice()),
                    static_cast<Pointing::Target>(pointing.target()), reader.text(pointing.label()),
                    reader.texts(pointing.keys())};
  });
  std::erase_if(game.pointings,
                [](const Pointing& pointing) { return pointing.target > Pointing::Target::box; });
  return game;
}

}  // namespace sametick::replication
