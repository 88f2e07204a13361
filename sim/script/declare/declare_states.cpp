// What a game declares about a state, or an argument of a choice.

#include <algorithm>

#include "base/text/message.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/declare/declarations.hpp"

namespace sametick {
namespace {

constexpr std::array<std::string_view, 9> type_names{
    "integer", "number", "boolean", "entity", "vec", "name", "string", "list", "player"};

Type type_named(const CopiedValue& name) {
  const std::size_t index = name.one_of(type_names);
  return type_names.at(index) == "player" ? Type::entity : static_cast<Type>(index + 1);
}

/// Takes a value as a state's first. Unless the type is settled, it is the value's own.
void read_default(StateSpec& spec, const CopiedValue& given, bool typed) {
  const Value value = given.value();
  if (!typed && is_structure(value))
    given.refuse("a record needs its `fields` declared, and a list of them its `of`");
  if (!typed) spec.type = value.type();
  if (!typed && spec.type == Type::list && !value.list().empty())
    spec.item_type = value.list().front().type();
  spec.initial = given.blamed([&] { return conform(value, spec); });
}

/// A state or a field, but for its audience.
void read_declared(StateSpec& spec, const CopiedValue& given, bool typed) {
  if (given.is() != CopiedValue::Is::table) return read_default(spec, given, typed);
  Fields parts(given);
  read_spec(spec, given, parts, typed);
  parts["audience"];
  parts["saved"];
  parts.finish();
}

const CopiedValue* field_of(const CopiedValue& given, std::string_view key) {
  return given.is() == CopiedValue::Is::table ? Fields(given)[key] : nullptr;
}

void read_record(StateSpec& spec, const CopiedValue& fields) {
  spec.type = Type::map;
  spec.fields.clear();
  for (const CopiedValue& given : fields.fields()) {
    StateSpec& field =
        spec.fields.emplace_back(StateSpec{given.blamed([&] { return Name(given.key()); })});
    read_declared(field, given, false);
    if (const CopiedValue* saved = field_of(given, "saved"))
      saved->refuse("only a whole state can be saved");
  }
  if (spec.fields.empty()) fields.refuse("a record needs at least one field");
}

void read_items(StateSpec& spec, const CopiedValue& items, const CopiedValue* keys) {
  constexpr std::array<std::string_view, 5> key_names{"integer", "name", "string", "entity",
                                                      "player"};
  spec.type = keys != nullptr ? Type::map : Type::list;
  if (keys != nullptr) {
    keys->one_of(key_names);
    spec.key_type = type_named(*keys);
  }
  StateSpec item{.min = spec.min, .max = spec.max};
  if (items.is() == CopiedValue::Is::table) {
    Fields parts(items);
    read_spec(item, items, parts, false);
    parts.finish();
  } else {
    item.type = type_named(items);
    if (item.type == Type::list)
      items.refuse(R"(a list of lists declares their items, as in `of = { of = "integer" }`)");
  }
  spec.item_type = item.type;
  const bool is_plain = keys == nullptr && items.is() != CopiedValue::Is::table;
  spec.item = is_plain ? nullptr : std::make_shared<const StateSpec>(std::move(item));
}

}  // namespace

bool read_spec(StateSpec& spec, const CopiedValue& given, Fields& fields, bool typed) {
  constexpr std::int64_t widest = std::numeric_limits<std::int64_t>::max();
  if (const CopiedValue* min = fields["min"]) spec.min = min->integer(-widest, widest);
  if (const CopiedValue* max = fields["max"]) spec.max = max->integer(-widest, widest);
  if (const CopiedValue* size = fields["max_length"])
    spec.max_size = static_cast<std::uint32_t>(size->integer(0, StateSpec::max_size_limit));
  const CopiedValue* type = fields["type"];
  const CopiedValue* items = fields["of"];
  const CopiedValue* keys = fields["keys"];
  const CopiedValue* record = fields["fields"];
  if (record != nullptr && (type != nullptr || items != nullptr || keys != nullptr))
    record->refuse("a record has no `type`, `of` or `keys`");
  if (keys != nullptr && (items == nullptr || type != nullptr))
    keys->refuse("a map has `keys` and `of`, and no `type`");
  const bool is_retyped = type != nullptr || items != nullptr || record != nullptr;
  if (is_retyped) {
    spec.fields.clear();
    spec.item = nullptr;
    spec.key_type = Type::unset;
  }
  if (record != nullptr) read_record(spec, *record);
  if (items != nullptr) read_items(spec, *items, keys);
  if (type != nullptr) spec.type = type_named(*type);
  if (type != nullptr && spec.type == Type::list && items == nullptr)
    type->refuse(R"(a list needs the type of its items, as in `of = "integer"`)");
  if (is_retyped) spec.initial = spec.type >= Type::list ? conform(List{}, spec) : Value{};
  if (const CopiedValue* optional = fields["optional"]; optional != nullptr && optional->flag())
    spec.initial = {};
  if (const CopiedValue* initial = fields["default"]) {
    read_default(spec, *initial, typed || is_retyped);
  } else if (!typed && !is_retyped) {
    given.refuse(
        R"(it needs a `default` or a `type`, as in { type = "entity" } or { type = "list", of = "vec" })");
  }
  return type != nullptr && type->text() == "player";
}

void GameBuilder::read_audiences(StateSpec& spec, const CopiedValue& given) const {
  if (const CopiedValue* named = field_of(given, "audience")) spec.audience = audience(*named);
  if (const CopiedValue* fields = field_of(given, "fields")) {
    for (std::size_t index = 0; index < spec.fields.size(); ++index)
      read_audiences(spec.fields[index], fields->fields()[index]);
  }
  if (const CopiedValue* items = field_of(given, "of"); items != nullptr && spec.item) {
    StateSpec item = *spec.item;
    read_audiences(item, *items);
    spec.item = std::make_shared<const StateSpec>(std::move(item));
  }
}

void GameBuilder::read_saved(StateSpec& spec, const Kind& kind, const CopiedValue& given) const {
  spec.saved = given.flag();
  if (!spec.saved) return;
  if (&kind != &rules_.seat) given.refuse("only the states of a player can be saved");
  if (any_spec(spec, names_entities))
    given.refuse("an entity cannot be saved, since its id means nothing in another match");
  if (game_.id.empty())
    given.refuse(R"(saved states are kept under the game's id: game.about { id = "my-game" })");
}

void GameBuilder::read_states(Kind& kind, Fields& fields) {
  const CopiedValue* states = fields["states"];
  if (states == nullptr) return;
  const auto state_named = [&](const CopiedValue& given) {
    return std::ranges::find(kind.states, Name(given.key()), &StateSpec::name);
  };
  for (const CopiedValue& given : states->fields()) {
    const Name name = given.blamed([&] { return Name(given.key()); });
    const bool typed = state_named(given) != kind.states.end();
    // A player's state of this name stands in for the engine's field.
    const bool of_player = &kind == &rules_.seat && name != "identity";
    if (is_entity_member(name.view(), of_player) || (typed && &kind == &rules_.match))
      given.refuse("the engine uses this name: choose another");
    StateSpec spec = typed ? *state_named(given) : StateSpec{.name = name};
    read_declared(spec, given, typed);
    if (const CopiedValue* saved = field_of(given, "saved")) read_saved(spec, kind, *saved);
    kind.declare(std::move(spec));
  }
  // Audiences come second, since one may name a flag that is declared further down.
  for (const CopiedValue& given : states->fields()) read_audiences(*state_named(given), given);
}

}  // namespace sametick
