#include "sim/replay/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/short_id.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/core/world_observer.hpp"

namespace sametick::replay {

void Wording::learn(const World& world, EntityId id) {
  if (!world.exists(id)) return;
  Known& known = known_[id];
  known.kind = world.kind(id).name;
  if (const std::string_view name = player_name_of(world, id); !name.empty()) known.player = name;
  if (known.kind == world.rules().seat.name) players_[world.player(id).number] = known.player;
}

void Wording::learn_within(const World& world, const Value& value) {
  if (value.type() == Type::entity) learn(world, value.entity());
  if (is_container(value))
    value.for_each_item([&](const Value& item) { learn_within(world, item); });
}

void Wording::learn(const World& world, std::span<const Difference> differences) {
  for (const EntityId seat : world.seats()) {
    learn(world, seat);
    learn(world, world.controlled_by(seat));
  }
  for (const Difference& difference : differences) {
    learn(world, difference.entity);
    learn_within(world, difference.expected);
    learn_within(world, difference.actual);
  }
}

void Wording::learn_players(const SavedWorld& world) {
  for (const SavedEntity& entity : world.entities) {
    for (const SavedField& field : entity.fields) {
      if (field.name == "player.name") known_[entity.id] = {entity.kind, field.value.text()};
    }
  }
}

std::string Wording::entity(EntityId id, const Name& kind) const {
  const auto found = known_.find(id);
  if (found != known_.end() && (kind.empty() || kind == found->second.kind))
    return entity_title(id, found->second.kind, found->second.player);
  return entity_title(id, kind.empty() ? "entity" : kind, {});
}

std::string Wording::player(PlayerNumber number) const {
  const auto found = players_.find(number);
  return found != players_.end() ? "player " + printable(found->second)
                                 : join_text("player ", static_cast<int>(number));
}

std::string Wording::field(std::string_view name, const Name& kind) {
  if (name == "player.partner") return kind == "seat" ? "entity" : "player";
  return printable(name);
}

std::string Wording::seconds(double ticks) const {
  std::string text = fmt::format("{:.2f}", ticks / tick_rate_);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + " s";
}

std::string Wording::timer(const Value& parts, Tick now) const {
  if (!parts.is_set()) return "not running";
  const auto part = [&](std::size_t index) {
    return index < parts.item_count() ? static_cast<double>(parts.item(index).integer()) : 0;
  };
  const double period = part(1) + part(2) / 1e6;
  return join_text("due in ", seconds(part(0) - static_cast<double>(now.count)),
                   period > 0 ? " and every " + seconds(period) : "");
}

std::string Wording::call(const Name& name, std::span<const Value> arguments) const {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const Value& argument : arguments) texts.push_back(value(argument));
  return join_text(printable(name.view()), "(", comma_list(texts), ")");
}

std::string Wording::buttons(std::int64_t bits) const {
  std::string text;
  for (std::size_t bit = 0; bit < Input::max_buttons; ++bit) {
    if ((bits >> bit & 1) == 0) continue;
    const bool named = bit < buttons_.size() && !buttons_[bit].empty();
    text +=
        (text.empty() ? "" : "+") + (named ? printable(buttons_[bit]) : join_text("button", bit));
  }
  return text.empty() ? "none" : text;
}

