// What a game declares about its players' screens.

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/declare/declarations.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_score_columns = 8;
constexpr std::size_t max_event_looks = 250;

}  // namespace

HudItem GameBuilder::hud_item(const CopiedValue& given) const {
  constexpr std::array<std::string_view, 5> types{"text", "bar", "list", "banner", "countdown"};
  HudItem item;
  Fields fields(given);
  const CopiedValue* content = nullptr;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const CopiedValue* found = fields[types.at(i)];
    if (found == nullptr) continue;
    if (content != nullptr) found->refuse(join_text("the item is already a ", content->key()));
    content = found;
    item.type = static_cast<HudItem::Type>(i);
  }
  if (const CopiedValue* label = fields["label"]) item.label = label->line(max_label_characters);
  if (const CopiedValue* color = fields["color"]) item.color = color->color();
  if (const CopiedValue* full = fields["full"];
      full != nullptr && full->is() == CopiedValue::Is::text) {
    item.full_at = reference(*full, full->text()).reference;
  } else if (full != nullptr) {
    item.full = full->integer(1, std::numeric_limits<std::int32_t>::max());
  }
  const CopiedValue* wording = item.type == HudItem::Type::list ? fields["item"] : nullptr;
  item.shown = condition(fields);
  fields.finish();
  if (content == nullptr)
    given.refuse("an item needs a `text`, `bar`, `list`, `banner` or `countdown`");

  if (item.type == HudItem::Type::text || item.type == HudItem::Type::banner) {
    item.text = text_template(*content);
    return item;
  }
  const Referred referred = reference(*content, content->text());
  const Type type = referred.spec.type;
  item.value = referred.reference;
  if (item.type == HudItem::Type::bar && type != Type::integer && type != Type::fixed)
    content->refuse_type("a state that is a number");
  if (item.type == HudItem::Type::list && (type < Type::list || !referred.spec.fields.empty()))
    content->refuse_type("a state that is a list or a map");
  if (wording != nullptr) item.text = text_template(*wording, &referred.spec);
  if (item.type == HudItem::Type::countdown && item.value.what != Reference::What::timer)
    content->refuse_type(R"(a timer, as in "match.timer.clock")");
  return item;
}

void GameBuilder::declare_hud(const Declaration& declaration) {
  // Two are the engine's.
  constexpr std::size_t limit = HudItem::max_items - 2;
  for (const CopiedValue& given : declaration.table.items()) {
    if (game_.presentation.hud.size() == limit)
      given.refuse(join_text("a HUD can have at most ", limit, " items"));
    game_.presentation.hud.push_back(hud_item(given));
  }
}

void GameBuilder::declare_scoreboard(const Declaration& declaration) {
  std::vector<ScoreColumn>& columns = game_.presentation.scoreboard;
  for (const CopiedValue& given : declaration.table.items()) {
    if (columns.size() == max_score_columns)
      given.refuse(join_text("a scoreboard can have at most ", max_score_columns, " columns"));
    Fields fields(given);
    const CopiedValue& state = fields.required("state");
    const CopiedValue* label = fields["label"];
    const StateSpec spec =
        state.blamed([&] { return referred_state(rules_, Reference::Of::player, state.text()); });
    if (spec.item || !spec.fields.empty()) state.refuse("a column cannot show records or maps");
    columns.push_back({(label != nullptr ? *label : state).line(max_label_characters), spec.name});
    fields.finish();
  }
}

void GameBuilder::declare_event(const Declaration& declaration) {
  EventLook look{.name = declaration.name};
  if (look.name == "announce" || look.name == "round_over")
    fail("the engine uses this name: choose another");
  if (game_.event_audiences.size() == max_event_looks)
    fail("a game can have at most ", max_event_looks, " events");
  Audience& declared = game_.event_audiences[look.name];
  Fields fields(declaration.table);
  if (const CopiedValue* given = fields["audience"]) declared = audience(*given);
  if (const CopiedValue* text = fields["text"]) look.text = text->line(max_line_characters);
  if (const CopiedValue* color = fields["color"]) look.color = color->color();
  if (const CopiedValue* frames = fields["frames"]) {
    Animation animation{.name = look.name};
    for (const CopiedValue& frame : frames->one_or_more())
      animation.frames.push_back({look.frames.emplace_back(frame.text())});
    frames->blamed([&] { validate(animation); });
  }
  if (const CopiedValue* time = fields["frame_time"])
    look.ticks_per_frame = narrow_period(ticks(*time));
  if (const CopiedValue* radius = fields["radius"]) {
    look.radius = radius->fixed();
    if (look.radius < 0 || look.radius > 64) radius->refuse_type("a number from 0 to 64");
  }
  fields.finish();
  game_.presentation.events.push_back(std::move(look));
}

}  // namespace sametick
