// A save may come from anyone, so nothing in it is trusted. It can name code, but holds none.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/library.hpp"
#include "sim/script/sandbox/list_handle.hpp"
#include "sim/script/sandbox/modules.hpp"
#include "sim/script/variables/saved_variables.hpp"

namespace sametick::variables {
namespace {

constexpr std::size_t most_losses_told = 20;
constexpr std::size_t most_characters_told = 100;

[[noreturn]] void malformed() { fail("the saved variables are malformed"); }

/// The baseline's nodes keep their numbers here, and the new ones follow them. Each has its object,
/// or a cell its closure, in one of two tables on the stack.
class Loading {
 public:
  Loading(const Baseline& baseline, std::span<const std::uint8_t> bytes)
      : baseline_(baseline),
        sandbox_(baseline.sandbox),
        lua_(sandbox_.lua()),
        scope_(sandbox_),
        saved_(saved_variables_from_bytes(bytes)),
        texts_(&baseline.texts),
        first_new_(static_cast<NodeId>(baseline.nodes.size())),
        places_(baseline.index.places) {
    baseline.push_objects();
    old_objects_ = lua_gettop(lua_);
    for (int* table : {&new_objects_, &strings_, &factories_}) {
      lua_newtable(lua_);
      *table = lua_gettop(lua_);
    }
    for (const std::string_view text : saved_.texts) text_numbers_.push_back(texts_.add(text));
  }

  std::vector<std::string> run() {
    sandbox_.reset();
    for (NodeId id = 0; id < first_new_; ++id) reset(id);
    ids_.resize(saved_.nodes.size());
    ids_[0] = Baseline::root;
    for (std::size_t number = 1; number < saved_.old_nodes(); ++number) find_old_node(number);
    for (std::size_t number = saved_.old_nodes(); number < ids_.size(); ++number) {
      ids_[number] = static_cast<NodeId>(places_.size());
      places_.push_back({saved_.nodes[number].type});
    }
    for (std::size_t number = saved_.old_nodes(); number < ids_.size(); ++number) make(number);
    for (std::size_t number = 0; number < ids_.size(); ++number) {
      if (!exists(ids_[number])) continue;
      const std::vector<Entry>& entries = saved_.nodes[number].entries;
      for (const Entry& entry : entries) {
        if (entry.key == Item::of(Attribute::whole_list) && &entry != entries.data()) malformed();
        if (const std::optional<Item> key = own_item(entry.key))
          set(*ids_[number], {*key, own_item(entry.value).value_or(Item{})});
      }
    }
    load_random_state(lua_);
    forget_edited_modules(lua_);
    return std::move(losses_);
  }

 private:
  // ---- Old nodes

  void reset(NodeId id) {
    const Node& node = baseline_.nodes[id];
    if (node.type == Node::Type::cell) set(id, {Item::of(Attribute::value)});
    if (node.type == Node::Type::table) {
      push_object(id);
      for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_rawset(lua_, -4)) {
        lua_copy(lua_, -2, -1);
        lua_pushnil(lua_);
      }
      lua_pop(lua_, 1);
      set(id, {Item::of(Attribute::metatable)});
    }
    for (const Entry& entry : node.entries) set(id, entry);
  }

  /// Where each step from a node of the baseline leads.
  const std::map<std::pair<Step::Type, Item>, Item>& steps_from(NodeId id) {
    const auto [found, is_new] = steps_from_.try_emplace(id);
    auto& steps = found->second;
    if (!is_new) return steps;
    Item count{Item::Type::integer};
    for (const Entry& entry : baseline_.nodes[id].entries) {
      if (entry.key.type == Item::Type::node) {
        steps[{Step::Type::nth_node_key, count}] = entry.key;
        steps[{Step::Type::value_of_nth_node_key, count}] = entry.value;
        ++count.bits;
      } else if (entry.value.type == Item::Type::node) {
        steps[{Step::Type::value_of_key, entry.key}] = entry.value;
      }
    }
    for (const Entry& local :
         id == Baseline::root ? std::span(baseline_.locals) : std::span<const Entry>())
      steps[{Step::Type::value_of_key, local.key}] = local.value;
    return steps;
  }

  std::optional<NodeId> follow(NodeId from, Step::Type type, Item key, Node::Type wanted) {
    const auto& steps = steps_from(from);
    const auto found = steps.find({type, key});
    if (found == steps.end() || found->second.type != Item::Type::node ||
        places_[found->second.node()].type != wanted)
      return std::nullopt;
    return found->second.node();
  }

