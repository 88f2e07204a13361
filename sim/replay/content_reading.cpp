#include <recording_generated.h>

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/replay/content.hpp"
#include "sim/replay/input_columns.hpp"

namespace sametick::replay {
namespace {

constexpr flatbuffers::uoffset_t max_table_depth = max_argument_depth + 8;
constexpr flatbuffers::uoffset_t max_tables = 1U << 22;
constexpr std::uint32_t max_recorded_tick_rate = 10000;

class ContentReader {
 public:
  explicit ContentReader(const Bytes& content) : content_(content), bytes_left_(content.size()) {}

  template <typename Root>
  const Root& root() const {
    flatbuffers::Verifier verifier(content_.data(), content_.size(), max_table_depth, max_tables);
    if (content_.size() < sizeof(flatbuffers::uoffset_t) || !verifier.VerifyBuffer<Root>(nullptr))
      fail("its content is malformed");
    return *flatbuffers::GetRoot<Root>(content_.data());
  }

  std::string read(const flatbuffers::String* text) {
    if (text == nullptr) return {};
    spend(text->size());
    return text->str();
  }

  /// Copies bytes, since the verifier does not check that a vector's items are aligned.
  template <typename Number>
  std::vector<Number> numbers(const flatbuffers::Vector<Number>* stored) {
    if (stored == nullptr || stored->size() == 0) return {};
    spend(stored->size() * sizeof(Number));
    std::vector<Number> numbers(stored->size());
    std::memcpy(numbers.data(), stored->Data(), numbers.size() * sizeof(Number));
    for (Number& number : numbers) number = flatbuffers::EndianScalar(number);
    return numbers;
  }

  template <typename Item, typename Stored>
  std::vector<Item> list(const flatbuffers::Vector<flatbuffers::Offset<Stored>>* stored) {
    std::vector<Item> items;
    if (stored == nullptr) return items;
    spend(stored->size() * 2 * sizeof(flatbuffers::uoffset_t));
    items.reserve(stored->size());
    for (const Stored* item : *stored) items.push_back(read(item));
    return items;
  }

  std::map<std::string, std::string> texts(
      const flatbuffers::Vector<flatbuffers::Offset<stored::NamedText>>* stored) {
    const auto entries = list<std::pair<std::string, std::string>>(stored);
    return {entries.begin(), entries.end()};
  }

 private:
  /// A buffer can point at one text a million times. Ours never do, so none may give more than it
  /// holds.
  void spend(std::size_t bytes) {
    if (bytes > bytes_left_) fail("its content refers to its own parts too often");
    bytes_left_ -= bytes;
  }

  std::pair<std::string, std::string> read(const stored::NamedText* entry) {
    return {read(entry->name()), read(entry->text())};
  }

  Value read(const stored::Value* value) {
    if (value == nullptr) return {};
    switch (value->type()) {
      case stored::ValueType::unset: return {};
      case stored::ValueType::integer: return value->number();
      case stored::ValueType::fixed: return Value::from_steps(value->number());
      case stored::ValueType::map: return map_of_pairs(list<Value>(value->items()));
      case stored::ValueType::flag: return value->number() != 0;
      case stored::ValueType::entity: return EntityId{static_cast<std::uint64_t>(value->number())};
      case stored::ValueType::vector:
        return Vec{Fixed::from_raw(value->number()), Fixed::from_raw(value->y())};
      case stored::ValueType::name: return Name(read(value->text()));
      case stored::ValueType::text: return read(value->text());
      case stored::ValueType::list: return list<Value>(value->items());
    }
    fail("it has a value of an unknown type");
  }

  MapProperty read(const stored::Property* property) {
    std::string name = read(property->name());
    const Value value = read(property->value());
    switch (value.type()) {
      case Type::flag: return {std::move(name), value.flag()};
      case Type::integer: return {std::move(name), value.integer()};
      case Type::fixed: return {std::move(name), value.fixed()};
      default: return {std::move(name), value.text()};
    }
  }

  MapSymbol read(const stored::Symbol* symbol) {
    return {.name = read(symbol->name()),
            .under = read(symbol->under()),
            .solid = symbol->solid(),
            .required = symbol->must_exist(),
            .properties = list<MapProperty>(symbol->properties()),
            .place = printable(read(symbol->place()))};
  }

  MapObject read(const stored::Object* object) {
    return {.kind = read(object->kind()),
            .position = {Fixed::from_raw(object->x()), Fixed::from_raw(object->y())},
            .properties = list<MapProperty>(object->properties()),
            .place = printable(read(object->place())),
            .spawn_name = read(object->spawn_name())};
  }

  MapLayer read(const stored::Layer* layer) { return {read(layer->name()), layer->tiles()}; }

  std::vector<Field> saved_states(const stored::Command& command) {
    std::vector<Field> fields;
    if (command.saved() == nullptr) return fields;
    spend(sizeof(flatbuffers::uoffset_t) * command.saved()->size());
    for (const stored::Property* state : *command.saved())
      fields.push_back({Name(read(state->name())), read(state->value())});
    return fields;
  }

