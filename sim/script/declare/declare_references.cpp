// How a game's screens refer to the world: references, texts with blanks, and conditions.

#include <algorithm>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/content/map/decimal.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/script/declare/declarations.hpp"

namespace sametick {
namespace {

constexpr std::size_t max_conditions = 8;
constexpr std::array<std::string_view, 3> owners{"match.", "player.", "entity."};

/// The state that a screen is to show, from the first of the kinds that has it and lets it be seen.
const StateSpec& shown_state(std::span<const Kind> kinds, std::string_view owner,
                             std::string_view name) {
  std::vector<std::string> known;
  for (const Kind& kind : kinds) {
    for (const StateSpec& state : kind.states) {
      if (known.emplace_back(state.name.view()) == name &&
          state.audience.who != Audience::Who::nobody)
        return state;
    }
  }
  if (std::find(known.begin(), known.end(), name) != known.end())
    fail("nobody is in the audience of the state ", quote(name));
  fail(owner, " ", quote(name), suggest(name, known));
}

bool has_state(std::span<const Kind> kinds, std::string_view name) {
  return std::ranges::any_of(kinds, [&](const Kind& kind) {
    return std::ranges::any_of(kind.states,
                               [&](const StateSpec& state) { return state.name.view() == name; });
  });
}

std::string_view take_word(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of(".["), text.size());
  return std::exchange(text, text.substr(end)).substr(0, end);
}

/// Follows the `.name` or `[3]` at the start of a text.
void take_step(Referred& referred, std::string_view& rest, const Rules& rules) {
  const StateSpec from = referred.spec;
  if (rest.front() == '[') {
    const std::size_t close = rest.find(']');
    const auto place =
        close != std::string_view::npos ? parse_integer(rest.substr(1, close - 1)) : std::nullopt;
    if (!place || (from.type != Type::list && from.key_type != Type::integer))
      fail("only a whole number can stand in `[]`, after a list or a map with such keys");
    rest.remove_prefix(close + 1);
    referred.reference.path.emplace_back(
        from.type == Type::list ? std::max<std::int64_t>(*place, 0) - 1 : *place);
    referred.spec = item_spec(from);
    return;
  }
  rest.remove_prefix(1);
  const std::string name(take_word(rest));
  referred.reference.path.emplace_back(name);
  if (from.type == Type::entity) {
    referred.reference.leaves_viewer = true;
    if (has_state({&rules.seat, 1}, name)) {
      referred.spec = referred_state(rules, Reference::Of::player, name);
    } else if (name == "name" && !has_state(rules.kinds, name)) {
      referred.spec = {.type = Type::text};
    } else {
      referred.spec = referred_state(rules, Reference::Of::entity, name);
    }
  } else if (from.type == Type::map) {
    referred.spec = *part_spec(from, name);
    if (referred.spec.audience.who == Audience::Who::nobody)
      fail("nobody is in the audience of the field ", quote(name));
  } else {
    fail("only a record, a map or an entity has a ", quote(name));
  }
}

Referred take_root(std::string_view& rest, const Rules& rules, const StateSpec* items) {
  constexpr std::string_view timer = "timer.";
  std::string_view after = rest;
  if (const std::string_view word = take_word(after); word == "item" || word == "key") {
    if (items == nullptr) fail("there is no ", quote(word), " here, since nothing is listed");
    rest = after;
    if (word == "item") return {{Reference::Of::item}, item_spec(*items)};
    return {{Reference::Of::key},
            {.type = items->type == Type::map ? items->key_type : Type::integer}};
  }
  const auto owner = std::ranges::find_if(
      owners, [&](std::string_view prefix) { return rest.starts_with(prefix); });
  if (owner == owners.end())
    fail(quote(rest), R"( must start with "match.", "player." or "entity.")");
  const auto of = static_cast<Reference::Of>(owner - owners.begin());
  const std::string_view whole = std::exchange(rest, {}).substr(owner->size());
  if (whole.starts_with(timer))
    return {{of, Reference::What::timer, whole.substr(timer.size())}, {.type = Type::unset}};
  if (whole == "team") return {{of, Reference::What::team}, {.type = Type::name}};
  if (whole == "name" && of == Reference::Of::player)
    return {{of, Reference::What::player_name}, {.type = Type::text}};
  // The name of a state may itself hold a dot.
  const bool is_whole = has_state(rules.kinds, whole) || has_state({&rules.seat, 1}, whole) ||
                        has_state({&rules.match, 1}, whole);
  if (!is_whole) rest = whole;
  const StateSpec& state = referred_state(rules, of, is_whole ? whole : take_word(rest));
  return {{of, Reference::What::state, state.name}, state};
}

bool starts_reference(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(".[}"));
  return word == "item" || word == "key" ||
         std::ranges::any_of(owners,
                             [&](std::string_view owner) { return text.starts_with(owner); });
}