  void find_old_node(std::size_t number) {
    const Step& step = saved_.steps[number - 1];
    if (!ids_[step.from]) return;
    ids_[number] =
        follow(*ids_[step.from], step.type, *own_item(step.key), saved_.nodes[number].type);
    if (step.is_by_place()) ids_[number] = find_item(step, saved_.nodes[number].type, ids_[number]);
    if (!ids_[number] && losses_.size() < most_losses_told)
      losses_.push_back(name_of_old_node(number));
  }

  /// An item of a list may have moved. One that was itself edited is known only by its place, which
  /// says nothing once the list has another length.
  std::optional<NodeId> find_item(const Step& step, Node::Type wanted,
                                  std::optional<NodeId> in_place) {
    if (in_place && baseline_.fingerprints[*in_place] == step.fingerprint) return in_place;
    const NodeId list = *ids_[step.from];
    const auto [items, is_new] = items_by_fingerprint_.try_emplace(list);
    if (is_new) {
      for (const auto& [way, item] : steps_from(list)) {
        if (way.second.type != Item::Type::integer || item.type != Item::Type::node) continue;
        items->second.emplace(std::pair(way.first, baseline_.fingerprints[item.node()]),
                              item.node());
      }
    }
    const auto [first, end] = items->second.equal_range({step.type, step.fingerprint});
    if (first != end && std::next(first) == end && places_[first->second].type == wanted)
      return first->second;
    return baseline_.nodes[list].entries.size() == step.entries ? in_place : std::nullopt;
  }

  /// As a script would write it, such as `game.lua: bank.items`.
  std::string name_of_old_node(std::size_t number) const {
    std::string name;
    for (; number != 0 && name.size() < most_characters_told;
         number = saved_.steps[number - 1].from) {
      const Step& step = saved_.steps[number - 1];
      if (step.key.has_text()) {
        name.insert(0,
                    join_text(step.from != 0 ? "." : "",
                              first_characters(saved_.texts[step.key.bits], most_characters_told)));
      } else if (step.key.type == Item::Type::integer) {
        name.insert(0, join_text("[", static_cast<std::int64_t>(step.key.bits), "]"));
      }
    }
    return printable(name);
  }

  // ---- New nodes

  /// A cell comes with the first closure that has it.
  void make(std::size_t number) {
    const Node& node = saved_.nodes[number];
    switch (node.type) {
      case Node::Type::table: lua_newtable(lua_); break;
      case Node::Type::function: make_function(node); break;
      case Node::Type::cell: return;
      case Node::Type::iterator: make_iterator(node); break;
      case Node::Type::part: make_part(node); break;
      case Node::Type::native: malformed();
    }
    if (lua_isnil(lua_, -1)) {
      ids_[number].reset();
      lua_pop(lua_, 1);
    } else {
      lua_rawseti(lua_, new_objects_, *ids_[number]);
    }
    require_memory();
  }

  void require_memory() const {
    if (sandbox_.heap_bytes > sandbox_.heap_limit_bytes / 2)
      fail("the saved variables need more memory than scripts can have");
  }

  std::string_view text_attribute(const Node& node, Attribute attribute) const {
    const Item item = node.find(Item::of(attribute));
    if (item.type != Item::Type::text) malformed();
    return saved_.texts[item.bits];
  }

  /// Pushes nil if the scripts no longer have the function, or a variable that it needs.
  void make_function(const Node& node) {
    const std::string script(text_attribute(node, Attribute::script));
    const CompiledScript::FunctionName name =
        function_name(node, text_attribute(node, Attribute::heading));
    const CompiledScript* compiled =
        sandbox_.text_of_script(script) != nullptr ? &sandbox_.compiled(script) : nullptr;
    const CompiledScript::Function* function = compiled != nullptr ? compiled->find(name) : nullptr;
    const std::optional<std::vector<NodeId>> cells =
        function != nullptr ? cells_for(*function, node, script) : std::nullopt;
    if (!cells) {
      const std::string loss =
          printable(join_text(script, ": the function at ", quote(name.heading)));
      if (losses_.size() < most_losses_told && std::ranges::find(losses_, loss) == losses_.end())
        losses_.push_back(loss);
      lua_pushnil(lua_);
      return;
    }

    if (lua_rawgetp(lua_, factories_, function) == LUA_TNIL) {
      lua_pop(lua_, 1);
      sandbox_.push_dump(compiled->factory(*function));
      lua_pushvalue(lua_, -1);
      lua_rawsetp(lua_, factories_, function);
    }
    sandbox_.call(0, 1);
    for (int upvalue = 1; const NodeId cell : *cells) {
      if (exists(cell)) {
        push_object(cell);
        lua_upvaluejoin(lua_, -2, upvalue, -1, places_[cell].upvalue);
        lua_pop(lua_, 1);
      } else {
        places_[cell].upvalue = upvalue;
        lua_pushvalue(lua_, -1);
        lua_rawseti(lua_, new_objects_, cell);
        set(cell, {Item::of(Attribute::value)});
      }
      ++upvalue;
    }
  }

