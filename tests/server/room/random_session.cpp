#include "tests/server/room/random_session.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "sim/replay/recorder.hpp"
#include "sim/replay/verify.hpp"
#include "tests/rig/rig.hpp"
#include "tests/rig/view_check.hpp"

namespace sametick::testing {
namespace {

constexpr int map_side = 40;
constexpr std::int64_t changing_ticks = 150;

/// Changes the world at random. It draws from the world, so that the match can be replayed.
class Churn {
 public:
  explicit Churn(World& world) : world_(world) {}

  void run() {
    if (world_.tick().count > changing_ticks) return;
    for (int change = 0; change < 3; ++change) {
      std::vector<EntityId> all = world_.entities();
      std::erase_if(all, [&](EntityId id) { return world_.look(id) == nullptr; });
      if (all.size() < 40) spawn();
      if (!all.empty()) alter(pick(all));
    }
    if (!world_.seats().empty()) alter_seat(pick(world_.seats()));
    if (draw(4) == 0) {
      const Cell cell = Cell::at(place());
      world_.set_tile(cell, draw(2) == 0 ? "wall" : "floor");
    }
    if (draw(3) == 0) world_.emit({.name = "boom", .position = place()});
    const std::int64_t count = world_.get(world_.match(), "count").integer() + 1;
    world_.set(world_.match(), "count", count);
    world_.emit({.name = "count", .fields = {{"number", count}}});
    if (draw(400) == 0) world_.set_map(map_side + draw(8), map_side);
  }

 private:
  int draw(int below) { return static_cast<int>(world_.random("churn", 0, below - 1)); }
  Vec place() { return Cell{1 + draw(map_side - 2), 1 + draw(map_side - 2)}.middle(); }
  Name team() { return std::array<Name, 3>{"", "red", "blue"}[static_cast<std::size_t>(draw(3))]; }
  EntityId pick(std::span<const EntityId> ids) {
    return ids[static_cast<std::size_t>(draw(static_cast<int>(ids.size())))];
  }

  void spawn() {
    const Name kind =
        std::array<Name, 4>{"rock", "ball", "dust", "shade"}[static_cast<std::size_t>(draw(4))];
    const EntityId id = world_.spawn(kind, place());
    if (kind != "rock") world_.set_velocity(id, {draw(15) - 7, draw(15) - 7});
  }

  void alter(EntityId id) {
    const auto set = [&](const Name& state, Value value) {
      if (world_.has(id, state)) world_.set(id, state, std::move(value));
    };
    switch (draw(14)) {
      case 0: world_.destroy(id); break;
      case 1: world_.teleport(id, place()); break;
      case 2: world_.set_velocity(id, {draw(15) - 7, draw(15) - 7}); break;
      case 3: world_.set_visible(id, draw(3) != 0); break;
      case 4: world_.set_look(id, {.glyph = "x", .color = static_cast<Color>(draw(3))}); break;
      case 5: world_.set_team(id, team()); break;
      case 6: world_.set_owner(id, world_.seats().empty() ? id : pick(world_.seats())); break;
      case 7: set("hp", 98 + draw(3)); break;
      case 8: set("purse", std::int64_t{draw(3)} << 40); break;
      case 9: set("plan", draw(3) == 0 ? Value{} : Value(std::to_string(draw(100)))); break;
      case 10: set("clue", draw(100)); break;
      case 11: set("story", std::string(static_cast<std::size_t>(draw(256)), 's')); break;
      case 12: world_.set_facing(id, Fixed::ratio(draw(16), 16)); break;
      default: world_.set_active(id, draw(4) != 0);
    }
  }

  void alter_seat(EntityId seat) {
    if (!world_.controlled_by(seat) && draw(5) == 0)
      world_.control(seat, world_.spawn("walker", place()));
    switch (draw(30)) {
      case 0: world_.set(seat, "spy", draw(2) == 0); break;
      case 1: world_.set_team(seat, team()); break;
      case 2: world_.set_sight(seat, 4 + draw(16)); break;
      case 3: world_.control(seat, {}); break;
      default: break;
    }
  }

