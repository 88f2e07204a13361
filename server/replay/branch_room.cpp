#include "server/replay/branch_room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "server/room/lag.hpp"

namespace sametick::server {

BranchRoom::BranchRoom(Clock clock, Match& match, Step step, replay::Cursor others,
                       PlayerNumber player, const Log& log)
    : LocalRoom(std::move(clock), match, {}, log),
      match_(match),
      step_(std::move(step)),
      others_(std::move(others)),
      player_(player),
      fault_log_(log, net::Rate::per_minute(12, 20)) {
  update_status();
}

std::optional<net::CloseReason> BranchRoom::seat(JoiningClient& joining) {
  if (joining.request.spectate) return {{net::CloseCode::spectators_off}};
  if (RoomClients::Client* old = clients().of_player(player_))
    old->connection.close({net::CloseCode::replaced});
  const World& world = match_.world();
  clients().admit(joining, world.player(world.seat(player_)).name, player_);
  return std::nullopt;
}

void BranchRoom::add_recorded_commands(std::vector<Command>& commands) {
  const auto is_others = [&](const Command& command) {
    return std::visit(
        [&](const auto& each) {
          if constexpr (requires { each.player; }) {
            return each.player != player_;
          } else {
            return true;
          }
        },
        command);
  };
  if (!others_.at_end()) {
    others_.advance();
    std::ranges::copy_if(others_.commands(), std::back_inserter(commands), is_others);
    return;
  }
  if (std::exchange(end_told_, true)) return;
  const World& world = match_.world();
  for (const EntityId seat : world.seats()) {
    const Player& other = world.player(seat);
    if (!other.bot && other.number != player_) commands.emplace_back(SetInput{other.number, {}});
  }
  if (!commands.empty())
    clients().announce("the recording ends here, so the other people stand still");
}

void BranchRoom::play_frame() {
  RoomClients::Client* client = clients().of_player(player_);
  if (client == nullptr || client->connection.ending()) return;
  const World& world = match_.world();
  std::vector<Command> commands;
  add_recorded_commands(commands);
  for (const RoomClients::Request& request : clients().take_requests()) {
    if (const auto* chosen = std::get_if<replication::Chosen>(&request.message))
      commands.emplace_back(Choose{player_, chosen->choice, chosen->arguments});
  }
  const Input input = client->inputs.take(world.tick() + 1);
  const Input held = world.input(world.seat(player_)).held;
  if (world.rules().lag_compensation) {
    const Fixed lag = plausible_lag(client->inputs.reported_lag(), client->connection.statistics(),
                                    world.rules().tick_rate);
    if (const auto command = lag_command(world, player_, lag, input, held))
      commands.emplace_back(*command);
  }
  if (input != held) commands.emplace_back(SetInput{player_, input});

  const Report& report = step_(commands);
  for (const Fault& fault : report.faults)
    fault_log_.write(now(), LogLevel::error, describe(fault, world));
  clients().replicator().update(report);
}

PlayerNumber take_over_player(Match& match, const std::string& name) {
  World& world = match.world();
  std::vector<std::string> names;
  EntityId seat;
  for (const EntityId each : world.seats()) {
    const Player& player = world.player(each);
    names.push_back(printable(player.name));
    const bool is_better = !seat || (world.player(seat).bot && !player.bot);
    if (name.empty() ? is_better : player.name == name) seat = each;
  }
  if (names.empty()) fail("the match has no player after tick ", world.tick().count);
  if (!seat) {
    fail("the match has no player ", quote(name), " after tick ", world.tick().count,
         suggest(name, names), fmt::format("; it has {}", fmt::join(names, ", ")));
  }
  if (world.player(seat).bot) {
    SavedWorld saved = world.save();
    std::erase_if(std::ranges::find(saved.entities, seat, &SavedEntity::id)->fields,
                  [](const SavedField& field) { return field.name == "player.bot"; });
    world.load(saved);
  }
  return world.player(seat).number;
}

}  // namespace sametick::server
