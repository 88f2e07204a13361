#include "sim/script/sandbox/stack.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <new>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {
namespace {

Registry metatable_of(Userdata type) {
  return static_cast<Registry>(static_cast<int>(Registry::vec_metatable) + static_cast<int>(type) -
                               static_cast<int>(Userdata::vec));
}

template <typename Box>
void push_box(lua_State* lua, const Box& box) {
  new (lua_newuserdatauv(lua, sizeof box, box.type == Userdata::list ? list_user_values : 0))
      Box(box);
  Sandbox::of(lua).push(metatable_of(box.type));
  lua_setmetatable(lua, -2);
}

/// Writes a float as Lua does, but gives NaN no sign, since that differs between processors.
std::string float_text(double number) {
  if (std::isnan(number)) return "nan";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                       std::chars_format::general, 14)
                             .ptr};
}

}  // namespace

Userdata userdata_type(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TUSERDATA
             ? *static_cast<const Userdata*>(lua_touserdata(lua, index))
             : Userdata::none;
}

void set_metatable_of(lua_State* lua, Userdata type) {
  hide_metatable(lua);
  Sandbox::of(lua).replace(metatable_of(type));
}

void hide_metatable(lua_State* lua) {
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
}

void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}
void push_vec(lua_State* lua, LuaVec vector) {
  // As a key, one vec stands for all that equal it, so nothing may tell them apart.
  const bool is_key = Sandbox::of(lua).switches.values_act_as_tables();
  push_box(lua, VecBox{Userdata::vec, is_key ? vector.as_key() : vector});
}
void push_part(lua_State* lua, const PartHandle& part) { push_box(lua, part); }

void push_entity(lua_State* lua, EntityId id) {
  if (id) {
    lua_pushlightuserdata(lua, std::bit_cast<void*>(id.value));
  } else {
    lua_pushnil(lua);
  }
}

void push_value(lua_State* lua, const Value& value) {
  switch (value.type()) {
    case Type::unset: lua_pushnil(lua); break;
    case Type::integer: lua_pushinteger(lua, value.integer()); break;
    case Type::fixed: lua_pushnumber(lua, static_cast<double>(value.steps()) / Fixed::scale); break;
    case Type::flag: lua_pushboolean(lua, value.flag() ? 1 : 0); break;
    case Type::entity: push_entity(lua, value.entity()); break;
    case Type::vector: push_vec(lua, value.vector()); break;
    case Type::name: push_text(lua, value.name().view()); break;
    case Type::text: push_text(lua, value.text()); break;
    case Type::map:
      lua_checkstack(lua, LUA_MINSTACK);
      lua_newtable(lua);
      for (std::size_t i = 0; i < value.item_count(); ++i) {
        push_value(lua, value.key(i));
        push_value(lua, value.item(i));
        lua_rawset(lua, -3);
      }
      break;
    case Type::list:
      lua_createtable(lua, static_cast<int>(value.item_count()), 0);
      for (std::size_t i = 0; i < value.item_count(); ++i) {
        push_value(lua, value.item(i));
        lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
      }
  }
}

std::string_view text_of(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

std::string plain_text(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TSTRING: return std::string(text_of(lua, index));
    case LUA_TBOOLEAN: return lua_toboolean(lua, index) != 0 ? "true" : "false";
    case LUA_TLIGHTUSERDATA: return join_text("entity ", entity_at(lua, index, "").value);
    case LUA_TNUMBER: {
      if (lua_isinteger(lua, index) != 0) return std::to_string(lua_tointeger(lua, index));
      const std::string text = float_text(lua_tonumber(lua, index));
      return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
    }
    case LUA_TUSERDATA: {
      constexpr std::array<const char*, 6> names{"userdata", "vec",  "list",
                                                 "look",     "body", "controller"};
      if (userdata_type(lua, index) != Userdata::vec)
        return names.at(static_cast<std::size_t>(userdata_type(lua, index)));
      const LuaVec vector = lua_vec_at(lua, index, "");
      return join_text("vec(", float_text(vector.x), ", ", float_text(vector.y), ")");
    }
    case LUA_TNONE: return "nil";
    default: return luaL_typename(lua, index);
  }
}

std::string describe_value(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING) return quote(text_of(lua, index));
  return join_text(lua_istable(lua, index) || lua_isfunction(lua, index) ? "a " : "",
                   plain_text(lua, index));
}

void refuse_value(lua_State* lua, int index, std::string_view what, std::string_view wanted) {
  fail(what, " must be ", wanted, ", not ", describe_value(lua, index));
}

std::string_view text_at(lua_State* lua, int index, std::string_view what) {
  if (lua_type(lua, index) != LUA_TSTRING) refuse_value(lua, index, what, "a string");
  return text_of(lua, index);
}

bool flag_at(lua_State* lua, int index, std::string_view what) {
  if (!lua_isboolean(lua, index)) refuse_value(lua, index, what, "true or false");
  return lua_toboolean(lua, index) != 0;
}

double number_at(lua_State* lua, int index, std::string_view what) {
  if (lua_type(lua, index) != LUA_TNUMBER) refuse_value(lua, index, what, "a number");
  return lua_tonumber(lua, index);
}

std::int64_t integer_at(lua_State* lua, int index, std::string_view what) {
  int whole = 0;
  const lua_Integer integer =
      lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
  if (whole == 0) refuse_value(lua, index, what, "a whole number");
  return integer;
}

Fixed to_fixed(double number, std::string_view what) {
  if (!(std::abs(number) < 32768))
    fail(what, " must be between -32768 and 32768, not ", float_text(number));
  return Fixed::from_double(number);
}

Fixed fixed_at(lua_State* lua, int index, std::string_view what) {
  return to_fixed(number_at(lua, index, what), what);
}

LuaVec lua_vec_at(lua_State* lua, int index, std::string_view what) {
  if (userdata_type(lua, index) != Userdata::vec) refuse_value(lua, index, what, "a vec");
  return static_cast<const VecBox*>(lua_touserdata(lua, index))->vector;
}

Vec vec_at(lua_State* lua, int index, std::string_view what) {
  const LuaVec vector = lua_vec_at(lua, index, what);
  return {to_fixed(vector.x, what), to_fixed(vector.y, what)};
}

EntityId entity_at(lua_State* lua, int index, std::string_view what) {
  if (!lua_islightuserdata(lua, index)) refuse_value(lua, index, what, "an entity");
  return {std::bit_cast<std::uint64_t>(lua_touserdata(lua, index))};
}

EntityId entity_or_nil_at(lua_State* lua, int index, std::string_view what) {
  return lua_isnoneornil(lua, index) ? EntityId{} : entity_at(lua, index, what);
}

const PartHandle& part_of(lua_State* lua, int index) {
  return *static_cast<const PartHandle*>(lua_touserdata(lua, index));
}

Vec pointing(LuaVec vector) {
  const double larger = std::max(std::abs(vector.x), std::abs(vector.y));
  if (larger == 0) return {};
  return {to_fixed(vector.x / larger * 16384, "a direction"),
          to_fixed(vector.y / larger * 16384, "a direction")};
}

std::vector<std::string> text_keys(lua_State* lua, int table) {
  const int at = lua_absindex(lua, table);
  std::vector<std::string> keys;
  if (!lua_istable(lua, at)) return keys;
  for (lua_pushnil(lua); lua_next(lua, at) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING)
      keys.emplace_back(text_of(lua, -2).substr(0, 2 * Name::max_bytes));
  }
  Sandbox::of(lua).charge(200 * keys.size());
  std::sort(keys.begin(), keys.end());
  return keys;
}

}  // namespace sametick