  World& world_;
};

/// Follows what one client is told, for the promises that hold at every moment.
struct Received {
  std::int64_t last_count = 0;
  std::int64_t last_pick = 0;
  std::int64_t picks_sent = 0;
  std::int64_t last_line = 0;
  std::uint64_t epoch = 0;
  /// Those that left the view, and were dead by the tick of that view.
  std::set<EntityId> buried;
  std::vector<EntityId> in_view;
  Tick last_tick;

  std::string observe(client::Client& client, const World& world,
                      const std::map<EntityId, Tick>& deaths, net::Time now) {
    for (const shown::Event& event : client.take_events()) {
      const bool own_pick =
          event.name == "ping" && client.player_number() &&
          field(event.fields, "who") == Value(world.seat(*client.player_number()));
      if (event.name != "count" && !own_pick) continue;
      std::int64_t& last = own_pick ? last_pick : last_count;
      const std::int64_t number = field(event.fields, "number").integer();
      if (number != last + 1 && (own_pick || last != 0))
        return fmt::format("{} {} came after {}", event.name.view(), number, last);
      last = number;
    }
    for (const shown::ChatLine& line : client.take_chat()) {
      if (last_line != 0 && line.text != std::to_string(last_line + 1))
        return fmt::format("chat line {} came after {}", line.text, last_line);
      last_line = std::stoll(line.text);
    }
    client.frame(now);
    const shown::View& view = client.snapshot();
    if (std::exchange(epoch, client.epoch()) != client.epoch()) in_view.clear();
    for (const EntityId id : std::exchange(in_view, {})) {
      const auto death = deaths.find(id);
      // One that left long before it died may have come back in between, in a packet that is late.
      if (view.find(id) == nullptr && death != deaths.end() && death->second <= last_tick)
        buried.insert(id);
    }
    for (const shown::Entity& entity : view.entities) {
      if (buried.contains(entity.id)) return fmt::format("entity {} was revived", entity.id.value);
      in_view.push_back(entity.id);
    }
    last_tick = view.tick;
    return {};
  }
};

class RandomSession {
 public:
  explicit RandomSession(std::uint64_t seed)
      : dice_(seed),
        yard_{.seed = seed,
              .side = map_side,
              .line_of_sight = seed % 3 == 0,
              .think = [](World& world, const Call& /*call*/) { Churn(world).run(); }},
        rig_(yard_.start(), settings(seed), observer(), seed) {}

  std::string run() {
    for (int index = 0; index < 4; ++index)
      rig_.connect({.name = fmt::format("p{}", index), .spectate = index == 3}, bad_link());
    received_by_peer_.resize(rig_.peers.size());
    while (rig_.world().tick().count < changing_ticks) {
      act(rig_.peers[dice_() % rig_.peers.size()]);
      if (std::string problem = pass(40ms); !problem.empty()) return problem;
    }
    for (Rig::Peer& peer : rig_.peers) {
      peer.set_links({});
      peer->set_input({});
    }
    if (std::string problem = pass(3s); !problem.empty()) return problem;
    for (std::size_t index = 0; index < rig_.peers.size(); ++index) {
      if (const std::string problem = judge(index); !problem.empty())
        return fmt::format("client {}: {}", index, problem);
    }
    if (!fault_.empty()) return fault_;
    recorder_->finish(rig_.room->match());
    const replay::Verdict verdict =
        replay::verify(replay::Recording(replay::memory_source(std::move(recording_))),
                       {.playback = {.host = yard_.host()}});
    return verdict.ok() && verdict.ticks == rig_.world().tick().count ? ""
                                                                      : "the recording differs";
  }

 private:
  static server::RoomSettings settings(std::uint64_t seed) {
    server::RoomSettings settings{.bots = 1, .spectators = true};
    settings.clients.chat = settings.clients.requests = {};
    if (seed % 4 == 0) settings.clients.replicator.snapshot_bytes_per_frame = 600;
    return settings;
  }

  server::RoomHooks observer() {
    const auto keep = [this](std::span<const std::uint8_t> bytes) {
      recording_.insert(recording_.end(), bytes.begin(), bytes.end());
    };
    return {
        .on_match =
            [this, keep](const Match& match) { recorder_.emplace(match, replay::encode_to(keep)); },
        .on_step =
            [this](const Match& match, std::span<const Command> commands, const Report& report) {
              recorder_->record(match, commands);
              if (!report.faults.empty()) fault_ = describe(report.faults[0], match.world());
              for (const EntityId id : report.removed) deaths_[id] = report.tick;
            }};
  }

