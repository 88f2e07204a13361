#include "tests/server/players/bank.hpp"

#include "base/text/message.hpp"

namespace sametick::testing {
namespace {

std::string key_of(const std::string& name) {
  return net::to_hex(net::Bytes(32, static_cast<std::uint8_t>(name.front())));
}

}  // namespace

std::string BankScript::text() const {
  return join_text(R"(game.about { api = 1, id = "bank", tick_rate = 10 }
    local function give(player, amount)
      local players = world.players()
      for index, one in ipairs(players) do
        local taker = players[index % #players + 1]
        if one == player and player.gold >= amount then
          player.gold = player.gold - amount
          taker.gold = taker.gold + amount
        end
      end
    end
    local function put(player, amount)
      if player.gold < amount then return end
      player.gold, match.pot = player.gold - amount, match.pot + amount
    end
    local amount = { { name = "amount", default = 1 } }
    game.choice("give", { arguments = amount, run = give })
    game.choice("put", { arguments = amount, run = put })
    game.choice("take", { run = function(player)
      player.gold, match.pot = player.gold + match.pot, 0
    end })
    game.choice("hang", { run = function(player)
      player.gold = player.gold + 1000
      while true do end
    end })
    game.player { states = { )",
                   states, " }, on_leave = function(player) ", on_leave,
                   " end }\ngame.match { states = { pot = 0 }, think = function() for _, player in "
                   "ipairs(world.players()) do ",
                   each_tick, " end end }\n", more);
}

Bank::Bank(TestDatabase& database, std::uint64_t seed) : server(seed), database_(database) {
  server.rig.keys = net::KeyPair::from_secret_text(key_of("server"));
  server.store_settings.connect = [this] { return database_.connect(faults); };
  install({});
}

void Bank::install(const BankScript& script) { folder_ = server.install("bank", script.text()); }

void Bank::start(StoredServer::Flags flags) {
  flags.insert({{"game", folder_}, {"seats_per_key", "0"}, {"max_players", "8"}});
  server.start(flags, {"main", "side"});
}

void Bank::run_for(net::Duration duration) {
  run_until([] { return false; }, duration);
}

bool Bank::run_until(const std::function<bool()>& condition, net::Duration limit) {
  for (const net::Time end = server.rig.now + limit; !condition();) {
    if (server.rig.now >= end) return false;
    const net::Duration step = std::min<net::Duration>(50ms, end - server.rig.now);
    database_.now += step;
    server.run_for(step);
    if (other != nullptr && other->server.rig.scheduler) other->server.run_for(step);
  }
  return true;
}

Rig::Peer& Bank::connect(const std::string& name, const std::string& room) {
  return server.rig.connect({.room = room, .name = name, .key = key_of(name)});
}

Rig::Peer& Bank::join(const std::string& name, const std::string& room) {
  Rig::Peer& peer = connect(name, room);
  EXPECT_TRUE(run_until([&] { return peer->status().over() || !peer->player_states().empty(); }))
      << name;
  return peer;
}

void Bank::choose(Rig::Peer& peer, const Name& choice, const List& arguments) {
  EXPECT_TRUE(peer->choose(choice, arguments));
  run_for(300ms);
}

std::string Bank::ending_of(Rig::Peer& peer) {
  return run_until([&] { return peer->status().over(); }) ? peer->status().message : "it goes on";
}

std::string Bank::id_of(const std::string& name) const {
  return net::Identity::of(server.rig.keys.public_key,
                           net::KeyPair::from_secret_text(key_of(name)).public_key)
      .text();
}

std::string Bank::seated(const std::string& name, const Name& state, const std::string& room) {
  std::string text = "absent";
  const std::string error = server.operate(
      [&](LiveRoom& live) {
        const World& world = live.room().match().world();
        for (const EntityId seat : world.seats()) {
          if (world.player(seat).identity == id_of(name)) text = to_string(world.get(seat, state));
        }
      },
      room);
  return text + error;
}

std::string Bank::stored(const std::string& name, const std::string& state) {
  const players::StoredStates states = database_.tables().states_of("bank", id_of(name));
  return states.contains(state) ? states.at(state) : "absent";
}

players::PlayerStore::Answer Bank::await(std::future<players::PlayerStore::Answer> answer) {
  if (!run_until([&] { return answer.wait_for(0s) == std::future_status::ready; }))
    return {.failure = "no answer"};
  return answer.get();
}

}  // namespace sametick::testing
