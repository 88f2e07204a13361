// A saved world as bytes. Numbers and texts are as varint.hpp has them. A word is a
// text that is likely to recur: the number of a word seen before, or 0 and then a new text.
//
//   "STWD"  format version  tick  checksum  fields
//   width  height  tile names (words)  runs of cells (length, tile)
//   entities (id, kind, fields)  free ids  FNV-1a of all the above (8 bytes, least first)
//
// A list, such as `fields`, is a count and then the items. A field is a word and a value. A value
// is its Type and then its content.

#include <algorithm>
#include <map>
#include <utility>

#include <sametick/sim/saved_world.hpp>

#include "sim/core/values/structure.hpp"
#include "sim/core/values/varint.hpp"

namespace sametick {
namespace {

constexpr std::string_view save_magic = "STWD";
constexpr std::uint64_t save_format = 1;
constexpr std::size_t seal_bytes = 8;
constexpr int max_list_depth = 1 + StateSpec::max_depth;

class SaveWriter : public VarintWriter {
 public:
  void word(std::string_view text) {
    const auto [entry, is_new] = words_.try_emplace(text, words_.size() + 1);
    number(is_new ? 0 : entry->second);
    if (is_new) this->text(text);
  }
  void value(const Value& value) {
    number(static_cast<std::uint64_t>(value.type()));
    switch (value.type()) {
      case Type::unset: break;
      case Type::integer: signed_number(value.integer()); break;
      case Type::fixed: signed_number(value.steps()); break;
      case Type::flag: number(value.flag() ? 1 : 0); break;
      case Type::entity: number(value.entity().value); break;
      case Type::vector:
        signed_number(value.vector().x.raw);
        signed_number(value.vector().y.raw);
        break;
      case Type::name: word(value.name().view()); break;
      case Type::text: text(value.text()); break;
      case Type::map:
        number(2 * value.item_count());
        for (const Value& part : pairs_of_map(value)) this->value(part);
        break;
      case Type::list:
        number(value.item_count());
        value.for_each_item([this](const Value& item) { this->value(item); });
    }
  }
  void fields(const std::vector<SavedField>& fields) {
    number(fields.size());
    for (const SavedField& field : fields) {
      word(field.name);
      value(field.value);
    }
  }

 private:
  std::map<std::string_view, std::size_t> words_;
};

class SaveReader : public VarintReader {
 public:
  using VarintReader::VarintReader;

  std::string_view word() {
    // A field's name is a Name after a short prefix. The bound keeps a reused word from being a
    // bomb.
    constexpr std::size_t longest = 2 * Name::max_bytes;
    const std::uint64_t known = number(words_.size());
    if (known != 0) return words_[known - 1];
    if (words_.emplace_back(text()).size() > longest) malformed();
    return words_.back();
  }
  Value value(int depth = 0) {
    const auto type = static_cast<Type>(number(static_cast<std::uint64_t>(Type::map)));
    switch (type) {
      case Type::unset: return {};
      case Type::integer: return signed_number();
      case Type::fixed: return Value::from_steps(signed_number());
      case Type::flag: return number(1) == 1;
      case Type::entity: return EntityId{number()};
      // Braces evaluate from left to right.
      case Type::vector:
        return Vec{Fixed::from_raw(signed_number()), Fixed::from_raw(signed_number())};
      case Type::name: return Name(word());
      case Type::text: return std::string(text());
      case Type::list:
      case Type::map: break;
    }
    if (depth == max_list_depth) malformed();
    List items;
    for (std::size_t left = count(); left > 0; --left) items.push_back(value(depth + 1));
    return type == Type::map ? map_of_pairs(std::move(items)) : Value::compact(std::move(items));
  }
  std::vector<SavedField> fields() {
    std::vector<SavedField> fields;
    for (std::size_t left = count(); left > 0; --left)
      fields.push_back({std::string(word()), value()});
    return fields;
  }

 private:
  std::vector<std::string_view> words_;
};

}  // namespace

std::vector<std::uint8_t> to_bytes(const SavedWorld& world) {
  SaveWriter out;
  out.bytes.assign(save_magic.begin(), save_magic.end());
  out.number(save_format);
  out.signed_number(world.tick.count);
  out.number(world.checksum);
  out.fields(world.fields);
  out.number(static_cast<std::uint64_t>(world.width));
  out.number(static_cast<std::uint64_t>(world.height));
  out.number(world.tile_names.size());
  for (const Name& name : world.tile_names) out.word(name.view());
  for (auto run = world.cells.begin(); run != world.cells.end();) {
    const auto end =
        std::find_if(run, world.cells.end(), [&](TileIndex cell) { return cell != *run; });
    out.number(static_cast<std::uint64_t>(end - run));
    out.number(*std::exchange(run, end));
  }
  out.number(world.entities.size());
  for (const SavedEntity& entity : world.entities) {
    out.number(entity.id.value);
    out.word(entity.kind.view());
    out.fields(entity.fields);
  }
  out.number(world.free_ids.size());
  for (const EntityId id : world.free_ids) out.number(id.value);
  const std::uint64_t seal = hash_text(as_text(out.bytes));
  for (std::size_t i = 0; i < seal_bytes; ++i)
    out.bytes.push_back(static_cast<std::uint8_t>(seal >> (8 * i)));
  return std::move(out.bytes);
}

SavedWorld saved_world_from_bytes(std::span<const std::uint8_t> bytes) {
  if (bytes.size() <= save_magic.size() + seal_bytes || !as_text(bytes).starts_with(save_magic))
    fail("this is not a saved world");
  const std::string_view content = as_text(bytes.first(bytes.size() - seal_bytes));
  std::uint64_t seal = 0;
  for (std::size_t i = 0; i < seal_bytes; ++i)
    seal |= std::uint64_t{bytes[content.size() + i]} << (8 * i);
  if (seal != hash_text(content)) fail("the saved world is damaged or cut short");
  SaveReader in(content.substr(save_magic.size()));
  if (const std::uint64_t format = in.number(); format != save_format) {
    fail("the saved world has format version ", format, ", and this program reads version ",
         save_format);
  }

  SavedWorld world{.tick = {in.signed_number()}, .checksum = in.number(), .fields = in.fields()};
  world.width = static_cast<int>(in.number(TileMap::max_side));
  world.height = static_cast<int>(in.number(TileMap::max_side));
  for (std::size_t left = in.count(); left > 0; --left) world.tile_names.emplace_back(in.word());
  const std::size_t area =
      static_cast<std::size_t>(world.width) * static_cast<std::size_t>(world.height);
  while (world.cells.size() < area) {
    const std::uint64_t length = in.number(area - world.cells.size());
    world.cells.insert(world.cells.end(), length,
                       static_cast<TileIndex>(in.number(TileMap::max_types - 1)));
  }
  for (std::size_t left = in.count(); left > 0; --left)
    world.entities.push_back({{in.number()}, in.word(), in.fields()});
  for (std::size_t left = in.count(); left > 0; --left) world.free_ids.push_back({in.number()});
  if (!in.done()) SaveReader::malformed();
  return world;
}

}  // namespace sametick
