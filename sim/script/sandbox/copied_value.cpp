#include "sim/script/sandbox/copied_value.hpp"

#include <algorithm>
#include <charconv>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/key_order.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {
namespace {

constexpr int max_table_depth = 14;

constexpr std::array<std::pair<std::string_view, Color>, 13> named_colors{{
    {"black", 0x000000},
    {"blue", 0x5f87ff},
    {"brown", 0xaf875f},
    {"cyan", 0x5fd7d7},
    {"gray", 0x8a8a8a},
    {"green", 0x5fd75f},
    {"grey", 0x8a8a8a},
    {"magenta", 0xff5fff},
    {"orange", 0xff8700},
    {"purple", 0xaf87ff},
    {"red", 0xff5f5f},
    {"white", 0xffffff},
    {"yellow", 0xffd75f},
}};

}  // namespace

std::optional<Color> parse_color(std::string_view text) {
  Color color = 0;
  const char* end = text.data() + text.size();
  if (text.size() == 7 && text[0] == '#' &&
      std::from_chars(text.data() + 1, end, color, 16).ptr == end)
    return color;
  for (const auto& [name, named] : named_colors) {
    if (name == text) return named;
  }
  return std::nullopt;
}

CopiedValueError::CopiedValueError(std::string_view path, std::string_view message)
    : Error(join_text(path, path.empty() ? "" : ": ", message)), path_size_(path.size()) {}

CopiedValue CopiedValue::at(lua_State* lua, int index, std::string path, int depth) {
  CopiedValue copied;
  copied.path_ = std::move(path);
  copied.text_ = lua_type(lua, index) == LUA_TSTRING ? std::string(text_of(lua, index))
                                                     : describe_value(lua, index);
  Sandbox& sandbox = Sandbox::of(lua);
  sandbox.charge(100 + copied.text_.size());
  if (lua_isboolean(lua, index)) {
    copied.is_ = Is::flag;
    copied.integer_ = lua_toboolean(lua, index);
  } else if (lua_type(lua, index) == LUA_TNUMBER) {
    copied.is_ = lua_isinteger(lua, index) != 0 ? Is::integer : Is::number;
    copied.integer_ = lua_tointeger(lua, index);
    copied.numbers_.x = lua_tonumber(lua, index);
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    copied.is_ = Is::text;
  } else if (userdata_type(lua, index) == Userdata::vec) {
    copied.is_ = Is::vector;
    copied.numbers_ = lua_vec_at(lua, index, "");
  } else if (lua_islightuserdata(lua, index)) {
    copied.is_ = Is::entity;
    copied.integer_ = static_cast<std::int64_t>(entity_at(lua, index, "").value);
  } else if (lua_isfunction(lua, index) && sandbox.phase() != Sandbox::Phase::running) {
    copied.is_ = Is::function;
    copied.integer_ = sandbox.keep(index);
  } else if (lua_istable(lua, index)) {
    copied.is_ = Is::table;
    copied.copy_table(lua, lua_absindex(lua, index), depth);
  } else if (!lua_isnoneornil(lua, index)) {
    copied.refuse(join_text(copied.text_, " cannot be given here"));
  }
  return copied;
}

void CopiedValue::copy_table(lua_State* lua, int table, int depth) {
  if (depth >= max_table_depth || lua_checkstack(lua, 8) == 0)
    refuse("the tables lie too deep within one another");
  bool complete = false;
  for (const TableKey& key : plain_keys(lua, table, complete)) {
    key.push(lua);
    lua_rawget(lua, table);
    if (key.sort == TableKey::Sort::text) {
      const std::string path =
          join_text(path_, path_.empty() ? "" : ".",
                    printable(first_characters(key.text, 2 * Name::max_bytes)));
      fields_.push_back(at(lua, -1, path, depth + 1));
      fields_.back().key_ = key.text;
    } else if (key.sort == TableKey::Sort::integer && key.integer == std::ssize(items_) + 1) {
      items_.push_back(at(lua, -1, join_text(path_, "[", key.integer, "]"), depth + 1));
    } else {
      complete = false;
    }
    lua_pop(lua, 1);
  }
  if (!complete)
    refuse("the table has a gap, or a key that is neither a string nor a place in a list");
}

CopiedValue CopiedValue::holding(std::string_view key, CopiedValue value) {
  CopiedValue table;
  table.is_ = Is::table;
  value.key_ = key;
  table.fields_.push_back(std::move(value));
  return table;
}

void CopiedValue::refuse_type(std::string_view wanted) const {
  refuse(join_text("expected ", wanted, ", got ", is_ == Is::text ? quote(text_) : text_));
}

void CopiedValue::require(Is is, std::string_view wanted) const {
  if (is_ != is) refuse_type(wanted);
}

