#include "server/replay/branch_room.hpp"

#include <gmock/gmock.h>

#include <sametick/client/client.hpp>

#include "sim/replay/branch.hpp"
#include "tests/rig/rig.hpp"
#include "tests/sim/replay/checks/duel.hpp"

namespace sametick::testing {
namespace {

class TakingOver {
 public:
  TakingOver(const std::string& player, const replay::PlaybackOptions& options = {})
      : match(replay::branch_from(recording, {100}, options)) {
    replay::Cursor others(recording, {100});
    others.advance_to({100});
    const auto step = [this](std::span<const Command> commands) -> const Report& {
      return match.step(commands);
    };
    rig.scheduler->add_room(
        std::make_unique<server::BranchRoom>(rig.clock(), match, step, others,
                                             server::take_over_player(match, player), Log{}),
        {});
  }

  client::Client& connect() {
    client::Client& client = *rig.connect({}).client;
    rig.run_for(200ms);
    return client;
  }
  void run_to(std::int64_t tick) {
    EXPECT_TRUE(rig.run_until([&] { return match.world().tick().count >= tick; }, 60s));
  }
  Value imp_hp() const { return match.world().get(match.world().entities("imp").at(0), "hp"); }

  replay::Recording recording = duel_recording(300);
  Match match;
  Rig rig{ServerSetup{}};
};

TEST(BranchRoom, WaitsForItsClientWhoseInputReplacesTheRecordedPlayers) {
  TakingOver taking("ann");
  taking.rig.run_for(3s);
  EXPECT_EQ(taking.match.world().tick().count, 100);
  client::Client& client = taking.connect();
  EXPECT_EQ(client.player(client.player_number().value())->name, "ann");
  taking.run_to(190);
  EXPECT_EQ(taking.imp_hp(), Value(9));
  client.set_input({.taps = 1});
  taking.run_to(220);
  EXPECT_EQ(taking.imp_hp(), Value(6));
}

TEST(BranchRoom, TheOthersDoAsRecordedUnderTodaysScripts) {
  TakingOver taking("bob", {.game = duel_game({{"DAMAGE = 3", "DAMAGE = 1"}})});
  taking.connect();
  taking.run_to(400);
  // Ann has hit twice before, and hits five more times until the recording ends.
  EXPECT_EQ(taking.imp_hp(), Value(4));
}

TEST(BranchRoom, AnUnknownPlayerIsToldTheNearestName) {
  EXPECT_THAT([] { TakingOver("anne"); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("did you mean \"ann\"")));
}

}  // namespace
}  // namespace sametick::testing