  /// An edited function may use a local of its script that it did not use before.
  std::optional<std::vector<NodeId>> cells_for(const CompiledScript::Function& function,
                                               const Node& node, const std::string& script) {
    std::vector<NodeId> cells;
    for (const bytecode::Upvalue& upvalue : function.prototype->upvalues) {
      const auto saved = std::ranges::find_if(node.entries, [&](const Entry& entry) {
        return entry.key.type == Item::Type::text && saved_.texts[entry.key.bits] == upvalue.name;
      });
      std::optional<NodeId> cell;
      if (saved != node.entries.end() && saved->value.type == Item::Type::node)
        cell = ids_[saved->value.node()];
      if (!cell && function.is_script_local[cells.size()]) {
        cell = follow(Baseline::root, Step::Type::value_of_key,
                      {Item::Type::local, texts_.add(local_name(script, upvalue.name))},
                      Node::Type::cell);
      }
      if (!cell || places_[*cell].type != Node::Type::cell) return std::nullopt;
      cells.push_back(*cell);
    }
    return cells;
  }

  /// Its upvalues start as empty values of the right types, which is all that it relies on.
  void make_iterator(const Node& node) {
    for (const IteratorType& type : iterator_types()) {
      if (type.name != text_attribute(node, Attribute::type)) continue;
      for (const char upvalue : type.upvalues) {
        upvalue == 't'   ? lua_newtable(lua_)
        : upvalue == 's' ? push_text(lua_, "")
                         : lua_pushinteger(lua_, 0);
      }
      lua_pushcclosure(lua_, type.function, static_cast<int>(type.upvalues.size()));
      return;
    }
    malformed();
  }

  void make_part(const Node& node) {
    const std::uint64_t type = node.find(Item::of(Attribute::type)).bits;
    if (type < static_cast<int>(Userdata::list) || type > static_cast<int>(Userdata::controller))
      malformed();
    const PartHandle part{static_cast<Userdata>(type),
                          {node.find(Item::of(Attribute::entity)).bits},
                          text_attribute(node, Attribute::state)};
    const bool is_attached =
        part.type == Userdata::list && node.find(Item::of(Attribute::value)) == Item{};
    if (!is_attached) return push_part(lua_, part);
    push_attached_list(lua_, part.entity, part.state);
    for (std::uint64_t step = 1; step < StateSpec::max_depth; ++step) {
      const Item key = node.find({Item::Type::integer, step});
      if (key == Item{}) break;
      enter_attached_list(lua_, key.type == Item::Type::entity ? Value(EntityId{key.bits})
                                : key.type == Item::Type::text
                                    ? Value(std::string(saved_.texts[key.bits]))
                                    : Value(key.bits));
    }
  }

  // ---- Entries

  bool exists(std::optional<NodeId> id) const {
    return id && (places_[*id].type != Node::Type::cell || places_[*id].upvalue != 0);
  }

  /// Turns an item of the save into one of this heap. Nothing for a node that it lacks.
  std::optional<Item> own_item(Item item) const {
    if (item.has_text()) item.bits = text_numbers_[item.bits];
    if (item.type != Item::Type::node) return item;
    return exists(ids_[item.node()]) ? std::optional(Item::of(*ids_[item.node()])) : std::nullopt;
  }

  void push_object(NodeId id) const {
    lua_rawgeti(lua_, id < first_new_ ? old_objects_ : new_objects_, id);
  }

