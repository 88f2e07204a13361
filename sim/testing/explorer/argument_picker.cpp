#include "sim/testing/explorer/argument_picker.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/screen/resolve.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick::explorer {
namespace {

/// Small numbers lie inside instructions, so they are taken from the text.
void add_numbers(std::string_view text, std::set<std::int64_t>& numbers) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t at = text.find_first_of(digits); at != std::string_view::npos;
       at = text.find_first_of(digits, text.find_first_not_of(digits, at))) {
    std::int64_t number = 0;
    std::from_chars(text.data() + at, text.data() + text.size(), number);
    numbers.insert(number);
  }
}

}  // namespace

ArgumentPicker::ArgumentPicker(Match& match)
    : world_(match.world()), presentation_(match.presentation()) {
  Sandbox& sandbox = match.sandbox();
  const Interpreter::Scope scope(sandbox);
  std::set<std::string> quoted{""};
  std::set<std::string> texts{""};
  std::set<std::int64_t> numbers{0};
  for (const auto& [script, source] : match.setup().source.scripts) {
    if (script.starts_with("vendor/")) continue;
    add_numbers(source, numbers);
    try {
      for (const CompiledScript::Function& function : sandbox.compiled(script).functions()) {
        for (const bytecode::Constant& constant : function.prototype->constants) {
          if (!constant.is_text() || !is_utf8(constant.bytes)) continue;
          if (texts.insert(constant.bytes).second &&
              (source.find(join_text("\"", constant.bytes, "\"")) != std::string::npos ||
               source.find(join_text("'", constant.bytes, "'")) != std::string::npos))
            quoted.insert(constant.bytes);
        }
      }
    } catch (const Error&) {
      // The game has loaded without that script.
      continue;
    }
  }
  quoted_.assign(quoted.begin(), quoted.end());
  texts_.assign(texts.begin(), texts.end());
  numbers_.assign(numbers.begin(), numbers.end());
}

Choose ArgumentPicker::choose(PlayerNumber player, Random& random) const {
  if (!presentation_.menus.empty() && world_.seat(player) && random.percent(50)) {
    const Cell pointed = Cell::at(value({}, Type::vector, random).vector());
    const std::vector<Choose> offered = screen::all_choices(random.pick(presentation_.menus),
                                                            presentation_, world_, player, pointed);
    if (!offered.empty()) return random.pick(offered);
  }
  const Choice& choice = random.pick(world_.rules().choices);
  Choose made{player, choice.name};
  for (const StateSpec& spec : choice.arguments)
    made.arguments.push_back(value(spec, spec.type, random));
  return made;
}

Value ArgumentPicker::value(const StateSpec& spec, Type type, Random& random) const {
  constexpr std::int64_t widest_fixed = 32767;
  switch (type) {
    case Type::integer: return number(spec, random);
    case Type::fixed: {
      const std::int64_t whole = std::clamp(number(spec, random), -widest_fixed, widest_fixed - 1);
      const std::int64_t part = whole < spec.max && random.percent(30) ? Fixed::scale / 2 : 0;
      return Fixed::from_raw(whole * Fixed::scale + part);
    }
    case Type::flag: return random.percent(50);
    case Type::entity: return entity(random);
    case Type::vector: {
      if (random.percent(40)) return world_.position(entity(random));
      // A client may name a place beyond the map.
      const int margin = random.percent(10) ? 2 : 0;
      const auto x = static_cast<int>(random.between(-margin, world_.map().width() + margin - 1));
      const auto y = static_cast<int>(random.between(-margin, world_.map().height() + margin - 1));
      return Cell{x, y}.middle();
    }
    case Type::name: {
      const std::string name = text(spec.max_size, random);
      return name.size() <= Name::max_bytes ? Name(name) : Name();
    }
    case Type::text: return text(spec.max_size, random);
    default: break;
  }
  std::vector<std::pair<Value, Value>> entries;
  entries.reserve(spec.fields.size());
  for (const StateSpec& field : spec.fields)
    entries.emplace_back(field.name, value(field, field.type, random));
  if (!entries.empty()) return Value::map(std::move(entries));
  const std::size_t most = spec.item || random.percent(90) ? 4 : 64;
  List items(random.below(std::min<std::size_t>(spec.max_size, most) + 1));
  for (Value& item : items)
    item = spec.item ? value(*spec.item, spec.item->type, random)
                     : value(spec, spec.item_type, random);
  if (type == Type::list) return items;
  Value map = Value::map({});
  for (Value& item : items) {
    const Value key = value({}, spec.key_type, random);
    const bool is_text = key.type() == Type::text || key.type() == Type::name;
    map =
        map.with_entry(is_text ? Value(std::string(first_characters(shown::display(key), 6))) : key,
                       std::move(item));
  }
  return map;
}

std::int64_t ArgumentPicker::number(const StateSpec& spec, Random& random) const {
  constexpr std::uint64_t few_values = 32;
  if (static_cast<std::uint64_t>(spec.max) - static_cast<std::uint64_t>(spec.min) < few_values)
    return random.between(spec.min, spec.max);
  const std::size_t way = random.below(10);
  const Value state = any_state(random);
  const std::int64_t wanted = way == 0   ? (random.percent(50) ? spec.min : spec.max)
                              : way == 1 ? random.between(spec.min, spec.max)
                              : way <= 4 ? random.pick(numbers_)
                              : way == 5 && state.type() == Type::integer ? state.integer()
                                                                          : random.between(-1, 9);
  return std::clamp(wanted, spec.min, spec.max);
}

std::string ArgumentPicker::text(std::size_t most_characters, Random& random) const {
  const Value state = any_state(random);
  std::string picked = random.pick(random.percent(65) ? quoted_ : texts_);
  if (state.type() == Type::text && random.percent(50)) picked = state.text();
  if (state.type() == Type::name && random.percent(50)) picked = state.name().str();
  if (random.percent(2)) picked = std::string(most_characters, '%');
  return std::string(first_characters(picked, most_characters));
}

EntityId ArgumentPicker::entity(Random& random) const {
  if (random.percent(60)) return random.pick(world_.seats());
  const std::vector<EntityId> ids = world_.entities(random.pick(world_.kinds())->name);
  return ids.empty() ? random.pick(world_.seats()) : random.pick(ids);
}

Value ArgumentPicker::any_state(Random& random) const {
  const EntityId seat = random.pick(world_.seats());
  const std::array owners{world_.match(), seat, world_.controlled_by(seat)};
  const EntityId owner = random.pick(owners);
  if (!owner || world_.states(owner).empty()) return {};
  Value state = random.pick(world_.states(owner));
  while (is_container(state) && state.item_count() != 0) {
    const std::size_t index = random.below(state.item_count());
    state = state.type() == Type::map && random.percent(30) ? Value(state.key(index))
                                                            : state.item(index);
  }
  return state;
}

}  // namespace sametick::explorer
