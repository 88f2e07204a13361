#include <recording_generated.h>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/replay/content.hpp"
#include "sim/replay/input_columns.hpp"

// Each part is added in a statement of its own: the order in which arguments are evaluated varies
// between compilers, and the bytes must not.

namespace sametick::replay {
namespace {

using flatbuffers::Offset;
template <typename Item>
using ListOffset = Offset<flatbuffers::Vector<Offset<Item>>>;

/// With fewer bytes than this, statistics of their own cost more than they save.
constexpr std::size_t least_bytes_to_cut = 64;

std::string without_folders(const std::string& place) { return place.substr(place.rfind('/') + 1); }

class ContentWriter {
 public:
  /// Whatever is empty is left out.
  Offset<flatbuffers::String> text(std::string_view text) {
    if (text.empty()) return {};
    return builder.CreateString(text.data(), text.size());
  }
  template <typename Number>
  Offset<flatbuffers::Vector<Number>> numbers(const std::vector<Number>& numbers) {
    if (numbers.empty()) return {};
    return builder.CreateVector(numbers);
  }
  template <typename Item, typename Items>
  ListOffset<Item> list(const Items& items) {
    std::vector<Offset<Item>> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(add(item));
    return numbers(offsets);
  }
  template <typename Root>
  Content finish(Offset<Root> root) {
    builder.Finish(root);
    return {.bytes = {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()}};
  }

  flatbuffers::FlatBufferBuilder builder;

 private:
  Offset<flatbuffers::String> add(const std::string& item) { return builder.CreateString(item); }

  Offset<stored::NamedText> add(const std::pair<const std::string, std::string>& entry) {
    const auto name = text(entry.first);
    const auto content = text(entry.second);
    return stored::CreateNamedText(builder, name, content);
  }

  Offset<stored::Value> add(const Value& value) {
    std::int64_t number = 0;
    std::int32_t y = 0;
    Offset<flatbuffers::String> words;
    ListOffset<stored::Value> items;
    switch (value.type()) {
      case Type::unset: break;
      case Type::integer: number = value.integer(); break;
      case Type::fixed: number = value.steps(); break;
      case Type::flag: number = value.flag() ? 1 : 0; break;
      case Type::entity: number = static_cast<std::int64_t>(value.entity().value); break;
      case Type::vector:
        number = value.vector().x.raw;
        y = value.vector().y.raw;
        break;
      case Type::name: words = text(value.name().view()); break;
      case Type::text: words = text(value.text()); break;
      case Type::list:
      case Type::map:
        if (++depth_ > max_argument_depth)
          fail("a command's lists nest deeper than the limit of ", max_argument_depth);
        items = list<stored::Value>(value.type() == Type::map ? pairs_of_map(value) : value.list());
        --depth_;
    }
    return stored::CreateValue(builder, static_cast<stored::ValueType>(value.type()), number, y,
                               words, items);
  }

  Offset<stored::Property> add(const MapProperty& property) {
    const auto name = text(property.name);
    const auto value =
        add(std::visit([](const auto& held) { return Value(held); }, property.value));
    return stored::CreateProperty(builder, name, value);
  }

  Offset<stored::Symbol> add(const MapSymbol& symbol) {
    const auto name = text(symbol.name);
    const auto under = text(symbol.under);
    const auto properties = list<stored::Property>(symbol.properties);
    const auto place = text(without_folders(symbol.place));
    return stored::CreateSymbol(builder, name, under, symbol.solid, symbol.required, properties,
                                place);
  }

  Offset<stored::Object> add(const MapObject& object) {
    const auto kind = text(object.kind);
    const auto properties = list<stored::Property>(object.properties);
    const auto place = text(without_folders(object.place));
    const auto spawn_name = text(object.spawn_name);
    return stored::CreateObject(builder, kind, object.position.x.raw, object.position.y.raw,
                                properties, place, spawn_name);
  }

  Offset<stored::Layer> add(const MapLayer& layer) {
    const auto name = text(layer.name);
    return stored::CreateLayer(builder, name, layer.tiles);
  }

  Offset<stored::Property> add(const Field& field) {
    const auto name = text(field.name.view());
    const auto value = add(field.value);
    return stored::CreateProperty(builder, name, value);
  }

  Offset<stored::Rank> add(const Rank& rank) {
    const auto name = text(rank.name);
    const auto value = add(rank.value);
    return stored::CreateRank(builder, rank.place, name, value, rank.is_you);
  }

