#include "sim/script/variables/heap_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "sim/script/sandbox/key_order.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/list_handle.hpp"

namespace sametick::variables {
namespace {

constexpr std::size_t long_text_bytes = 256;

Item integer_item(std::int64_t integer) {
  return {Item::Type::integer, static_cast<std::uint64_t>(integer)};
}

std::optional<IteratorType> iterator_at(lua_State* lua, int index) {
  for (const IteratorType& type : iterator_types()) {
    if (type.function == lua_tocfunction(lua, index)) return type;
  }
  return std::nullopt;
}

}  // namespace

Item HeapReader::node_for(const void* address, NodeIndex::Place place, int index) {
  if (const auto known = known_.by_address.find(address); known != known_.by_address.end())
    return Item::of(known->second);
  const auto next = static_cast<NodeId>(known_.places.size() + found.places.size());
  const auto [entry, is_new] = found.by_address.try_emplace(address, next);
  if (is_new) {
    found.places.push_back(place);
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, objects_, next);
  }
  return Item::of(entry->second);
}

Item HeapReader::item_at(int index) {
  const void* address = lua_topointer(lua_, index);
  switch (lua_type(lua_, index)) {
    case LUA_TBOOLEAN: return {Item::Type::flag, lua_toboolean(lua_, index) != 0 ? 1U : 0U};
    case LUA_TLIGHTUSERDATA: return {Item::Type::entity, entity_at(lua_, index, "").value};
    case LUA_TNUMBER:
      if (lua_isinteger(lua_, index) != 0) return integer_item(lua_tointeger(lua_, index));
      return {Item::Type::number,
              std::bit_cast<std::uint64_t>(without_nan_sign(lua_tonumber(lua_, index)))};
    case LUA_TSTRING: {
      const std::string_view text = text_of(lua_, index);
      if (text.size() < long_text_bytes) return text_item(text);
      const auto [entry, is_new] = long_texts_.try_emplace(address);
      if (is_new) entry->second = texts_.add(text);
      return {Item::Type::text, entry->second};
    }
    case LUA_TTABLE: return node_for(address, {Node::Type::table}, index);
    case LUA_TFUNCTION:
      return node_for(address,
                      {lua_iscfunction(lua_, index) == 0 ? Node::Type::function
                       : iterator_at(lua_, index)        ? Node::Type::iterator
                                                         : Node::Type::native},
                      index);
    case LUA_TUSERDATA: {
      if (userdata_type(lua_, index) != Userdata::vec)
        return node_for(address, {Node::Type::part}, index);
      const auto bytes =
          std::bit_cast<std::array<char, sizeof(LuaVec)>>(lua_vec_at(lua_, index, ""));
      return {Item::Type::vec, texts_.add({bytes.data(), bytes.size()})};
    }
    default: return {};
  }
}

void HeapReader::add_top(Node& node, Item key) {
  if (!lua_isnil(lua_, -1)) node.entries.push_back({key, item_at(-1)});
  lua_pop(lua_, 1);
}

Node HeapReader::read(const NodeIndex::Place& place) {
  Node node{place.type};
  if (place.type != Node::Type::cell) {
    sandbox_.push(Registry::labels);
    lua_pushvalue(lua_, -2);
    lua_rawget(lua_, -2);
    add_top(node, Item::of(Attribute::label));
    lua_pop(lua_, 1);
  }
  switch (place.type) {
    case Node::Type::table: read_table(node); break;
    case Node::Type::function: read_function(node); break;
    case Node::Type::cell:
      lua_getupvalue(lua_, -1, place.upvalue);
      add_top(node, Item::of(Attribute::value));
      break;
    case Node::Type::iterator: read_iterator(node); break;
    case Node::Type::part: read_part(node); break;
    case Node::Type::native: break;
  }
  lua_pop(lua_, 1);
  return node;
}

void HeapReader::read_table(Node& node) {
  if (lua_getmetatable(lua_, -1) != 0) add_top(node, Item::of(Attribute::metatable));
  // Nodes are numbered in the order of the keys, so that a save is the same in every run.
  push_sorted_keys(lua_, -1);
  for (lua_Integer place = 1; lua_rawgeti(lua_, -1, place) != LUA_TNIL; ++place) {
    const Item key = item_at(-1);
    lua_rawget(lua_, -3);
    add_top(node, key);
  }
  lua_pop(lua_, 2);
}

void HeapReader::read_function(Node& node) {
  lua_Debug info{};
  lua_pushvalue(lua_, -1);
  lua_getinfo(lua_, ">S", &info);
  const CompiledScript::Function& function = sandbox_.compiled(info.source + 1).function(info);
  node.entries.push_back({Item::of(Attribute::script), text_item(info.source + 1)});
  node.entries.push_back({Item::of(Attribute::heading), text_item(function.name.heading)});
  node.entries.push_back({Item::of(Attribute::twin), {Item::Type::integer, function.name.twin}});
  node.entries.push_back({Item::of(Attribute::twins), {Item::Type::integer, function.name.twins}});
  node.entries.push_back(
      {Item::of(Attribute::fingerprint), {Item::Type::integer, function.name.fingerprint}});
  int number = 0;
  for (const bytecode::Upvalue& upvalue : function.prototype->upvalues) {
    ++number;
    node.entries.push_back({text_item(upvalue.name), node_for(lua_upvalueid(lua_, -1, number),
                                                              {Node::Type::cell, number}, -1)});
  }
}

void HeapReader::read_iterator(Node& node) {
  node.entries.push_back({Item::of(Attribute::type), text_item(iterator_at(lua_, -1)->name)});
  for (int number = 1; lua_getupvalue(lua_, -1, number) != nullptr; ++number)
    add_top(node, integer_item(number));
}

void HeapReader::read_part(Node& node) {
  const PartHandle& part = part_of(lua_, -1);
  node.entries.push_back({Item::of(Attribute::type), integer_item(static_cast<int>(part.type))});
  node.entries.push_back({Item::of(Attribute::entity), {Item::Type::entity, part.entity.value}});
  node.entries.push_back({Item::of(Attribute::state), text_item(part.state.view())});
  if (part.type != Userdata::list) return;
  if (push_detached_items(lua_, -1)) return add_top(node, Item::of(Attribute::value));
  std::int64_t step = 0;
  for (const Value& key : path_of_list(lua_, -1)) {
    push_value(lua_, key);
    add_top(node, integer_item(++step));
  }
}

}  // namespace sametick::variables
