#include "protocol/messages/codec.hpp"

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "protocol/messages/limits.hpp"
#include "sim/core/values/structure.hpp"

namespace sametick::replication {
namespace {

/// The most that a string takes on the wire, with its length, its final zero and its padding.
std::size_t string_bound(std::string_view text) { return text.empty() ? 0 : text.size() + 8; }

/// A table with its vtable, its padding and the offset that leads to it.
constexpr std::size_t table_bound(std::size_t fields, std::size_t field_bytes) {
  return 4 + 2 * fields + 4 + field_bytes + 10 + 4;
}

}  // namespace

Offset<flatbuffers::String> write_text(Builder& builder, std::string_view text) {
  return text.empty() ? Offset<flatbuffers::String>{}
                      : builder.CreateString(text.data(), text.size());
}

Offset<Tables<wire::Text>> write_texts(Builder& builder, const std::vector<std::string>& texts) {
  return write_each(builder, texts, [&](const std::string& text) {
    return wire::CreateText(builder, write_text(builder, text));
  });
}

std::optional<std::int64_t> number_of(const Value& value) {
  switch (value.type()) {
    case Type::unset: return 0;
    case Type::integer: return value.integer();
    case Type::fixed: return value.steps();
    case Type::flag: return value.flag() ? 1 : 0;
    case Type::entity: return static_cast<std::int64_t>(value.entity().value);
    default: return std::nullopt;
  }
}

Value value_of(wire::ValueType type, std::int64_t number) {
  switch (type) {
    case wire::ValueType::unset: return {};
    case wire::ValueType::integer: return number;
    case wire::ValueType::fixed: return Value::from_steps(number);
    case wire::ValueType::flag: return number != 0;
    case wire::ValueType::entity: return EntityId{static_cast<std::uint64_t>(number)};
    default: fail("a value has an unknown type");
  }
}

Offset<wire::Value> write_value(Builder& builder, const Value& value) {
  const auto type = static_cast<wire::ValueType>(value.type());
  switch (value.type()) {
    case Type::name:
      return wire::CreateValue(builder, type, 0, write_text(builder, value.name().view()));
    case Type::text: return wire::CreateValue(builder, type, 0, write_text(builder, value.text()));
    case Type::vector: {
      const wire::Point point = point_of(value.vector());
      return wire::CreateValue(builder, type, 0, {}, &point);
    }
    case Type::map:
      return wire::CreateValue(builder, wire::ValueType::unset, 0, {}, nullptr,
                               write_values(builder, pairs_of_map(value)), wire::Structure::map);
    case Type::list: {
      bool nests = false;
      std::vector<Offset<wire::Value>> items;
      items.reserve(value.item_count());
      value.for_each_item([&](const Value& item) {
        nests |= is_container(item);
        items.push_back(write_value(builder, item));
      });
      return wire::CreateValue(
          builder, nests ? wire::ValueType::unset : type, 0, {}, nullptr,
          items.empty() ? Offset<Tables<wire::Value>>() : builder.CreateVector(items),
          nests ? wire::Structure::list : wire::Structure::none);
    }
    default: return wire::CreateValue(builder, type, *number_of(value));
  }
}

Offset<Tables<wire::Value>> write_values(Builder& builder, const List& values) {
  return write_each(builder, values,
                    [&](const Value& value) { return write_value(builder, value); });
}

Offset<wire::Look> write_look(Builder& builder, const Look& look) {
  const auto glyph = write_text(builder, look.glyph);
  const auto ascii = write_text(builder, look.ascii);
  const auto label = write_text(builder, look.label);
  const auto animation = write_text(builder, look.animation.view());
  return wire::CreateLook(builder, glyph, look.color, ascii, label, look.layer, animation);
}

Offset<wire::Event> write_event(Builder& builder, const shown::Event& event) {
  const auto name = write_text(builder, event.name.view());
  const auto text = write_text(builder, event.text);
  const auto fields = write_each(builder, event.fields, [&](const Field& field) {
    const auto field_name = write_text(builder, field.name.view());
    return wire::CreateField(builder, field_name, write_value(builder, field.value));
  });
  const wire::Point position = point_of(event.position.value_or(Vec{}));
  return wire::CreateEvent(builder, name, event.position ? &position : nullptr, fields, text);
}

std::size_t size_bound(const Value& value) {
  std::size_t size = table_bound(5, 12);
  if (value.type() == Type::name) size += string_bound(value.name().view());
  if (value.type() == Type::text) size += string_bound(value.text());
  for (std::size_t index = 0; is_container(value) && index < value.item_count(); ++index)
    size += size_bound(value.item(index)) +
            (value.type() == Type::map ? size_bound(value.key(index)) : 0);
  if (is_structure(value)) size += 8;
  return size;
}

std::size_t size_bound(const Look& look) {
  return table_bound(6, 21) + string_bound(look.glyph) + string_bound(look.ascii) +
         string_bound(look.label) + string_bound(look.animation.view());
}

std::size_t size_bound(const shown::Event& event) {
  std::size_t size =
      table_bound(4, 24) + string_bound(event.name.view()) + string_bound(event.text);
  for (const Field& field : event.fields)
    size += table_bound(2, 4) + string_bound(field.name.view()) + size_bound(field.value);
  return size;
}

void require(bool condition, const char* what) {
  if (!condition) fail(what);
}

std::string_view Reader::raw_text(const flatbuffers::String* string) {
  if (string == nullptr) return {};
  require(string->size() <= text_bytes_left_, "its strings overlap");
  text_bytes_left_ -= string->size();
  return {string->c_str(), string->size()};
}

std::string Reader::text(const flatbuffers::String* string) { return printable(raw_text(string)); }

std::vector<std::string> Reader::texts(const Tables<wire::Text>* tables) {
  return each(tables, any_length, [&](const wire::Text& table) { return text(table.text()); });
}

Name Reader::name(const flatbuffers::String* string) {
  const std::string_view raw = raw_text(string);
  require(raw.size() <= Name::max_bytes, "a name is too long");
  // Escapes can make it longer than a name may be.
  const std::string safe = printable(raw);
  std::string_view cut = safe;
  while (cut.size() > Name::max_bytes) cut = first_characters(cut, character_count(cut) - 1);
  return cut;
}

Value Reader::value(const wire::Value* table) {
  if (table == nullptr) return {};
  if (const wire::Structure structure = table->structure(); structure != wire::Structure::none) {
    const bool is_map = structure == wire::Structure::map;
    List items = each(table->items(), std::size_t{StateSpec::max_size_limit} * (is_map ? 2 : 1),
                      [&](const wire::Value& item) { return value(&item); });
    return is_map ? map_of_pairs(std::move(items)) : Value::compact(std::move(items));
  }
  switch (table->type()) {
    case wire::ValueType::name: return name(table->text());
    case wire::ValueType::text: return text(table->text());
    case wire::ValueType::vector:
      return table->point() != nullptr ? vector_of(*table->point()) : Vec{};
    case wire::ValueType::list:
      return each(table->items(), StateSpec::max_size_limit, [&](const wire::Value& item) {
        require(item.type() != wire::ValueType::list && item.structure() == wire::Structure::none,
                "a list holds a list");
        return value(&item);
      });
    default: return value_of(table->type(), table->number());
  }
}

List Reader::values(const Tables<wire::Value>* tables) {
  return each(tables, any_length, [&](const wire::Value& table) { return value(&table); });
}

Look Reader::look(const wire::Look* table) {
  if (table == nullptr) return {};
  Look look{text(table->glyph()), text(table->ascii()), table->color(),
            text(table->label()), table->layer(),       name(table->animation())};
  validate(look);
  return look;
}

shown::Event Reader::event(const wire::Event& table, Tick tick) {
  shown::Event event{.tick = tick, .name = name(table.name()), .text = text(table.text())};
  event.fields = each(table.fields(), any_length, [&](const wire::Field& field) {
    return Field{name(field.name()), value(field.value())};
  });
  if (table.position() != nullptr) event.position = vector_of(*table.position());
  return event;
}

Tick Reader::tick(std::int64_t count) {
  require(count >= 0 && count <= max_tick, "a tick is out of range");
  return {count};
}

}  // namespace sametick::replication