Value constant_of(std::string_view text) {
  if (text.size() >= 2 && (text.front() == '\'' || text.front() == '"') &&
      text.back() == text.front())
    return std::string(text.substr(1, text.size() - 2));
  if (text == "true" || text == "false") return text == "true";
  if (const std::optional<std::int64_t> whole = parse_integer(text)) return *whole;
  if (const std::optional<std::int64_t> steps = parse_decimal(text))
    return Value::from_steps(*steps);
  fail(quote(text), " is no reference, number, 'text', true or false");
}

}  // namespace

StateSpec item_spec(const StateSpec& items) {
  return items.item ? *items.item : StateSpec{.type = items.item_type};
}

const StateSpec& referred_state(const Rules& rules, Reference::Of of, std::string_view name) {
  if (of == Reference::Of::entity) return shown_state(rules.kinds, "no kind has a state", name);
  if (of == Reference::Of::match)
    return shown_state({&rules.match, 1}, "the match has no state", name);
  return shown_state({&rules.seat, 1}, "a player has no state", name);
}

Referred GameBuilder::reference(const CopiedValue& given, std::string_view text,
                                const StateSpec* items) const {
  return given.blamed([&] {
    Referred referred = take_root(text, rules_, items);
    while (!text.empty()) take_step(referred, text, rules_);
    return referred;
  });
}

Template GameBuilder::text_template(const CopiedValue& given, const StateSpec* items,
                                    Braces braces) const {
  Template pieces;
  for (std::string_view rest = given.line(max_line_characters); !rest.empty();) {
    std::size_t open = rest.find('{');
    while (braces == Braces::may_be_text && open != std::string_view::npos &&
           !starts_reference(rest.substr(open + 1)))
      open = rest.find('{', open + 1);
    TextPiece& piece = pieces.emplace_back(TextPiece{std::string(rest.substr(0, open))});
    if (open == std::string_view::npos) break;
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) given.refuse("a `{` has no `}`");
    piece.blank = reference(given, rest.substr(open + 1, close - open - 1), items).reference;
    rest.remove_prefix(close + 1);
  }
  return pieces;
}

void GameBuilder::add_tests(Condition& condition, const CopiedValue& given, bool negated,
                            const StateSpec* items) const {
  if (given.one_or_more().size() > max_conditions)
    given.refuse(join_text("there can be at most ", max_conditions, " conditions"));
  for (const CopiedValue& each : given.one_or_more()) {
    const std::string_view text = each.text();
    const std::size_t start = text.find_first_of("<>=~");
    const Reference left = reference(each, trimmed(text.substr(0, start)), items).reference;
    if (start == std::string_view::npos) {
      (negated ? condition.unless : condition.when).push_back(left);
      continue;
    }
    const std::string_view sign =
        text.substr(start, text.substr(start + 1).starts_with('=') ? 2 : 1);
    if (sign == "=" || sign == "~") each.refuse("a comparison takes ==, ~=, <, <=, > or >=");
    Condition::Comparison comparison{.left = left,
                                     .if_less = sign.front() == '<',
                                     .if_equal = sign.size() == 2,
                                     .if_greater = sign.front() == '>',
                                     .negated = negated != (sign == "~=")};
    const std::string_view right = trimmed(text.substr(start + sign.size()));
    if (starts_reference(right)) {
      comparison.right = reference(each, right, items).reference;
    } else {
      comparison.constant = each.blamed([&] { return constant_of(right); });
    }
    condition.comparisons.push_back(std::move(comparison));
  }
}

Condition GameBuilder::condition(Fields& fields, const StateSpec* items) const {
  Condition shown;
  if (const CopiedValue* given = fields["when"]) add_tests(shown, *given, false, items);
  if (const CopiedValue* given = fields["unless"]) add_tests(shown, *given, true, items);
  if (const CopiedValue* given = fields["audience"]) shown.audience = audience(*given);
  return shown;
}

}  // namespace sametick
