// What a game declares about its entities, its players and its match entity.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/api/script_context.hpp"
#include "sim/script/declare/declarations.hpp"

namespace sametick {
namespace {

constexpr int max_ancestors = 32;

constexpr std::array<std::string_view, 9> type_names{
    "integer", "number", "boolean", "entity", "vec", "name", "string", "list", "player"};

Type type_named(std::size_t index) {
  return type_names.at(index) == "player" ? Type::entity : static_cast<Type>(index + 1);
}

bool is_false(const CopiedValue& copied) {
  return copied.is() == CopiedValue::Is::flag && !copied.flag();
}

std::vector<std::string> glyphs_of(const CopiedValue& given) {
  std::vector<std::string> glyphs;
  for (const CopiedValue& glyph : given.one_or_more()) glyphs.push_back(glyph.text());
  return glyphs;
}

void add_animation(Kind& kind, Animation animation, const CopiedValue& source) {
  source.blamed([&] { validate(animation); });
  std::erase_if(kind.animations, [&](const Animation& old) { return old.name == animation.name; });
  kind.animations.push_back(std::move(animation));
}

void read_physics(Kind& kind, Fields& fields) {
  if (const CopiedValue* body = fields["body"]; body != nullptr && is_false(*body)) {
    kind.body.reset();
  } else if (body != nullptr) {
    Fields parts(*body);
    kind.body = kind.body.value_or(Body{});
    read_body(*kind.body, parts);
    if (const CopiedValue* layer = parts["layer"]) kind.layer = layer->name();
    for (const auto& [key, layers] :
         {std::pair("touches", &kind.touches), std::pair("ignores", &kind.ignores)}) {
      const CopiedValue* given = parts[key];
      if (given == nullptr) continue;
      layers->clear();
      for (const CopiedValue& layer : given->one_or_more()) layers->push_back(layer.name());
    }
    parts.finish();
    body->blamed([&] { validate(*kind.body); });
  }
  if (const CopiedValue* controller = fields["controller"];
      controller != nullptr && is_false(*controller)) {
    kind.controller = {};
  } else if (controller != nullptr) {
    Fields parts(*controller);
    if (kind.controller.mode == Controller::Mode::off)
      kind.controller.mode = Controller::Mode::free;
    read_controller(kind.controller, parts);
    parts.finish();
    controller->blamed([&] { validate(kind.controller); });
  }
  if (const CopiedValue* sleeps = fields["can_sleep"]) kind.can_sleep = sleeps->flag();
  if (const CopiedValue* radius = fields["waking_radius"]) kind.waking_radius = radius->fixed();
}

/// Takes a value as a state's first. Unless the type is settled, it is the value's own.
void read_default(StateSpec& spec, const CopiedValue& given, bool typed) {
  const Value value = given.value();
  if (!typed) spec.type = value.type();
  if (!typed && spec.type == Type::list && !value.list().empty())
    spec.item_type = value.list().front().type();
  spec.initial = given.blamed([&] { return conform(value, spec); });
}

}  // namespace

bool read_spec(StateSpec& spec, const CopiedValue& given, Fields& fields, bool typed) {
  constexpr std::int64_t widest = std::numeric_limits<std::int64_t>::max();
  const CopiedValue* type = fields["type"];
  const CopiedValue* item_type = fields["of"];
  if (item_type != nullptr) {
    spec.type = Type::list;
    spec.item_type = type_named(item_type->one_of(type_names));
    if (spec.item_type == Type::list) item_type->refuse("a list cannot hold lists");
  }
  if (type != nullptr) spec.type = type_named(type->one_of(type_names));
  if (type != nullptr || item_type != nullptr)
    spec.initial = spec.type == Type::list ? Value(List{}) : Value{};
  if (type != nullptr && spec.type == Type::list && item_type == nullptr)
    type->refuse(R"(a list needs the type of its items, as in `of = "integer"`)");
  if (const CopiedValue* min = fields["min"]) spec.min = min->integer(-widest, widest);
  if (const CopiedValue* max = fields["max"]) spec.max = max->integer(-widest, widest);
  if (const CopiedValue* size = fields["max_length"])
    spec.max_size = static_cast<std::uint32_t>(size->integer(0, StateSpec::max_size_limit));
  const bool has_type = typed || type != nullptr || item_type != nullptr;
  if (const CopiedValue* initial = fields["default"]) {
    read_default(spec, *initial, has_type);
  } else if (!has_type) {
    given.refuse(
        R"(it needs a `default` or a `type`, as in { type = "entity" } or { type = "list", of = "vec" })");
  }
  return type != nullptr && type->text() == "player";
}

void GameBuilder::read_saved(StateSpec& spec, const Kind& kind, const CopiedValue& given) const {
  spec.saved = given.flag();
  if (!spec.saved) return;
  if (&kind != &rules_.seat) given.refuse("only the states of a player can be saved");
  if ((spec.type == Type::list ? spec.item_type : spec.type) == Type::entity)
    given.refuse("an entity cannot be saved, since its id means nothing in another match");
  if (game_.id.empty())
    given.refuse(R"(saved states are kept under the game's id: game.about { id = "my-game" })");
}

void GameBuilder::read_states(Kind& kind, Fields& fields) {
  const CopiedValue* states = fields["states"];
  if (states == nullptr) return;
  // Audiences come second, since one may name a flag that is declared further down.
  std::vector<std::pair<Name, const CopiedValue*>> audiences;
  for (const CopiedValue& given : states->fields()) {
    const Name name = given.blamed([&] { return Name(given.key()); });
    const auto inherited = std::find_if(kind.states.begin(), kind.states.end(),
                                        [&](const StateSpec& state) { return state.name == name; });
    const bool typed = inherited != kind.states.end();
    // A player's state of this name stands in for the engine's field.
    const bool of_player = &kind == &rules_.seat && name != "identity";
    if (is_entity_member(name.view(), of_player) || (typed && &kind == &rules_.match))
      given.refuse("the engine uses this name: choose another");
    StateSpec spec = typed ? *inherited : StateSpec{.name = name};
    if (given.is() == CopiedValue::Is::table) {
      Fields parts(given);
      read_spec(spec, given, parts, typed);
      if (const CopiedValue* audience = parts["audience"]) audiences.emplace_back(name, audience);
      if (const CopiedValue* saved = parts["saved"]) read_saved(spec, kind, *saved);
      parts.finish();
    } else {
      read_default(spec, given, typed);
    }
    kind.declare(std::move(spec));
  }
  for (const auto& [name, given] : audiences) {
    for (StateSpec& state : kind.states) {
      if (state.name == name) state.audience = audience(*given);
    }
  }
}

void GameBuilder::read_behaviour(Kind& kind, Fields& fields) {
  const std::string name = kind.name.str();
  read_states(kind, fields);
  if (const CopiedValue* actions = fields["actions"]) {
    for (const CopiedValue& action : actions->fields()) {
      const Name verb = action.blamed([&] { return Name(action.key()); });
      if (&kind == &rules_.match && kind.actions.contains(verb))
        action.refuse("the engine uses this name: choose another");
      kind.actions[verb] = add_function(join_text(name, ":actions.", action.key()), action);
      game_.actions.insert(verb);
    }
  }
  if (const CopiedValue* think = fields["think"]) {
    if (think->is() == CopiedValue::Is::text && game_.thinkers.contains(think->text())) {
      kind.thinker.function = think->text();
    } else {
      // A kind's own thinker goes by the kind's name, so that set_thinker can go back to it.
      if (!is_false(*think) && !game_.thinkers.insert(name).second)
        think->refuse("a thinker has the name of this kind");
      kind.thinker.function = add_function(name, *think);
    }
  }
  if (const CopiedValue* every = fields["think_every"]) {
    kind.thinker.every = kind.thinker.millionths = 0;
    if (!is_false(*every))
      every->blamed([&] { set_period(kind.thinker, every->number(), rules_); });
  }
}

void GameBuilder::read_appearance(Kind& kind, Fields& fields) const {
  if (const CopiedValue* animations = fields["animations"]) {
    for (const CopiedValue& given : animations->fields()) {
      Animation animation{.name = given.blamed([&] { return Name(given.key()); })};
      Fields parts(given);
      for (const CopiedValue& frame : parts.required("frames").items())
        animation.frames.push_back(glyphs_of(frame));
      if (const CopiedValue* time = parts["frame_time"])
        animation.ticks_per_frame = narrow_period(ticks(*time));
      if (const CopiedValue* loops = parts["loops"]) animation.loops = loops->flag();
      parts.finish();
      add_animation(kind, std::move(animation), given);
    }
  }
  if (const CopiedValue* look = fields["look"]; look != nullptr && is_false(*look)) {
    kind.look.reset();
  } else if (look != nullptr) {
    Fields parts(*look);
    kind.look = kind.look.value_or(Look{});
    if (const CopiedValue* glyph = parts["glyph"];
        glyph != nullptr && glyph->is() == CopiedValue::Is::table) {
      add_animation(kind, {.name = "facing", .frames = {glyphs_of(*glyph)}}, *glyph);
      kind.look->glyph = glyph->items().front().text();
      kind.look->animation = "facing";
    }
    read_look(*kind.look, parts);
    parts.finish();
    look->blamed([&] { validate(*kind.look); });
  }
  if (const CopiedValue* given = fields["audience"]) kind.audience = audience(*given);
}

void GameBuilder::declare_thinker(const Declaration& declaration) {
  if (declaration.name.find(':') != std::string::npos) fail("a thinker's name cannot have a colon");
  game_.thinkers.insert(declaration.name);
  rules_.functions[declaration.name] = function(declaration.table);
}

void GameBuilder::declare_player(const Declaration& declaration) {
  Fields fields(declaration.table);
  read_behaviour(rules_.seat, fields);
  if (const CopiedValue* hook = fields["on_join"]) game_.on_join = function(*hook);
  if (const CopiedValue* hook = fields["on_round"]) game_.on_player_round = function(*hook);
  if (const CopiedValue* hook = fields["on_leave"])
    rules_.seat.on_destroy = add_function("seat:on_leave", *hook);
  if (const CopiedValue* hook = fields["on_reload"])
    rules_.on_reload = add_function("seat:on_reload", *hook);
  fields.finish();
}

void GameBuilder::declare_match(const Declaration& declaration) {
  Fields fields(declaration.table);
  read_behaviour(rules_.match, fields);
  if (const CopiedValue* hook = fields["on_round"]) game_.on_match_round = function(*hook);
  fields.finish();
}

const Kind& GameBuilder::parent(const CopiedValue& name) {
  std::vector<std::string> known;
  for (const Declaration& other : *declarations_) {
    if (other.what != "kind" || known.emplace_back(other.name) != name.text()) continue;
    if (extending_ == max_ancestors)
      name.refuse(join_text("a kind can have at most ", max_ancestors, " ancestors"));
    ++extending_;
    declare(other);
    --extending_;
  }
  for (const Kind& kind : rules_.kinds) {
    if (kind.name.view() == name.text()) return kind;
  }
  if (std::find(known.begin(), known.end(), name.text()) != known.end())
    name.refuse("kinds cannot extend one another in a circle");
  name.refuse(join_text("there is no kind ", quote(name.text()), suggest(name.text(), known)));
}

void GameBuilder::declare_kind(const Declaration& declaration) {
  const Name name = declaration.name;
  if (name == rules_.match.name || name == rules_.seat.name || name == "rounds" || name == "choice")
    fail("the engine uses this name: choose another");
  loaded_.kind_places[declaration.name] = declaration.place;
  Fields fields(declaration.table);
  const CopiedValue* extends = fields["extends"];
  // It is listed before it is read, so that a mistake in it is not blamed on all that refer to it.
  Kind& kind = rules_.kinds.emplace_back(extends != nullptr ? parent(*extends).extended(name)
                                                            : Kind{.name = name});
  read_behaviour(kind, fields);
  read_appearance(kind, fields);
  read_physics(kind, fields);
  constexpr std::array<std::pair<std::string_view, std::string Kind::*>, 6> hooks{{
      {"on_spawn", &Kind::on_spawn},
      {"on_touch", &Kind::on_touch},
      {"on_wall", &Kind::on_wall},
      {"on_sleep", &Kind::on_sleep},
      {"on_wake", &Kind::on_wake},
      {"on_destroy", &Kind::on_destroy},
  }};
  for (const auto& [key, member] : hooks) {
    const CopiedValue* hook = fields[key];
    if (hook != nullptr)
      kind.*member = add_function(join_text(declaration.name, ":", key), *hook,
                                  member == &Kind::on_touch ? Arguments::touch : Arguments::plain);
  }
  fields.finish();
}

}  // namespace sametick