  void push(Item item) const {
    switch (item.type) {
      case Item::Type::nil: lua_pushnil(lua_); break;
      case Item::Type::flag: lua_pushboolean(lua_, item.bits != 0 ? 1 : 0); break;
      case Item::Type::integer: lua_pushinteger(lua_, static_cast<lua_Integer>(item.bits)); break;
      case Item::Type::number: lua_pushnumber(lua_, std::bit_cast<double>(item.bits)); break;
      case Item::Type::entity: push_entity(lua_, {item.bits}); break;
      case Item::Type::text: push_string(item.bits); break;
      case Item::Type::vec: {
        std::array<double, 2> pair{};
        std::memcpy(pair.data(), texts_[item.bits].data(), sizeof pair);
        push_vec(lua_, LuaVec{pair[0], pair[1]});
        break;
      }
      case Item::Type::node: push_object(item.node()); break;
      default: malformed();
    }
  }

  /// Lua makes a long string anew each time, so all who held one share it here too.
  void push_string(std::uint64_t text) const {
    if (lua_rawgeti(lua_, strings_, static_cast<lua_Integer>(text)) != LUA_TNIL) return;
    lua_pop(lua_, 1);
    push_text(lua_, texts_[text]);
    lua_pushvalue(lua_, -1);
    lua_rawseti(lua_, strings_, static_cast<lua_Integer>(text));
  }

  /// Passes over what only tells how to make the node.
  void set(NodeId id, const Entry& entry) const {
    const Node::Type type = places_[id].type;
    const int top = lua_gettop(lua_);
    const int object = top + 1;
    push_object(id);
    push(entry.value);
    const bool is_attribute = entry.key.type == Item::Type::attribute;
    if (entry.key == Item::of(Attribute::label)) {
      sandbox_.push(Registry::labels);
      lua_insert(lua_, object);
      lua_rawset(lua_, object);
    } else if (type == Node::Type::cell) {
      lua_setupvalue(lua_, object, places_[id].upvalue);
    } else if (type == Node::Type::table && !is_attribute) {
      push(entry.key);
      if (lua_isnil(lua_, -1) || lua_rawequal(lua_, -1, -1) == 0) malformed();
      lua_insert(lua_, -2);
      lua_rawset(lua_, object);
    } else if (type == Node::Type::table && entry.key == Item::of(Attribute::metatable)) {
      if (!lua_istable(lua_, -1) && !lua_isnil(lua_, -1)) malformed();
      set_metatable_without_finalizer(lua_, object);
    } else if (type == Node::Type::table && entry.key == Item::of(Attribute::whole_list)) {
      for (lua_pushnil(lua_); lua_next(lua_, object) != 0; lua_pop(lua_, 1)) {
        if (lua_isinteger(lua_, -2) == 0) continue;
        lua_pushnil(lua_);
        lua_rawseti(lua_, object, lua_tointeger(lua_, -3));
      }
    } else if (type == Node::Type::iterator && entry.key.type == Item::Type::integer) {
      const int upvalue = static_cast<int>(entry.key.bits & 0xff);
      if (lua_getupvalue(lua_, object, upvalue) != nullptr &&
          lua_type(lua_, -1) == lua_type(lua_, -2)) {
        lua_pop(lua_, 1);
        lua_setupvalue(lua_, object, upvalue);
      }
    } else if (type == Node::Type::part && entry.key == Item::of(Attribute::value)) {
      lua_setiuservalue(lua_, object, 1);
    }
    lua_settop(lua_, top);
    require_memory();
  }

  const Baseline& baseline_;
  Sandbox& sandbox_;
  lua_State* lua_;
  UnmeteredScope scope_;
  const SavedVariables saved_;
  TextPool texts_;
  NodeId first_new_;
  std::vector<NodeIndex::Place> places_;
  // What each node and text of the save is called here.
  std::vector<std::optional<NodeId>> ids_;
  std::vector<std::uint64_t> text_numbers_;
  std::map<NodeId, std::map<std::pair<Step::Type, Item>, Item>> steps_from_;
  std::map<NodeId, std::multimap<std::pair<Step::Type, std::uint32_t>, NodeId>>
      items_by_fingerprint_;
  std::vector<std::string> losses_;
  // These are places on the stack.
  int old_objects_ = 0;
  int new_objects_ = 0;
  int strings_ = 0;
  int factories_ = 0;
};

}  // namespace

std::vector<std::string> load(const Baseline& baseline, std::span<const std::uint8_t> bytes) {
  return Loading(baseline, bytes).run();
}

}  // namespace sametick::variables
