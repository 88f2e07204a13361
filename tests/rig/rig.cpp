#include "tests/rig/rig.hpp"

#include <algorithm>

namespace sametick::testing {
namespace {

net::Address rig_server() {
  return *net::Address::parse_ip(Rig::server_address.ip, Rig::server_address.port);
}

config::Configuration default_configuration() {
  static const config::Configuration usual{config::ConfigFile{}};
  return usual;
}

}  // namespace

Rig::Rig(Match match, const server::RoomSettings& settings, server::RoomHooks hooks,
         std::uint64_t seed)
    : Rig(seed) {
  storage.hooks = std::move(hooks);
  restart(std::move(match), settings);
}

Rig::Rig(const ServerSetup& setup) : Rig(std::uint64_t{1}) { restart(setup); }

Rig::Rig(std::uint64_t seed) : seed_(seed), randomness_(net::Randomness::seeded(seed)) {
  keys = net::KeyPair::generate(randomness_);
}

void Rig::restart(Match match, const server::RoomSettings& settings) {
  config::Configuration configuration = default_configuration();
  configuration.rooms.at(0).settings = settings;
  const auto held = std::make_shared<Match>(std::move(match));
  start(
      std::move(configuration),
      [held](const GameChoice& /*game*/, const MatchHost& /*host*/) { return std::move(*held); }, 1,
      storage);
}

void Rig::restart(config::Configuration configuration, server::Storage& other_storage,
                  StartMatch start_match) {
  start(std::move(configuration), std::move(start_match), 2, other_storage);
}

void Rig::restart(const ServerSetup& setup) {
  config::Configuration configuration = default_configuration();
  configuration.rooms.clear();
  for (const auto& [name, yard] : setup.rooms) {
    config::RoomPlan& plan = configuration.rooms.emplace_back(configuration.usual_room);
    plan.settings.name = name;
    plan.game.folder = name;
  }
  if (setup.configure) setup.configure(configuration);
  const auto start_yard = [yards = setup.rooms](const GameChoice& game, const MatchHost& /*host*/) {
    const auto found = yards.find(game.folder.string());
    return (found != yards.end() ? found->second : Yard{}).start();
  };
  start(std::move(configuration), start_yard, setup.workers, storage);
}

void Rig::kill() {
  opener.reset();
  scheduler.reset();
  workers_ = nullptr;
  room = nullptr;
  world_ = nullptr;
}

void Rig::start(config::Configuration configuration, StartMatch start_match, std::size_t workers,
                server::Storage& used_storage) {
  kill();
  const Log keep([this](const LogEntry& entry) { log.push_back(entry.line()); });
  // Even the smallest rooms share their work here.
  configuration.usual_room.settings.clients.clients_per_piece = 1;
  for (config::RoomPlan& plan : configuration.rooms) plan.settings.clients.clients_per_piece = 1;
  configuration_ = std::move(configuration);
  environment_.emplace(server::RoomEnvironment{
      *configuration_, used_storage, clock(), keep, {}, std::move(start_match), store});
  auto simulated = std::make_unique<SimulatedWorkers>(
      workers, time_, [this](const net::Datagram& datagram) { route(datagram); });
  workers_ = simulated.get();
  scheduler.emplace(server::scheduler_settings(*configuration_), keys, randomness_.fork(),
                    std::move(simulated), keep);
  opener.emplace(*scheduler, *environment_);

  std::optional<std::exception_ptr> started;
  opener->start([&](const std::exception_ptr& failure) { started = failure; });
  if (!configuration_->rooms.empty()) {
    scheduler->send_task(configuration_->rooms.front().settings.name,
                         {server::on_live_room([this](server::LiveRoom& live) {
                           room = &live.room();
                           // Tests change the world from outside, as no part of the server may.
                           world_ = &const_cast<World&>(room->match().world());
                         })});
  }
  if (!run_until([&] { return started.has_value(); }))
    throw std::runtime_error("the server did not start");
  if (*started) std::rethrow_exception(*started);
}

void Rig::in_room(const std::string& name, const std::function<void(server::LiveRoom&)>& work) {
  std::optional<std::exception_ptr> outcome;
  scheduler->send_task(name, {server::on_live_room(work),
                              [&](const std::exception_ptr& failure) { outcome = failure; }});
  if (!run_until([&] { return outcome.has_value(); }))
    throw std::runtime_error("a task was never done");
  if (*outcome) std::rethrow_exception(*outcome);
}

Rig::Peer& Rig::add_peer(const net::LinkConditions& links) {
  const std::size_t index = peers.size();
  const std::uint64_t seed = seed_ * 100'000 + 2 * index;
  const auto address = net::Address::ipv4(
      {10, 0, static_cast<std::uint8_t>(index >> 8), static_cast<std::uint8_t>(index)}, 5000);
  peers.push_back({std::nullopt, std::nullopt, address, net::SimulatedLink(seed, links),
                   net::SimulatedLink(seed + 1, links)});
  return peers.back();
}

Rig::Peer& Rig::connect(client::Options options, const net::LinkConditions& links,
                        const std::vector<client::ServerAddress>& addresses) {
  if (!options.seed) options.seed = seed_ * 100'000 + peers.size() + 1000;
  client::Client client(now, options, addresses);
  Peer& peer = add_peer(links);
  peer.client = std::move(client);
  peer.live_address = addresses.size() - 1;
  return peer;
}

Rig::Peer& Rig::join(client::Options options, const net::LinkConditions& links) {
  Peer& peer = connect(std::move(options), links);
  if (!run_until([&] { return peer->status().state == client::State::playing; }))
    throw std::runtime_error("a client did not come to play: " + peer->status().message);
  return peer;
}

Rig::Peer& Rig::tap(const replication::JoinRequest& request, std::uint64_t seed) {
  return tap(replication::encode_join_request(request), seed);
}

Rig::Peer& Rig::tap(net::Bytes request, std::uint64_t seed) {
  Peer& peer = add_peer({});
  peer.tap.emplace(now, rig_server(), std::move(request), seed);
  return peer;
}

void Rig::route(const net::Datagram& datagram) {
  const std::size_t index =
      std::size_t{datagram.path.remote.ip[14]} << 8 | datagram.path.remote.ip[15];
  if (index < peers.size() && peers[index].address == datagram.path.remote)
    peers[index].down.send(now, datagram);
}

void Rig::inject(const net::Datagram& datagram) {
  scheduler->handle_datagram(now, datagram, [this](const net::Datagram& reply) { route(reply); });
}

void Rig::exchange() {
  net::Datagram datagram;
  for (Peer& peer : peers) {
    while (peer.up.poll(now, datagram)) {
      if (scheduler) inject(datagram);
    }
  }
  if (scheduler) {
    workers_->advance();
    if (now >= scheduler->deadline())
      scheduler->advance(now, [this](const net::Datagram& sent) { route(sent); });
  }
  for (Peer& peer : peers) {
    bool heard = false;
    while (peer.down.poll(now, datagram)) {
      heard = true;
      if (peer.client) peer->handle_datagram(now, datagram.view());
      if (peer.tap) peer.tap->handle_datagram(now, datagram.view());
    }
    while (peer.tap && peer.tap->poll_datagram(now, datagram)) {
      datagram.path = {peer.address};
      peer.up.send(now, datagram);
    }
    if (!peer.client || (!heard && now < peer->deadline())) continue;
    while (const auto outgoing = peer->poll_datagram(now)) {
      datagram.assign({peer.address}, outgoing->bytes);
      if (outgoing->address == peer.live_address) peer.up.send(now, datagram);
    }
  }
}

net::Time Rig::deadline() {
  net::Time next = scheduler ? std::min(scheduler->deadline(), workers_->deadline()) : net::never;
  for (const Peer& peer : peers) {
    next = std::min({next, peer.up.deadline(), peer.down.deadline(),
                     peer.client ? peer.client->deadline() : net::never,
                     peer.tap ? peer.tap->deadline() : net::never});
  }
  return next;
}

bool Rig::run_until(const std::function<bool()>& condition, net::Duration limit) {
  constexpr int most_turns_at_once = 10'000;
  const net::Time end = now + limit;
  for (int turns = 0; !condition(); ++turns) {
    const net::Time next = deadline();
    if (next > now) turns = 0;
    if (turns > most_turns_at_once) throw std::runtime_error("a deadline never moves on");
    now = std::clamp(next, now, end);
    if (next > end) return false;
    exchange();
  }
  return true;
}

void Rig::run_for(net::Duration duration) {
  run_until([] { return false; }, duration);
}

const client::Status& Rig::outcome(Peer& peer, net::Duration limit) {
  run_until([&] { return peer->status().over(); }, limit);
  return peer->status();
}

std::size_t Rig::logged(std::string_view text) const {
  return static_cast<std::size_t>(
      std::count_if(log.begin(), log.end(),
                    [&](const std::string& line) { return line.find(text) != std::string::npos; }));
}

Value field(const std::vector<Field>& fields, const Name& name) {
  for (const Field& known : fields) {
    if (known.name == name) return known.value;
  }
  return {};
}

}  // namespace sametick::testing
