#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/simulation.hpp"
#include "sim/core/values/button_edges.hpp"

namespace sametick {

void Simulation::apply(std::span<const Command> commands) {
  for (const Command& command : commands) {
    if (observer != nullptr) observer->begin_command(command);
    try {
      std::visit([&](const auto& specific) { apply(specific); }, command);
    } catch (const Error& error) {
      fault({}, error.what());
    }
  }
}

EntityId Simulation::seat_for(PlayerNumber player) const {
  const EntityId seat = world->seat(player);
  if (!seat) fail("a command came for player ", static_cast<int>(player), ", who has not joined");
  return seat;
}

void Simulation::list_seats() {
  seats = seat_by_number;
  std::erase(seats, EntityId{});
  settled_audiences.clear();
}

void Simulation::apply(const Join& join) {
  const auto number = static_cast<std::size_t>(join.player);
  const std::uint32_t limit = catalog->rules.limits.players;
  if (number >= limit) fail("player ", number, " cannot join: the limit is ", limit, " players");
  if (world->seat(join.player)) fail("player ", number, " has already joined");
  Player player{join.player, join.name, join.identity, join.bot, catalog->rules.sight};
  check_player(player);
  const SavedStates saved = fit_saved(join.player, join.saved);

  // A seat is live at once, so that the commands after this one find it as any other.
  const Slot slot = spawn(seat_kind, {});
  spawning.pop_back();
  store.heads[slot].life = Life::live;
  joining.push_back(slot);
  schedule_thinker(slot);
  next_report.spawned.push_back(store.id(slot));
  store.edit_extra(slot).player = std::move(player);
  seat_by_number.resize(std::max(seat_by_number.size(), number + 1));
  seat_by_number[number] = store.id(slot);
  list_seats();
  install_saved(slot, saved, join.saved);
  call_hook(slot, &KindEntry::on_spawn);
}

void Simulation::apply(const Leave& leave) {
  const Slot slot = seat_for(leave.player).slot();
  give_input(slot, {});
  destroy(slot, Life::dying);
  seat_by_number[static_cast<std::size_t>(leave.player)] = {};
  list_seats();
}

void Simulation::apply(const SetInput& command) {
  give_input(seat_for(command.player).slot(), command.input);
}

void Simulation::apply(const SetLag& command) {
  const Slot seat = seat_for(command.player).slot();
  store.edit_extra(seat).player.lag = std::clamp<Fixed>(command.lag, 0, TickRate::max);
}

void Simulation::apply(const Choose& choose) {
  const EntityId seat = seat_for(choose.player);
  const std::vector<Choice>& choices = catalog->rules.choices;
  const auto choice = std::find_if(choices.begin(), choices.end(), [&](const Choice& known) {
    return known.name == choose.choice;
  });
  if (choice == choices.end()) fail("there is no choice ", quote(choose.choice.view()));
  const List arguments = conform(choose.arguments, *choice);
  wake(seat.slot());
  call(catalog->function(choice->function), {.self = seat, .arguments = arguments});
}

void Simulation::apply(const Operate& operate) {
  const Slot match = world->match().slot();
  const FunctionIndex function = store.entry(match).action(operate.action);
  if (function == 0) fail("the match has no action ", quote(operate.action.view()));
  check_arguments(operate.arguments);
  wake(match);
  call(function, {.self = store.id(match), .arguments = operate.arguments});
}

void Simulation::give_input(Slot slot, const Input& input) {
  const bool is_seat = store.heads[slot].kind == seat_kind;
  if (is_seat && store.alive(store.extra(slot).partner))
    give_input(store.extra(slot).partner.slot(), input);

  const Steering& before = store.extra(slot).steering;
  const Fixed facing = store.cold[slot].facing;
  const Fixed new_facing =
      before.controller.mode == Controller::Mode::off ? facing : steer_facing(facing, input);
  if (input == before.input && new_facing == facing) return;

  Extra& extra = store.edit_input(slot);
  const std::uint16_t was_down = extra.steering.input.buttons;
  const auto has_edges = [&] {
    return (extra.pressed | extra.released | extra.pressed_late | extra.released_late) != 0;
  };
  const bool had_edges = has_edges();
  // An edge that its thinker can no longer see in this tick would be lost, so it waits.
  const Head& head = store.heads[slot];
  const bool missed_turn =
      slot < turn || (phase == Phase::from_think && (head.asleep || head.waking));
  const bool late = missed_turn && caller != store.id(slot);
  (late ? extra.pressed_late : extra.pressed) |= presses(was_down, input);
  (late ? extra.released_late : extra.released) |= releases(was_down, input);
  if (!had_edges && has_edges()) with_input_edges.push_back(slot);
  extra.steering.input = held_part(input);
  store.cold[slot].facing = new_facing;
  keep_awake_unless_self(slot);
}

List conform(const List& arguments, const Choice& choice) try {
  if (arguments.size() > choice.arguments.size())
    fail("it takes ", choice.arguments.size(), " arguments, not ", arguments.size());
  List fitted;
  for (const StateSpec& spec : choice.arguments) {
    const bool given = fitted.size() < arguments.size() && arguments[fitted.size()].is_set();
    fitted.push_back(given ? conform(arguments[fitted.size()], spec) : spec.initial);
    if (!fitted.back().is_set()) fail("the argument ", quote(spec.name.view()), " is missing");
  }
  return fitted;
} catch (const Error& error) {
  fail("choice ", quote(choice.name.view()), ": ", error.what());
}

}  // namespace sametick
