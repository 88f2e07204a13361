#include "sim/core/image_record.hpp"

#include <bit>

#include "sim/core/values/structure.hpp"

namespace sametick {
namespace {

/// A delayed action is a list of arguments, which may be lists.
constexpr int deepest_list = 1 + StateSpec::max_depth;
/// Far more than any list or entity has, and few enough that a short record cannot take much
/// memory.
constexpr std::size_t most_record_items = 2 * StateSpec::max_size_limit;

WorldImage::Page slot_page_or_null(const WorldImage& image, std::size_t page) {
  return page < image.slot_pages->size() ? (*image.slot_pages)[page] : nullptr;
}

/// The first of the overlay's entries that lies in this page or after it.
std::size_t first_overlaid(const WorldImage::Overlay& overlay, std::size_t page) {
  return static_cast<std::size_t>(std::lower_bound(overlay.slots.begin(), overlay.slots.end(),
                                                   page * WorldImage::slots_per_page) -
                                  overlay.slots.begin());
}

bool is_overlaid(const WorldImage& image, std::size_t page) {
  return first_overlaid(*image.overlay, page) != first_overlaid(*image.overlay, page + 1);
}

}  // namespace

void RecordWriter::spelt_word(std::string_view text) {
  number(2 * text.size() + 1);
  bytes.insert(bytes.end(), text.begin(), text.end());
}

void RecordWriter::value(const Value& value) {
  number(static_cast<std::uint64_t>(value.type()));
  content(value);
}

void RecordWriter::content(const Value& value) {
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
    case Type::name: spelt_word(value.name().view()); break;
    case Type::text: spelt_word(value.text()); break;
    case Type::map:
      number(value.item_count());
      for (const Value& part : pairs_of_map(value)) this->value(part);
      break;
    case Type::list:
      number(value.item_count());
      number(static_cast<std::uint64_t>(value.is_compact() ? value.item(0).type() : Type::unset));
      value.for_each_item(
          [&](const Value& item) { value.is_compact() ? content(item) : this->value(item); });
  }
}

std::string_view RecordReader::word() {
  const std::uint64_t code = number();
  if (code % 2 == 1) return take(code / 2);
  if (code / 2 >= words_.size()) malformed();
  return words_[code / 2];
}

Value RecordReader::value(int depth) {
  return content(static_cast<Type>(number(static_cast<std::uint64_t>(Type::map))), depth);
}

Value RecordReader::content(Type type, int depth) {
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
    case Type::text: return std::string(word());
    case Type::list:
    case Type::map: break;
  }
  const bool is_map = type == Type::map;
  const std::size_t size = count();
  const auto shared =
      is_map ? Type::unset : static_cast<Type>(number(static_cast<std::uint64_t>(Type::vector)));
  if (depth == deepest_list || size > (depth == 0 ? most_record_items : StateSpec::max_size_limit))
    malformed();
  List items;
  items.reserve(size);
  while (items.size() < (is_map ? 2 * size : size))
    items.push_back(shared != Type::unset ? content(shared, depth) : value(depth + 1));
  return is_map ? map_of_pairs(std::move(items)) : Value::compact(std::move(items));
}

void read_record(std::string_view record, std::size_t slot, const WorldImage::Words& words,
                 SavedEntity& entity) {
  RecordReader in(record, words);
  entity.id = EntityId::from_parts(static_cast<std::uint32_t>(slot),
                                   static_cast<std::uint32_t>(in.number(UINT32_MAX)));
  entity.kind = in.word();
  entity.fields.clear();
  while (!in.done()) {
    if (entity.fields.size() == most_record_items) VarintReader::malformed();
    entity.fields.push_back({std::string(in.word()), in.value()});
  }
}

PageRecords::PageRecords(const WorldImage::Page& page) {
  if (!page) return;
  VarintReader in(as_text(*page));
  for (std::string_view& record : records) {
    if (!in.done()) record = in.text();
  }
}

PageRecords::PageRecords(const WorldImage& image, std::size_t page)
    : PageRecords(slot_page_or_null(image, page)) {
  const WorldImage::Overlay& overlay = *image.overlay;
  const std::size_t end = first_overlaid(overlay, page + 1);
  for (std::size_t entry = first_overlaid(overlay, page); entry < end; ++entry) {
    const std::size_t start = entry == 0 ? 0 : overlay.ends[entry - 1];
    records[overlay.slots[entry] % WorldImage::slots_per_page] =
        as_text(overlay.bytes).substr(start, overlay.ends[entry] - start);
  }
}

bool share_slot_page(const WorldImage& a, const WorldImage& b, std::size_t page) {
  return slot_page_or_null(a, page) == slot_page_or_null(b, page) && !is_overlaid(a, page) &&
         !is_overlaid(b, page);
}

WorldImage::Page PageRecords::to_page(std::size_t count) const {
  std::size_t size = 0;
  for (const std::string_view record : std::span(records).first(count)) {
    if (record.empty()) VarintReader::malformed();
    size += record.size() + (static_cast<std::size_t>(std::bit_width(record.size())) + 6) / 7;
  }
  VarintWriter out;
  out.bytes.reserve(size);
  for (const std::string_view record : std::span(records).first(count)) out.text(record);
  return std::make_shared<const WorldImage::Bytes>(std::move(out.bytes));
}

}  // namespace sametick
