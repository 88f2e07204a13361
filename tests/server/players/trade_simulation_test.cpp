// Players trade and move between rooms, while the whole server is killed at any step and its disk
// and its database fail. SAMETICK_TRADE_SEEDS=FIRST-LAST runs other seeds than the usual ones.

#include <cstdlib>
#include <sstream>

#include "base/text/message.hpp"
#include "tests/server/players/bank.hpp"

namespace sametick::testing {
namespace {

constexpr std::array trader_names{"ann", "bob", "cat", "dan", "eve"};
constexpr std::array room_names{"main", "side"};
constexpr int all_gold = 100 * static_cast<int>(trader_names.size());

/// Gold in a pot belongs to its match, and not to the store. It is the sharper test, since it shows
/// a tick that the match has and the store lacks. But it goes with a match that is displaced, and
/// is not taken back with a void tick, so each mode leaves out what would be no fault.
enum class Mode : std::uint8_t {
  /// Matches are restarted and restored, recordings stop, and a second server takes leases.
  no_pot,
  /// Those who leave put gold into the pot.
  pot_and_tips,
  /// Rooms are paused and halt, and so let go of players with no tick.
  pot_and_halts,
};

struct TradeCounts {
  std::uint64_t saved_ticks = 0;
  std::uint64_t void_ticks = 0;
  std::uint64_t replayed_matches = 0;
  std::uint64_t moves = 0;
};

class TradeSimulation {
 public:
  TradeSimulation(std::uint64_t seed, TradeCounts& counts)
      : mode_(static_cast<Mode>(seed % 3)), random_(seed), counts_(counts) {
    banks_.emplace_back(database_, seed);
    if (mode_ == Mode::no_pot) banks_.emplace_back(database_, seed + 1'000'000);
    for (Bank& bank : banks_) {
      bank.server.store_settings.is_shared = banks_.size() > 1 || pick(2) == 0;
      bank.server.limits = {.total_bytes = 60'000, .file_bytes = 2500 + pick(3) * 3000};
      if (banks_.size() > 1) bank.other = &bank == &banks_[0] ? &banks_[1] : &banks_[0];
      edit(bank);
      bank.start();
    }
  }

  void run() {
    for (std::size_t trader = 0; trader < trader_names.size(); ++trader) move(trader);
    for (int life = 0; life < 5 && !::testing::Test::HasFailure(); ++life) {
      for (std::uint64_t steps = 5 + pick(40); steps > 0; --steps) step();
      Bank& bank = any_bank();
      end_life(bank);
      start_again(bank);
      if (pick(2) == 0) settle_and_check();
    }
    settle_and_check();
    for (Bank& bank : banks_) count(bank);
  }

 private:
  std::uint64_t pick(std::uint64_t count) { return random_() % count; }
  Bank& any_bank() { return banks_[pick(banks_.size())]; }

  void edit(Bank& bank) {
    constexpr std::array on_leave{"give(player, 3)", "put(player, 3)", ""};
    bank.install({.on_leave = on_leave.at(static_cast<std::size_t>(mode_)),
                  .more = join_text("-- version ", pick(1000))});
  }

  void step() {
    const std::uint64_t choice = pick(20);
    if (choice == 0 && banks_.size() > 1) {
      partition();
    } else if (choice < 12) {
      for (std::uint64_t trades = 1 + pick(3); trades > 0; --trades) trade();
    } else if (choice < 16) {
      move(pick(trader_names.size()));
    } else if (choice < 18) {
      operate(any_bank());
    } else {
      meddle(any_bank());
    }
    // Sometimes it is long enough for a lease or a kept seat to run out.
    run_for(pick(60) == 0 ? 18s : pick(3) == 0 ? pick(1200) * 1ms : pick(150) * 1ms);
  }

  /// One server is cut off for longer than its leases last, and its players go on trading.
  void partition() {
    const std::size_t cut_off = pick(2);
    for (Bank& bank : banks_) mend(bank);
    run_for(1500ms);
    for (std::size_t trader = 0; trader < peers_.size(); ++trader)
      peers_[trader] = &banks_[cut_off].connect(trader_names[trader]);
    run_for(1500ms);
    banks_[cut_off].faults.statements_left = pick(10);
    for (int second = 0; second < 18; ++second) {
      if (second < 2) {
        const std::size_t trader = pick(peers_.size());
        peers_[trader] = &banks_[1 - cut_off].connect(trader_names[trader]);
      }
      trade();
      run_for(1s);
    }
    mend(banks_[cut_off]);
  }

  void run_for(net::Duration duration) {
    banks_[0].run_until(
        [&] {
          if (mode_ == Mode::no_pot && pick(4) == 0) {
            EXPECT_EQ(stored_gold(), all_gold) << logs();
          }
          return ::testing::Test::HasFailure();
        },
        duration);
  }

  void trade() {
    const std::size_t trader = pick(trader_names.size());
    if (peers_[trader] == nullptr || (*peers_[trader])->status().over()) return move(trader);
    Rig::Peer& peer = *peers_[trader];
    const std::uint64_t choice = mode_ == Mode::no_pot ? 0 : pick(40);
    if (choice == 39 && mode_ == Mode::pot_and_halts) {
      peer->choose("hang");
    } else if (choice >= 32) {
      peer->choose("take");
    } else {
      peer->choose(choice < 16 ? "give" : "put", {1 + pick(20)});
    }
  }

  /// The last client leaves, vanishes, or stays until it is turned out.
  void move(std::size_t trader) {
    const std::uint64_t way = pick(3);
    if (peers_[trader] != nullptr && way == 0) (*peers_[trader])->leave();
    if (peers_[trader] != nullptr && way == 1) peers_[trader]->client.reset();
    peers_[trader] = &any_bank().connect(trader_names[trader], room_names[pick(2)]);
  }

  void operate(Bank& bank) {
    const std::uint64_t choice = pick(mode_ == Mode::pot_and_tips ? 1
                                      : mode_ == Mode::no_pot     ? 6
                                                                  : 4);
    if (choice == 0) edit(bank);
    // A refusal is an answer like any other.
    bank.server.operate(
        [&](LiveRoom& room) {
          switch (choice) {
            case 0:
            case 1: room.adopt_change(); break;
            case 2: room.room().set_paused(true); break;
            case 3: room.room().set_paused(false); break;
            case 4: room.restart(); break;
            default: room.restore(""); break;
          }
        },
        room_names[pick(2)]);
  }

  static void mend(Bank& bank) {
    bank.faults = {};
    bank.server.stalled = false;
    bank.server.disk.failure_percent = 0;
  }

  void meddle(Bank& bank) {
    mend(bank);
    switch (pick(7)) {
      case 0:
      case 1: bank.faults.statements_left = pick(40); break;
      case 2: bank.faults.unconfirmed_commits = 1 + pick(4); break;
      case 3: bank.server.stalled = true; break;
      case 4: bank.server.disk.failure_percent = mode_ == Mode::no_pot ? 30 : 0; break;
      default: break;
    }
  }

  void count(Bank& bank) {
    counts_.saved_ticks += bank.server.store->metrics().saved_ticks;
    counts_.void_ticks += bank.server.store->metrics().refused_ticks;
    counts_.replayed_matches += bank.server.rig.logged("by its recording");
    counts_.moves += bank.server.rig.logged("you have joined another room");
    history_ += bank.server.log() + "\n---- the server ends\n";
  }

  void end_life(Bank& bank) {
    count(bank);
    StoredServer& server = bank.server;
    const std::uint64_t way = pick(5);
    if (way == 0) return server.stop();
    trade();
    server.rig.run_for(pick(900) * 1ms);
    // It dies before or within the disk's work, or before or within the store's.
    if (way == 2) server.disk.changes_left = pick(4);
    if (way >= 2) server.write();
    if (way == 4) {
      bank.faults.statements_left = pick(30);
      server.save();
    }
    server.kill();
    server.disk.changes_left = SimulatedDisk::unlimited;
    if (pick(2) == 0) server.disk.cut_power();
  }

  void start_again(Bank& bank) {
    if (pick(4) == 0) edit(bank);
    for (std::uint64_t starts = pick(3) == 0 ? 3 : 1; starts > 0; --starts) {
      pick(3) == 0 ? meddle(bank) : mend(bank);
      bank.start({{"fresh", mode_ == Mode::no_pot && pick(4) == 0 ? "true" : "false"}});
      if (starts > 1) run_for(pick(200) * 1ms);
    }
  }

  int stored_gold() {
    int sum = 0;
    for (const char* name : trader_names) {
      const std::string gold = banks_[0].stored(name);
      sum += gold == "absent" ? 100 : std::stoi(gold);
    }
    return sum;
  }

  /// Once all is quiet, the store and the pots have all the gold, and each seat has what is stored.
  void settle_and_check() {
    for (Bank& bank : banks_) mend(bank);
    run_for(2s);
    for (Bank& bank : banks_) {
      for (const char* room : room_names) {
        bank.server.operate(
            [](LiveRoom& live) {
              if (live.room().halted()) live.adopt_change();
              live.room().set_paused(false);
            },
            room);
      }
    }
    // Clients still come back, and kept seats run out, for a while.
    int gold = 0;
    std::string differences;
    const auto adds_up = [&] {
      gold = stored_gold();
      differences.clear();
      for (Bank& bank : banks_) {
        for (const char* room : room_names) {
          gold += std::stoi(bank.server.state("pot", room));
          for (const char* name : trader_names) {
            const std::string seated = bank.seated(name, "gold", room);
            const std::string stored = bank.stored(name);
            if (seated != "absent" && seated != (stored == "absent" ? "100" : stored))
              differences += join_text(name, " has ", seated, " in ", room, ", not ", stored, "\n");
          }
        }
      }
      return gold == all_gold && differences.empty();
    };
    run_for(3s);
    for (int tries = 0; tries < 4 && !adds_up(); ++tries) run_for(1100ms);
    EXPECT_EQ(gold, all_gold) << logs();
    EXPECT_EQ(differences, "") << logs();
  }

  std::string logs() {
    std::string text = history_;
    for (const Bank& bank : banks_) text += bank.server.log() + "\n----\n";
    return text;
  }

  Mode mode_;
  std::mt19937_64 random_;
  TradeCounts& counts_;
  TestDatabase database_;
  std::deque<Bank> banks_;
  std::array<Rig::Peer*, trader_names.size()> peers_{};
  std::string history_;
};

TEST(TradeSimulation, NoGoldIsEverMadeOrLost) {
  std::uint64_t first = 1;
  std::uint64_t last = 60;
  char dash = 0;
  if (const char* seeds = std::getenv("SAMETICK_TRADE_SEEDS"))
    std::istringstream(seeds) >> first >> dash >> last;
  TradeCounts counts;
  for (std::uint64_t seed = first; seed <= last && !HasFailure(); ++seed) {
    SCOPED_TRACE(join_text("seed ", seed));
    TradeSimulation(seed, counts).run();
  }
  // Gold that never moved would add up too.
  const std::uint64_t seeds = last - first + 1;
  EXPECT_GT(counts.saved_ticks, 20 * seeds);
  EXPECT_GT(counts.void_ticks, seeds);
  EXPECT_GT(counts.moves, seeds);
  EXPECT_GT(counts.replayed_matches, seeds / 2);
  RecordProperty("saved_ticks", std::to_string(counts.saved_ticks));
  RecordProperty("void_ticks", std::to_string(counts.void_ticks));
  RecordProperty("replayed_matches", std::to_string(counts.replayed_matches));
  RecordProperty("moves", std::to_string(counts.moves));
}

}  // namespace
}  // namespace sametick::testing
