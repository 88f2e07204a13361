// What a game declares about its menus, and about the choices that take a place or an entity.

#include <algorithm>

#include "base/text/fail_unknown.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/declare/declarations.hpp"

namespace sametick {
namespace {

const Choice& choice_named(const CopiedValue& name, const Rules& rules) {
  const auto found = std::ranges::find(rules.choices, name.name(), &Choice::name);
  if (found != rules.choices.end()) return *found;
  name.blamed([&] {
    fail_unknown("there is no choice", name.text(), rules.choices,
                 [](const Choice& choice) { return choice.name.view(); });
  });
  return *found;
}

/// What the player's client adds to the arguments.
List pointed_arguments(Pointing::Target target) {
  if (target == Pointing::Target::entity) return {EntityId::from_parts(1, 0)};
  return List(target == Pointing::Target::box ? 2 : 1, Vec{});
}

bool converts(Type from, Type to) {
  const auto both = [&](Type a, Type b) {
    return (from == a && to == b) || (from == b && to == a);
  };
  return from == to || both(Type::name, Type::text) || both(Type::integer, Type::fixed);
}

/// `first` is the type of an argument that comes from the world, or unset if there is none.
void check_arguments(Choice choice, Type first, const List& arguments,
                     const Presentation& presentation) {
  if (first != Type::unset) {
    if (choice.arguments.empty() || !converts(first, choice.arguments.front().type))
      fail("the first argument of choice ", quote(choice.name.view()),
           " must take a value of type ", to_string(first));
    choice.arguments.erase(choice.arguments.begin());
  }
  const auto pointing = std::ranges::find(presentation.pointings, choice.name, &Pointing::choice);
  if (pointing != presentation.pointings.end()) {
    const std::size_t pointed = pointed_arguments(pointing->target).size();
    if (choice.arguments.size() < pointed) fail("the choice has no argument left to point with");
    choice.arguments.resize(choice.arguments.size() - pointed);
  }
  conform(arguments, choice);
}

}  // namespace

void GameBuilder::read_pointing(const Choice& choice, Fields& fields) {
  constexpr std::array<std::string_view, 3> targets{"cell", "entity", "box"};
  const CopiedValue* target = fields["point"];
  if (target == nullptr) return;
  Pointing pointing{choice.name, static_cast<Pointing::Target>(target->one_of(targets)),
                    choice.name.str()};
  const List pointed = pointed_arguments(pointing.target);
  if (choice.arguments.size() < pointed.size() ||
      !std::ranges::all_of(
          std::span(choice.arguments).last(pointed.size()),
          [&](const StateSpec& spec) { return spec.type == pointed.front().type(); }))
    target->refuse(
        "the last argument must be a vec for a cell, or an entity, or two vecs for a box");
  if (const CopiedValue* label = fields["label"])
    pointing.label = label->line(max_label_characters);
  game_.presentation.pointings.push_back(std::move(pointing));
  if (const CopiedValue* keys = fields["keys"]) {
    keys->blamed([&] { check_arguments(choice, Type::unset, {}, game_.presentation); });
    for (const CopiedValue& key : keys->one_or_more())
      game_.presentation.pointings.back().keys.push_back(read_key(key));
  }
}

MenuEntry GameBuilder::menu_entry(const CopiedValue& given) const {
  Fields fields(given);
  MenuEntry entry;
  StateSpec listed{.type = Type::map, .item_type = Type::entity, .key_type = Type::entity};
  if (const CopiedValue* each = fields["each_player"]) entry.each_player = each->flag();
  if (const CopiedValue* each = entry.each_player ? nullptr : fields["each"]) {
    Referred referred = reference(*each, each->text());
    listed = std::move(referred.spec);
    entry.each = referred.reference;
    if (listed.type < Type::list || !listed.fields.empty()) each->refuse_type("a list or a map");
  }
  const StateSpec* items = entry.each_player || entry.each ? &listed : nullptr;
  if (const CopiedValue* label = entry.each_player ? fields["label"] : &fields.required("label")) {
    entry.label_blanks = text_template(*label, items, Braces::may_be_text);
    entry.label = label->text();
  }
  if (const CopiedValue* where = entry.each_player ? fields["where"] : nullptr) {
    entry.where = where->blamed(
        [&] { return referred_state(rules_, Reference::Of::player, where->text()).name; });
  }
  Type first = items == nullptr           ? Type::unset
               : listed.type == Type::map ? listed.key_type
                                          : Type::integer;
  if (const CopiedValue* pass = fields["pass"]) {
    const Referred passed = reference(*pass, pass->text(), items);
    entry.pass = passed.reference;
    first = passed.spec.type == Type::unset ? Type::integer : passed.spec.type;
  }
  if (const CopiedValue* arguments = fields["arguments"]) {
    for (const CopiedValue& argument : arguments->one_or_more())
      entry.arguments.push_back(argument.value());
  }
  entry.shown = condition(fields, items);
  if (const CopiedValue* enabled = fields["enabled"])
    add_tests(entry.enabled, *enabled, false, items);
  const CopiedValue* name = fields["choice"];
  fields.finish();
  if (name == nullptr) return entry;
  const Choice& choice = choice_named(*name, rules_);
  entry.choice = choice.name;
  given.blamed([&] { check_arguments(choice, first, entry.arguments, game_.presentation); });
  return entry;
}

void GameBuilder::declare_menu(const Declaration& declaration) {
  constexpr std::array<std::string_view, 5> positions{"center", "top", "bottom", "left", "right"};
  if (game_.presentation.menus.size() == Menu::max_menus)
    fail("a game can have at most ", Menu::max_menus, " menus");
  Menu menu{.name = declaration.name, .title = declaration.name};
  Fields fields(declaration.table);
  if (const CopiedValue* title = fields["title"]) {
    menu.title_blanks = text_template(*title, nullptr, Braces::may_be_text);
    menu.title = title->text();
  }
  if (const CopiedValue* key = fields["key"]) menu.key = read_key(*key);
  if (const CopiedValue* position = fields["position"])
    menu.position = static_cast<Menu::Position>(position->one_of(positions));
  if (const CopiedValue* stays = fields["stays_open"]) menu.stays_open = stays->flag();
  if (const CopiedValue* choice = fields["on_close"]) {
    menu.on_close = choice->name();
    choice->blamed([&] { conform({}, choice_named(*choice, rules_)); });
  }
  const CopiedValue* text = fields["text"];
  for (const CopiedValue& paragraph :
       text != nullptr ? text->one_or_more() : std::span<const CopiedValue>()) {
    if (menu.text.size() == Menu::max_entries)
      paragraph.refuse(join_text("a menu can have at most ", Menu::max_entries, " paragraphs"));
    menu.text.push_back(paragraph.is() == CopiedValue::Is::table
                            ? hud_item(paragraph)
                            : HudItem{.text = text_template(paragraph)});
    if (menu.text.back().type != HudItem::Type::text)
      paragraph.refuse("a paragraph needs a `text`");
  }
  menu.shown = condition(fields);
  for (const CopiedValue& entry : fields.required("entries").items()) {
    if (menu.entries.size() == Menu::max_entries)
      entry.refuse(join_text("a menu can have at most ", Menu::max_entries, " entries"));
    menu.entries.push_back(menu_entry(entry));
  }
  fields.finish();
  game_.presentation.menus.push_back(std::move(menu));
}

}  // namespace sametick