  Offset<stored::Command> add(const Command* command) {
    if (const auto* join = std::get_if<Join>(command)) {
      const auto name = text(join->name);
      const auto identity = text(join->identity);
      const auto saved = list<stored::Property>(join->saved);
      return stored::CreateCommand(builder, stored::CommandType::join,
                                   static_cast<std::uint16_t>(join->player), name, identity,
                                   join->bot, {}, saved);
    }
    if (const auto* load = std::get_if<LoadSaved>(command)) {
      const auto saved = list<stored::Property>(load->saved);
      return stored::CreateCommand(builder, stored::CommandType::load_saved,
                                   static_cast<std::uint16_t>(load->player), {}, {}, false, {},
                                   saved);
    }
    if (const auto* page = std::get_if<SetRanks>(command)) {
      const auto board = text(page->board.view());
      const auto ranks = list<stored::Rank>(page->ranks);
      return stored::CreateCommand(
          builder,
          page->player ? stored::CommandType::player_ranks : stored::CommandType::top_ranks,
          static_cast<std::uint16_t>(page->player.value_or(PlayerNumber{})), board, {}, false, {},
          {}, ranks);
    }
    if (const auto* set = std::get_if<SetLag>(command)) {
      return stored::CreateCommand(builder, stored::CommandType::lag,
                                   static_cast<std::uint16_t>(set->player), {}, {}, false, {}, {},
                                   {}, set->lag.raw);
    }
    if (const auto* leave = std::get_if<Leave>(command))
      return add(stored::CommandType::leave, leave->player, {}, {});
    if (const auto* choose = std::get_if<Choose>(command))
      return add(stored::CommandType::choose, choose->player, choose->choice, choose->arguments);
    const auto& operate = std::get<Operate>(*command);
    return add(stored::CommandType::operate, {}, operate.action, operate.arguments);
  }

  Offset<stored::Command> add(stored::CommandType type, PlayerNumber player, const Name& name,
                              const List& arguments) {
    const auto words = text(name.view());
    const auto values = list<stored::Value>(arguments);
    return stored::CreateCommand(builder, type, static_cast<std::uint16_t>(player), words, {},
                                 false, values);
  }

  int depth_ = 0;
};

}  // namespace

Map as_recorded(Map map) {
  for (MapSymbol& symbol : map.symbols) symbol.place = without_folders(symbol.place);
  for (MapObject& object : map.objects) object.place = without_folders(object.place);
  map.left_out.clear();
  return map;
}

Content to_content(const Header& header) {
  const MatchSetup& setup = header.setup;
  ContentWriter out;
  const auto game = out.text(setup.source.name);
  const auto scripts = out.list<stored::NamedText>(setup.source.scripts);
  const auto settings = out.list<stored::NamedText>(setup.settings);
  const auto map_names = out.list<flatbuffers::String>(setup.map_names);
  const auto map = out.text(setup.map);
  const auto button_names = out.list<flatbuffers::String>(setup.buttons);
  const auto functions = out.list<flatbuffers::String>(header.functions);
  const auto scenario = out.text(header.scenario);
  return out.finish(stored::CreateHeader(
      out.builder, setup.rules, game, scripts, setup.seed, settings, map_names, map,
      setup.max_players, button_names, functions, static_cast<std::uint32_t>(header.tick_rate),
      header.keyframe_ticks, setup.memory_bytes != no_memory_limit ? setup.memory_bytes : 0,
      scenario));
}

Content to_content(const Map& map) {
  ContentWriter out;
  const auto name = out.text(map.name);
  const auto symbols = out.list<stored::Symbol>(map.symbols);
  const auto cells = out.numbers(map.cells);
  const auto objects = out.list<stored::Object>(map.objects);
  const auto layers = out.list<stored::Layer>(map.layers);
  const auto blank = out.numbers(Bytes(map.blank.begin(), map.blank.end()));
  return out.finish(stored::CreateMap(out.builder, name, map.width, map.height, symbols, cells,
                                      objects, layers, blank));
}

Content to_content(const TickRun& run) {
  const InputColumns packed = to_columns(run.ticks);
  if (packed.order.size() - run.ticks.size() > TickRun::max_commands)
    fail("a tick has more than the limit of ", TickRun::max_commands, " commands");
  std::vector<std::uint32_t> sums;
  sums.reserve(run.ticks.size());
  for (const RecordedTick& tick : run.ticks) sums.push_back(tick.short_checksum);

  // A buffer is built from its end, so this puts the random bytes together, after all the others.
  ContentWriter out;
  const auto checksums = out.numbers(sums);
  const auto columns = out.numbers(packed.columns);
  const auto order = out.numbers(packed.order);
  const auto commands = out.list<stored::Command>(packed.others);
  Content content = out.finish(stored::CreateTicks(out.builder, checksums, order, columns, commands,
                                                   run.last_checksum_high));
  if (packed.columns.size() >= least_bytes_to_cut) {
    const std::size_t start = content.bytes.size() - columns.o + sizeof(flatbuffers::uoffset_t);
    content.cuts = {start + packed.aims_offset};
  }
  return content;
}

Content to_content(const Note& note) {
  const std::vector<RecordedTick> ticks{{note.commands}};
  const auto packed = to_columns(ticks);
  ContentWriter out;
  const auto text = out.text(first_characters(note.text, Note::max_characters));
  const auto order = out.numbers(packed.order);
  const auto columns = out.numbers(packed.columns);
  const auto commands = out.list<stored::Command>(packed.others);
  return out.finish(stored::CreateNote(out.builder, static_cast<stored::NoteType>(note.type), text,
                                       order, columns, commands, note.pace.paused,
                                       note.pace.speed));
}

}  // namespace sametick::replay
