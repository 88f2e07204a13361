#include "server/theatre/theatre.hpp"

#include <gmock/gmock.h>

#include <sametick/client/client.hpp>

#include "server/room/server.hpp"
#include "tests/sim/replay/duel.hpp"

namespace sametick::testing {
namespace {

using namespace std::chrono_literals;
using Action = shown::PlaybackRequest::Action;
using ::testing::HasSubstr;

/// A theatre and one client, on virtual time and a perfect link.
class Watching {
 public:
  explicit Watching(const replay::PlaybackOptions& playback = {}, bool spectate = true)
      : theatre_(now_, replay::Playback(duel_recording(600), playback), {}, {600},
                 server::log_nothing),
        server_(net::KeyPair::generate(randomness_), net::Randomness::system()) {
    server_.add(theatre_);
    run_for(3s);
    client.emplace(now_, client::Options{.spectate = spectate},
                   std::vector<client::ServerAddress>{{"192.0.2.1", 4747}});
    run_for(200ms);
  }

  void run_for(net::Duration duration) {
    const server::SendDatagram deliver = [&](const net::Datagram& datagram) {
      client->handle_datagram(now_, datagram.view());
    };
    for (const net::Time end = now_ + duration; now_ < end; now_ += 1ms) {
      while (const auto sent = client ? client->poll_datagram(now_) : std::nullopt) {
        net::Datagram datagram;
        datagram.assign({net::Address::ipv4({192, 0, 2, 2}, 5000)}, sent->bytes);
        server_.handle_datagram(now_, datagram, deliver);
      }
      server_.advance(now_, deliver);
    }
  }
  void ask(const shown::PlaybackRequest& request) {
    EXPECT_TRUE(client->request(request));
    run_for(500ms);
  }
  std::int64_t tick() { return client->snapshot().tick.count; }
  std::int64_t ticks_in(net::Duration duration) {
    const std::int64_t before = tick();
    run_for(duration);
    return tick() - before;
  }
  std::int64_t score() const {
    for (const Field& state : client->player_states()) {
      if (state.name == "score") return state.value.integer();
    }
    return -1;
  }

  std::optional<client::Client> client;

 private:
  net::Time now_{1s};
  net::Randomness randomness_ = net::Randomness::system();
  server::Theatre theatre_;
  server::Server server_;
};

TEST(Theatre, WaitsForItsAudienceAndPlaysAtTheGamesRate) {
  Watching watching;
  EXPECT_EQ(watching.client->status().state, client::State::playing);
  EXPECT_LE(watching.tick(), 8);
  EXPECT_EQ(watching.client->timeline(),
            (shown::Timeline{.recording = true, .first = {1}, .last = {600}}));
  // With nothing to tell, snapshots come six ticks apart.
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(4s)), 120, 7);
}

TEST(Theatre, PausesAndStepsEitherWay) {
  Watching watching;
  watching.ask({Action::pause});
  EXPECT_TRUE(watching.client->timeline().paused);
  watching.ask({Action::seek, 100});
  EXPECT_EQ(watching.ticks_in(1s), 0);
  const std::uint64_t epoch = watching.client->epoch();
  watching.ask({Action::step, 1});
  EXPECT_EQ(watching.tick(), 101);
  EXPECT_EQ(watching.client->epoch(), epoch);
  watching.ask({Action::step, -2});
  EXPECT_EQ(watching.tick(), 99);
  watching.ask({Action::resume});
  EXPECT_GT(watching.ticks_in(1s), 20);
}

TEST(Theatre, PlaysFasterAndSlower) {
  Watching watching;
  watching.ask({.action = Action::set_speed, .speed = 0.25});
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(8s)), 60, 3);
  watching.ask({.action = Action::set_speed, .speed = 4});
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(2s)), 240, 28);
}

TEST(Theatre, ASeekShowsTheWorldOfThatTickAsTheFollowedPlayerSawIt) {
  Watching watching;
  watching.ask({Action::pause});
  watching.client->follow(watching.client->players().at(0).number);
  for (const auto& [tick, score, width] :
       {std::tuple(300, 1, 8), std::tuple(199, 0, 8), std::tuple(410, 2, 8), std::tuple(500, 2, 7),
        std::tuple(200, 1, 8)}) {
    watching.ask({Action::seek, tick});
    EXPECT_EQ(watching.tick(), tick);
    EXPECT_EQ(watching.score(), score) << "at tick " << tick;
    EXPECT_EQ(watching.client->map().width(), width);
  }
}

TEST(Theatre, StopsAtEitherEndAndResumesFromTheStart) {
  Watching watching;
  watching.ask({Action::step, -1000});
  EXPECT_EQ(watching.tick(), 1);
  watching.ask({Action::seek, 590});
  watching.ask({Action::resume});
  watching.run_for(1s);
  EXPECT_EQ(watching.tick(), 600);
  EXPECT_TRUE(watching.client->timeline().paused);
  watching.ask({Action::resume});
  EXPECT_LT(watching.tick(), 20);
  EXPECT_FALSE(watching.client->timeline().paused);
}

TEST(Theatre, SaysOnceWhenTheMatchPartsFromItsRecording) {
  Watching watching({.game = duel_game({{"DAMAGE = 3", "DAMAGE = 2"}})});
  watching.run_for(5s);
  const std::vector<shown::ChatLine> lines = watching.client->take_chat();
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_THAT(lines[0].text, HasSubstr("tick 40 does not run as it was recorded"));
}

TEST(Theatre, AMatchThatCannotGoOnEndsWithItsCause) {
  Watching watching({.game = duel_game({{"if self.hp > 0", "while true do end if self.hp > 0"}})});
  watching.run_for(5s);
  EXPECT_TRUE(watching.client->status().over());
  EXPECT_THAT(watching.client->status().message, HasSubstr("game.lua:14"));
}

TEST(Theatre, TellsAPlayerToSpectate) {
  const Watching watching({}, false);
  EXPECT_EQ(watching.client->status().state, client::State::refused);
  EXPECT_THAT(watching.client->status().message, HasSubstr("--spectate"));
}

}  // namespace
}  // namespace sametick::testing
