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
  if (const CopiedValue* blocks = fields["blocks_walkers"]) kind.blocks_walkers = blocks->flag();
  if (const CopiedValue* radius = fields["waking_radius"]) kind.waking_radius = radius->fixed();
}

}  // namespace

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

void GameBuilder::read_kind_display(const Kind& kind, Fields& fields) {
  std::vector<KindDisplay>& displays = game_.presentation.kinds;
  const Name parent = kind.ancestors.empty() ? Name() : kind.ancestors.back();
  const auto inherited = std::ranges::find(displays, parent, &KindDisplay::name);
  KindDisplay display = inherited != displays.end() ? *inherited : KindDisplay{};
  display.name = kind.name;
  if (const CopiedValue* sight = fields["gives_sight"]) {
    display.sight = sight->fixed();
    if (display.sight < 0 || display.sight > Limits::sight)
      sight->refuse_type("a number from 0 to 256");
  }
  const CopiedValue* looks = fields["looks"];
  for (const CopiedValue& given :
       looks != nullptr ? looks->fields() : std::span<const CopiedValue>()) {
    const auto state = std::ranges::find_if(
        kind.states, [&](const StateSpec& spec) { return spec.name.view() == given.key(); });
    if (state == kind.states.end() || state->type != Type::flag)
      given.refuse("the kind has no boolean state of this name");
    Fields parts(given);
    Look look = kind.look.value_or(Look{});
    read_look(look, parts);
    parts.finish();
    given.blamed([&] { validate(look); });
    std::erase_if(display.looks, [&](const StateLook& old) { return old.state == state->name; });
    display.looks.push_back({state->name, look});
  }
  if (display.sight > 0 && !kind.look) fail("only a kind with a look can give sight");
  if (display.sight > 0 || !display.looks.empty()) displays.push_back(std::move(display));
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
  read_kind_display(kind, fields);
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