bool CopiedValue::flag() const {
  require(Is::flag, "true or false");
  return integer_ != 0;
}

std::int64_t CopiedValue::integer(std::int64_t min, std::int64_t max) const {
  const bool whole =
      is_ == Is::integer || (is_ == Is::number && static_cast<double>(integer_) == numbers_.x);
  if (!whole) refuse_type("a whole number");
  if (integer_ < min || integer_ > max) refuse_type(join_text("a number from ", min, " to ", max));
  return integer_;
}

double CopiedValue::number() const {
  if (is_ != Is::integer) require(Is::number, "a number");
  return numbers_.x;
}

Fixed CopiedValue::fixed() const {
  return blamed([&] { return to_fixed(number(), "it"); });
}

Vec CopiedValue::vector() const {
  require(Is::vector, "a vec");
  return blamed([&] { return Vec{to_fixed(numbers_.x, "x"), to_fixed(numbers_.y, "y")}; });
}

const std::string& CopiedValue::text() const {
  require(Is::text, "a string");
  return text_;
}

const std::string& CopiedValue::line(std::size_t max_characters) const {
  if (character_count(text()) > max_characters)
    refuse(join_text(quote(text_), " is longer than the limit of ", max_characters, " characters"));
  if (printable(text_) != text_)
    refuse(join_text(quote(text_), " holds a character that cannot be shown"));
  return text_;
}

Name CopiedValue::name() const {
  return blamed([&] { return Name(text()); });
}

Color CopiedValue::color() const {
  require(Is::text, R"(a colour, such as "red" or "#ff8700")");
  if (const std::optional<Color> color = parse_color(text_)) return *color;
  std::vector<std::string> names;
  names.reserve(named_colors.size());
  for (const auto& [name, named] : named_colors) names.emplace_back(name);
  refuse(join_text(quote(text_), R"( is neither "#rrggbb" nor the name of a colour)",
                   suggest(text_, names)));
}

std::size_t CopiedValue::one_of(std::span<const std::string_view> texts) const {
  const auto found = std::find(texts.begin(), texts.end(), text_);
  if (is_ == Is::text && found != texts.end())
    return static_cast<std::size_t>(found - texts.begin());
  std::string wanted;
  for (const std::string_view text : texts)
    wanted += join_text(wanted.empty() ? "" : text == texts.back() ? " or " : ", ", quote(text));
  refuse_type(wanted);
}

int CopiedValue::function() const {
  require(Is::function, "a function");
  return static_cast<int>(integer_);
}

Value CopiedValue::value() const {
  switch (is_) {
    case Is::nil: return {};
    case Is::flag: return flag();
    case Is::integer: return integer_;
    case Is::number: return blamed([&] { return number_value(number()); });
    case Is::text: return text_;
    case Is::vector: return vector();
    case Is::entity: return EntityId{static_cast<std::uint64_t>(integer_)};
    case Is::function: refuse("a function cannot be stored in the world");
    case Is::table: break;
  }
  if (!fields_.empty()) {
    std::vector<std::pair<Value, Value>> entries;
    for (const CopiedValue& field : fields()) entries.emplace_back(field.key(), field.value());
    return blamed([&] { return Value::map(std::move(entries)); });
  }
  List list;
  for (const CopiedValue& item : items()) list.push_back(item.value());
  return list;
}

std::span<const CopiedValue> CopiedValue::items() const {
  require(Is::table, "a list");
  if (!fields_.empty()) fields_.front().refuse("expected a list, with no named field");
  return items_;
}

std::span<const CopiedValue> CopiedValue::fields() const {
  require(Is::table, "a table");
  if (!items_.empty()) items_.front().refuse("expected a field with a name, as in `name = value`");
  return fields_;
}

const CopiedValue* Fields::operator[](std::string_view key) {
  asked_.push_back(key);
  const auto found = std::find_if(fields_.begin(), fields_.end(),
                                  [&](const CopiedValue& field) { return field.key() == key; });
  return found != fields_.end() ? &*found : nullptr;
}

const CopiedValue& Fields::required(std::string_view key) {
  if (const CopiedValue* field = (*this)[key]) return *field;
  const std::array wanted{std::string(key)};
  for (const CopiedValue& field : fields_) {
    if (const std::string hint = suggest(field.key(), wanted); !hint.empty())
      field.refuse(join_text("there is no such field", hint));
  }
  table_.refuse(join_text("the field ", quote(key), " is missing"));
}

void Fields::finish() const {
  for (const CopiedValue& field : fields_) {
    if (std::find(asked_.begin(), asked_.end(), field.key()) != asked_.end()) continue;
    field.refuse(
        join_text("there is no such field",
                  suggest(field.key(), std::vector<std::string>(asked_.begin(), asked_.end()))));
  }
}

}  // namespace sametick