std::string Wording::value(const Value& value, std::string_view field, Tick now) const {
  const Type type = value.type();
  if (field.starts_with("timer.") && (type == Type::list || type == Type::unset))
    return timer(value, now);
  if (field.starts_with("action.") && type == Type::list && value.item_count() >= 2) {
    const List& parts = value.list();
    return join_text(call(parts[0].name(), std::span(parts).subspan(2)), " due in ",
                     seconds(static_cast<double>(parts[1].integer() - now.count)));
  }
  if (type == Type::integer) {
    if (field == "thinker.every") return seconds(static_cast<double>(value.integer()));
    if (field == "thinker.from") return value == INT64_MAX ? "never" : "tick " + to_string(value);
    if (field == "look.color") return fmt::format("#{:06x}", value.integer());
    if (field == "input.buttons" || field == "input.pressed" || field == "input.released")
      return buttons(value.integer());
  }
  if (type == Type::fixed && field == "player.lag") return seconds(value.fixed().to_double());
  if (type == Type::unset) return "nil";
  if (type == Type::entity) return value.entity() ? entity(value.entity()) : "nil";
  if (!is_container(value)) return to_string(value);
  std::vector<std::string> items;
  value.for_each_item([&](const Value& item) { items.push_back(this->value(item)); });
  if (type == Type::list) return join_text("[", comma_list(items), "]");
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Value& key = value.key(index);
    items[index].insert(
        0, (key.type() == Type::text ? printable(key.text()) : this->value(key)) + " = ");
  }
  return join_text("{", comma_list(items), "}");
}

std::string Wording::difference(const Difference& difference, Tick now) const {
  const Value& actual = difference.actual;
  const Value& expected = difference.expected;
  const bool types_differ =
      actual.is_set() && expected.is_set() && actual.type() != expected.type();
  const auto side = [&](const Value& given) {
    return value(given, difference.field, now) +
           (types_differ ? join_text(" (", to_string(given.type()), ")") : "");
  };
  return join_text(difference.entity ? entity(difference.entity, difference.kind) + ": " : "",
                   field(difference.field, difference.kind), " is ", side(actual), ", was ",
                   side(expected));
}

std::string Wording::command(const Command& command) const {
  if (const auto* set = std::get_if<SetInput>(&command)) {
    const auto short_text = [](Vec vector) {
      return fmt::format("({:.2g}, {:.2g})", vector.x.to_double(), vector.y.to_double());
    };
    const Input& input = set->input;
    return join_text(player(set->player), ": move ", short_text(input.move()),
                     input.aim_angle != 0 ? ", aim " + short_text(input.aim()) : "",
                     input.buttons != 0 ? ", holds " + buttons(input.buttons) : "",
                     input.taps != 0 ? ", taps " + buttons(input.taps) : "");
  }
  if (const auto* join = std::get_if<Join>(&command))
    return join_text("player ", printable(join->name), " joins", join->bot ? ", a bot" : "");
  if (const auto* leave = std::get_if<Leave>(&command)) return player(leave->player) + " leaves";
  if (const auto* choose = std::get_if<Choose>(&command))
    return player(choose->player) + " chooses " + call(choose->choice, choose->arguments);
  if (const auto* load = std::get_if<LoadSaved>(&command))
    return player(load->player) + ": the saved states are loaded again";
  if (const auto* page = std::get_if<SetRanks>(&command))
    return join_text("leaderboard ", printable(page->board.view()), ": ",
                     page->player ? "the places around " + player(*page->player) : "the top");
  if (const auto* set = std::get_if<SetLag>(&command))
    return join_text(player(set->player), ": sees the world ", seconds(set->lag.to_double()),
                     " late");
  const auto& operate = std::get<Operate>(command);
  return "operator: " + call(operate.action, operate.arguments);
}

std::string Wording::event(const Event& event) const {
  std::string text = printable(event.name.view());
  for (const Field& field : event.fields)
    text += join_text(" ", printable(field.name.view()), "=", value(field.value));
  if (event.position) text += " at " + to_string(*event.position);
  return text;
}

std::string Wording::fault(const Fault& fault) const {
  return (fault.entity ? entity(fault.entity, fault.kind) + ": " : "") + printable(fault.message);
}

bool is_bookkeeping(std::string_view field) {
  constexpr std::array<std::string_view, 10> hidden{
      "contact",      "input.pressed", "input.released",     "sleep.asked",  "sleep.roused",
      "sleep.waking", "status",        "thinker.millionths", "thinker.from", "player.identity"};
  return std::ranges::any_of(hidden,
                             [&](std::string_view whole) { return is_within(field, whole); });
}

std::string comma_list(std::span<const std::string> parts) {
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace sametick::replay
