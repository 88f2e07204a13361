#include "server/replay/replay_room.hpp"

#include <gmock/gmock.h>

#include <sametick/client/client.hpp>

#include "server/scheduler/request_error.hpp"
#include "tests/rig/rig.hpp"
#include "tests/sim/replay/checks/duel.hpp"

namespace sametick::testing {
namespace {

using Action = shown::PlaybackRequest::Action;
using ::testing::HasSubstr;

/// A replay room and one client, on virtual time and a perfect link.
class Watching {
 public:
  explicit Watching(const replay::PlaybackOptions& playback = {}, bool spectate = true,
                    server::Showing showing = {.last = {600}}) {
    const replay::Recording recording = duel_recording(600);
    std::optional<replay::Playback> recorded;
    if (playback.seeks_often) recorded.emplace(recording);
    rig.scheduler->add_room(
        std::make_unique<server::ReplayRoom>(rig.clock(), replay::Playback(recording, playback),
                                             std::move(recorded), std::move(showing), Log{}),
        {});
    run_for(3s);
    client = &*rig.connect({.spectate = spectate}).client;
    run_for(200ms);
  }

  void run_for(net::Duration duration) { rig.run_for(duration); }
  void ask(const shown::PlaybackRequest& request) {
    EXPECT_TRUE(client->request(request));
    run_for(500ms);
  }
  void inspect(const shown::InspectRequest& request) {
    EXPECT_TRUE(client->inspect(request));
    run_for(200ms);
  }
  shown::Inspection::Field field(const std::string& name) const {
    const auto& fields = client->inspection().fields;
    const auto found = std::ranges::find(fields, name, &shown::Inspection::Field::name);
    return found != fields.end() ? *found : shown::Inspection::Field{};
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

  Rig rig{ServerSetup{}};
  client::Client* client = nullptr;
};

TEST(ReplayRoom, WaitsForItsAudienceAndPlaysAtTheGamesRate) {
  Watching watching;
  EXPECT_EQ(watching.client->status().state, client::State::playing);
  EXPECT_LE(watching.tick(), 8);
  EXPECT_EQ(watching.client->timeline(),
            (shown::Timeline{.recording = true, .first = {1}, .last = {600}}));
  // With nothing to tell, snapshots come six ticks apart.
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(4s)), 120, 7);
}

TEST(ReplayRoom, PausesAndStepsEitherWay) {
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

TEST(ReplayRoom, PlaysFasterAndSlower) {
  Watching watching;
  watching.ask({.action = Action::set_speed, .speed = 0.25});
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(8s)), 60, 3);
  watching.ask({.action = Action::set_speed, .speed = 4});
  EXPECT_NEAR(static_cast<double>(watching.ticks_in(2s)), 240, 28);
}

TEST(ReplayRoom, ASeekShowsTheWorldOfThatTickAsTheFollowedPlayerSawIt) {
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

TEST(ReplayRoom, StopsAtEitherEndAndResumesFromTheStart) {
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

TEST(ReplayRoom, SaysOnceWhenTheMatchPartsFromItsRecording) {
  Watching watching({.game = duel_game({{"DAMAGE = 3", "DAMAGE = 2"}})});
  watching.run_for(5s);
  const std::vector<shown::ChatLine> lines = watching.client->take_chat();
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_THAT(lines[0].text, HasSubstr("tick 40 does not run as it was recorded"));
}

TEST(ReplayRoom, AMatchThatCannotGoOnEndsWithItsCause) {
  Watching watching({.game = duel_game({{"if self.hp > 0", "while true do end if self.hp > 0"}})});
  watching.run_for(5s);
  EXPECT_TRUE(watching.client->status().over());
  EXPECT_THAT(watching.client->status().message, HasSubstr("game.lua:14"));
  EXPECT_EQ(watching.rig.status("replay").state, server::RoomStatus::State::failed);
}

TEST(ReplayRoom, TellsItsSpectatorsWhenTheServerStopsAndTakesNoOperatorsWork) {
  Watching watching;
  Rig& rig = watching.rig;
  EXPECT_THROW(rig.in_room("replay", [](server::LiveRoom& room) { room.restart(); }),
               server::RequestError);
  rig.scheduler->stop_within(rig.now, 60s);
  EXPECT_TRUE(rig.run_until([&] { return rig.scheduler->finished(); }, 2s));
  EXPECT_EQ(watching.client->status().cause, client::Cause::server_stopped);
}

TEST(ReplayRoom, OpensAtATickAndInspectsAnyEntityWhileSteppingEitherWay) {
  using Pick = shown::InspectRequest::Action;
  Watching watching({}, true, {.last = {600}, .opens_at = Tick{200}});
  EXPECT_EQ(watching.ticks_in(1s), 0);
  watching.inspect({Pick::next});
  EXPECT_EQ(watching.client->inspection().title, "the match");
  watching.inspect({.action = Pick::place, .place = {6.5_fx, 1.5_fx}});
  EXPECT_THAT(watching.client->inspection().title, HasSubstr("imp "));
  EXPECT_EQ(watching.field("timer.revive").value, "due in 1 s");
  EXPECT_EQ(watching.field("hp").value, "0");
  watching.ask({Action::step, -1});
  EXPECT_EQ(watching.field("hp").value, "3");
  watching.inspect({Pick::close});
  EXPECT_FALSE(watching.client->inspection().entity);
}

TEST(ReplayRoom, ShowsTheRecordedAndTheEditedGameSideBySide) {
  Watching watching({.game = duel_game({{"DAMAGE = 3", "DAMAGE = 2"}}), .seeks_often = true}, true,
                    {.last = {600}, .opens_at = Tick{520}});
  watching.inspect({.action = shown::InspectRequest::Action::place, .place = {6.5_fx, 1.5_fx}});
  watching.client->follow(watching.client->players().at(0).number);
  watching.ask({Action::seek, 250});
  EXPECT_EQ(watching.field("hp"), (shown::Inspection::Field{"hp", "3", "12"}));
  EXPECT_EQ(watching.score(), 0);
  watching.ask({Action::switch_scripts});
  EXPECT_EQ(watching.client->timeline().scripts, shown::Timeline::Scripts::recorded);
  EXPECT_EQ(watching.score(), 1);
}

TEST(ReplayRoom, TellsAPlayerToSpectate) {
  const Watching watching({}, false);
  EXPECT_EQ(watching.client->status().state, client::State::refused);
  EXPECT_THAT(watching.client->status().message, HasSubstr("--spectate"));
}

}  // namespace
}  // namespace sametick::testing