  Rank read(const stored::Rank* rank) {
    return {rank->place(), read(rank->name()), read(rank->value()), rank->is_you()};
  }

  Command read(const stored::Command* command) {
    const PlayerNumber player{command->player()};
    std::string name = read(command->name());
    switch (command->type()) {
      case stored::CommandType::join:
        return Join{player, std::move(name), read(command->identity()), command->bot(),
                    saved_states(*command)};
      case stored::CommandType::load_saved: return LoadSaved{player, saved_states(*command)};
      case stored::CommandType::top_ranks: return SetRanks{name, {}, list<Rank>(command->ranks())};
      case stored::CommandType::player_ranks:
        return SetRanks{name, player, list<Rank>(command->ranks())};
      case stored::CommandType::lag: return SetLag{player, Fixed::from_raw(command->lag())};
      case stored::CommandType::leave: return Leave{player};
      case stored::CommandType::choose:
        return Choose{player, name, list<Value>(command->arguments())};
      case stored::CommandType::operate: return Operate{name, list<Value>(command->arguments())};
    }
    fail("it has a command of an unknown sort");
  }

  const Bytes& content_;
  std::size_t bytes_left_;
};

}  // namespace

Header read_header(const Bytes& content) {
  ContentReader in(content);
  const auto& stored = in.root<stored::Header>();
  if (stored.tick_rate() == 0 || stored.tick_rate() > max_recorded_tick_rate)
    fail("its tick rate is out of range");
  const std::string game = in.read(stored.game());
  return {.setup = {.source = {game, game, in.texts(stored.scripts())},
                    .seed = stored.seed(),
                    .settings = in.texts(stored.settings()),
                    .map_names = in.list<std::string>(stored.map_names()),
                    .map = in.read(stored.map()),
                    .max_players = stored.max_players(),
                    .buttons = in.list<std::string>(stored.buttons()),
                    .rules = stored.rules_version(),
                    .memory_bytes = stored.memory_bytes() != 0
                                        ? std::min(stored.memory_bytes(), no_memory_limit)
                                        : no_memory_limit},
          .functions = in.list<std::string>(stored.functions()),
          .tick_rate = static_cast<int>(stored.tick_rate()),
          .keyframe_ticks = stored.keyframe_ticks(),
          .scenario = in.read(stored.scenario())};
}

Map read_map(const Bytes& content) {
  ContentReader in(content);
  const auto& stored = in.root<stored::Map>();
  Map map{.name = in.read(stored.name()),
          .width = stored.width(),
          .height = stored.height(),
          .symbols = in.list<MapSymbol>(stored.symbols()),
          .cells = in.numbers(stored.cells()),
          .objects = in.list<MapObject>(stored.objects()),
          .layers = in.list<MapLayer>(stored.layers())};
  const Bytes blank = in.numbers(stored.blank());
  map.blank.assign(blank.begin(), blank.end());
  const auto fits = [](int side) { return side >= 1 && side <= max_map_side; };
  if (!fits(map.width) || !fits(map.height) ||
      (!blank.empty() && blank.size() != map.cells.size()) ||
      map.cells.size() !=
          static_cast<std::size_t>(map.width) * static_cast<std::size_t>(map.height))
    fail("its map's size is out of range, or not that of its cells");
  if (map.symbols.size() > max_map_symbols ||
      *std::max_element(map.cells.begin(), map.cells.end()) >= map.symbols.size())
    fail("its map's cells do not fit its symbols");
  return map;
}

TickRun read_ticks(const Bytes& content) {
  ContentReader in(content);
  const auto& stored = in.root<stored::Ticks>();
  const std::vector<std::uint32_t> checksums = in.numbers(stored.checksums());
  const Bytes order = in.numbers(stored.order());
  const Bytes columns = in.numbers(stored.columns());
  TickRun run{from_columns(order, columns, in.list<Command>(stored.commands())),
              stored.last_checksum_high()};
  if (run.ticks.size() != checksums.size()) fail("it does not have one checksum for each tick");
  for (std::size_t i = 0; i < checksums.size(); ++i) run.ticks[i].short_checksum = checksums[i];
  return run;
}

Note read_note(const Bytes& content) {
  ContentReader in(content);
  const auto& stored = in.root<stored::Note>();
  if (stored.type() > stored::NoteType::MAX) fail("it is a note of an unknown sort");
  Note note{static_cast<Note::Type>(stored.type()),
            printable(first_characters(in.read(stored.text()), Note::max_characters))};
  note.pace = {stored.paused(), stored.speed()};
  if (!(note.pace.speed >= 1 / 1024.0 && note.pace.speed <= 1024))
    fail("its speed is out of range");
  const Bytes order = in.numbers(stored.order());
  const Bytes columns = in.numbers(stored.columns());
  if (order.empty()) return note;
  std::vector<RecordedTick> ticks =
      from_columns(order, columns, in.list<Command>(stored.commands()));
  if (ticks.size() != 1) fail("its note does not have the commands of one tick");
  note.commands = std::move(ticks.front().commands);
  return note;
}

}  // namespace sametick::replay