  double share(int most_percent) {
    return static_cast<double>(dice_() % static_cast<std::uint64_t>(most_percent + 1)) / 100;
  }

  net::LinkConditions bad_link() {
    const std::chrono::milliseconds delay(dice_() % 120);
    return {.delay = delay,
            .jitter = std::min(delay, std::chrono::milliseconds(dice_() % 60)),
            .loss = share(30),
            .duplication = share(10),
            .corruption = share(5),
            .reordering = share(10),
            .reorder_delay = std::chrono::milliseconds(50 + dice_() % 600)};
  }

  void act(Rig::Peer& peer) {
    const auto index = static_cast<std::size_t>(peer.address.ip[15]);
    const auto any = [&] { return static_cast<std::uint16_t>(dice_()); };
    if (healing_ != nullptr && rig_.now >= heals_at_)
      std::exchange(healing_, nullptr)->set_links(bad_link());
    switch (dice_() % 16) {
      case 0:
        // Shorter than a timeout, since a new connection starts its messages anew.
        if (healing_ != nullptr || partitions_++ > 0) break;
        healing_ = &peer;
        heals_at_ = rig_.now + std::chrono::milliseconds(dice_() % 1500);
        (dice_() % 2 == 0 ? peer.up : peer.down).conditions().partitioned = true;
        break;
      case 1:
        if (dice_() % 8 == 0) ++peer.address.port;
        break;
      case 2:
      case 3:
        if (index == 0 && peer->chat(std::to_string(lines_ + 1))) ++lines_;
        break;
      case 4:
      case 5:
        if (peer->player_number() &&
            peer->choose("pick", {received_by_peer_[index].picks_sent + 1}))
          ++received_by_peer_[index].picks_sent;
        break;
      case 6: peer->follow(static_cast<PlayerNumber>(dice_() % 5)); break;
      case 7: peer->roam({any() % map_side, any() % map_side}); break;
      default:
        peer->set_input(
            {static_cast<std::int8_t>(any()), static_cast<std::int8_t>(any()), any(), any()});
    }
  }

  std::string pass(net::Duration duration) {
    rig_.run_for(duration);
    for (std::size_t index = 0; index < rig_.peers.size(); ++index) {
      const std::string problem = received_by_peer_[index].observe(*rig_.peers[index].client,
                                                                   rig_.world(), deaths_, rig_.now);
      if (!problem.empty()) return fmt::format("client {}: {}", index, problem);
    }
    return {};
  }

  std::string judge(std::size_t index) {
    Rig::Peer& peer = rig_.peers[index];
    const Tick before = rig_.world().tick();
    if (!rig_.run_until(
            [&] {
              return rig_.world().tick() > before && peer.down.deadline() == net::never &&
                     peer->snapshot().tick == rig_.world().tick();
            },
            1s))
      return fmt::format("it is {}: {}", name_of(peer->status().state), peer->status().message);
    if (peer->statistics().reconnections > 0) return "it was dropped";
    const Received& received = received_by_peer_[index];
    if (received.last_pick != received.picks_sent) return "a choice did not come back";
    const std::int64_t count = rig_.world().get(rig_.world().match(), "count").integer();
    if (received.last_count != 0 && received.last_count != count)
      return "the last event is missing";
    if (index == 0 && received.last_line != lines_) return "a line of chat is missing";
    if (peer->hud().empty() || peer->hud().back().text != fmt::format("Count {}", count))
      return "the HUD is out of date";
    return view_difference(*peer.client, rig_.world());
  }

  std::mt19937_64 dice_;
  Yard yard_;
  replay::Bytes recording_;
  std::optional<replay::Recorder> recorder_;
  std::map<EntityId, Tick> deaths_;
  std::string fault_;
  Rig rig_;
  std::vector<Received> received_by_peer_;
  std::int64_t lines_ = 0;
  int partitions_ = 0;
  Rig::Peer* healing_ = nullptr;
  net::Time heals_at_;
};

}  // namespace

std::string run_random_session(std::uint64_t seed) { return RandomSession(seed).run(); }

}  // namespace sametick::testing
