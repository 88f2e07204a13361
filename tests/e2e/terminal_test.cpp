#include <csignal>

#include "tests/e2e/hosted.hpp"
#include "tests/e2e/pseudo_terminal.hpp"

/// Ends the test, with the screen as it stands, if a text never comes to be shown.
#define SEE(terminal, wanted) ASSERT_TRUE((terminal).shows(wanted)) << (terminal).screen.text()

namespace sametick::testing {
namespace {

class InTerminal : public Hosted {
 protected:
  Words play(const std::string& name = "Ada") {
    if (!server) start();
    return {"play", server->address(), "--name", name};
  }
};

TEST_F(InTerminal, WithReleasesAKeyMovesExactlyAsLongAsItIsDown) {
  PseudoTerminal terminal(play(), {}, true);
  SEE(terminal, "way 0,0 still");
  ASSERT_TRUE(terminal.until([&] { return terminal.screen.keyboard.back() == 15; }));
  terminal.type("\x1b[100u\x1b[1;1A");
  SEE(terminal, "way 1,-1 steady stops 0");
  terminal.type("\x1b[1;1:3A\x1b[32u\x1b[32;1:3u");
  SEE(terminal, "way 1,0 steady stops 0");
  SEE(terminal, "shots 1");
  terminal.type("\x1b[100:68;2:3u");
  SEE(terminal, "way 0,0 still stops 1");
  terminal.type("\x1b[97u");
  SEE(terminal, "way -1,0");
  terminal.type("\x1b[O");
  SEE(terminal, "way 0,0 still stops 2");
}

TEST_F(InTerminal, WithoutReleasesAKeyBridgesTheFirstRepeatAndStopsWhenRepeatsEnd) {
  folder.write("sametick/keys.toml", "repeat_delay_ms = 2000\n[keys]\nmove_right = 'o'");
  PseudoTerminal terminal(play(), {"XDG_CONFIG_HOME=" + folder.path().string()});
  SEE(terminal, "way 0,0 still");
  terminal.type("o");
  SEE(terminal, "way 1,0 steady stops 0");
  terminal.type("ooo");
  SEE(terminal, "way 0,0 still stops 1");
  terminal.type("aw ");
  SEE(terminal, "way -1,-1");
  SEE(terminal, "shots 1");
  terminal.type("x");
  SEE(terminal, "way 0,0 still stops 2");
}

TEST_F(InTerminal, KeysAndTheMouseAimAndMenusAndChatWork) {
  PseudoTerminal terminal(play());
  SEE(terminal, "aim 0,0");
  terminal.type("S");
  SEE(terminal, "aim 0,1");
  terminal.type("\x1b[<35;30;2M\x1b[<0;30;2M\x1b[<0;30;2m");
  SEE(terminal, "aim -1,-1 shots 1");
  terminal.type("p");
  SEE(terminal, "Five");
  terminal.type("\x1b[B\r");
  SEE(terminal, "bought 5");
  terminal.type("thello wasd 勇x\x7f\r");
  SEE(terminal, "Ada: hello wasd 勇");
  EXPECT_THAT(terminal.screen.text(), HasSubstr("stops 0"));
}

TEST_F(InTerminal, PastedLinesStayTextWhetherOrNotTheTerminalMarksThem) {
  PseudoTerminal terminal(play());
  SEE(terminal, "way 0,0");
  EXPECT_THAT(terminal.output, HasSubstr("\x1b[?2004h"));
  terminal.type("\x1b[200~qy\x1b[201~");
  SEE(terminal, "only while you chat");
  terminal.type("t\x1b[200~code:\rqy42\r\x1b[201~");
  SEE(terminal, "code: qy42");
  terminal.type(" ที่นี่\rqy\r");
  SEE(terminal, "Ada: code: qy42 ที่นี่ qy");
}

TEST_F(InTerminal, TheScreenSaysWhyAKeyDoesNotMove) {
  PseudoTerminal terminal(play());
  SEE(terminal, "way 0,0");
  terminal.type("DDD");
  SEE(terminal, "Caps Lock");
  terminal.type("ц");
  SEE(terminal, "Use the arrows, or switch");
  terminal.type("\x1b[6~");
  SEE(terminal, "way 1,1");
}

TEST_F(InTerminal, AKeyMovesByItsPlaceWithCapsLockOnAnyLayoutAndOnTheKeypad) {
  PseudoTerminal terminal(play(), {}, true);
  SEE(terminal, "way 0,0");
  ASSERT_TRUE(terminal.until([&] { return terminal.screen.keyboard.back() == 15; }));
  for (const auto& [key, way] : {std::pair("113::97;65", "way -1,0"),
                                 {"101::100;1", "way 1,0"},
                                 {"1094::119;65", "way 0,-1"},
                                 {"57424;1", "way -1,1"}}) {
    terminal.type(std::string("\x1b[") + key + "u");
    SEE(terminal, way);
    terminal.type(std::string("\x1b[") + key + ":3u");
    SEE(terminal, "way 0,0");
  }
}

TEST_F(InTerminal, LocalPlayKeepsSavedStatesFromOneRunToTheNext) {
  folder.write("game/maps/m.txt", "...\n");
  folder.write("game/game.lua", R"(game.about { api = 1, id = "visits" }
    game.hud { { text = "visit {player.visits}" } }
    game.player { states = { visits = { default = 0, saved = true } },
      on_join = function(player) player.visits = player.visits + 1 end })");
  for (const char* visit : {"visit 1", "visit 2"}) {
    PseudoTerminal terminal({"play", "--game", folder.path() / "game"},
                            {"XDG_STATE_HOME=" + (folder.path() / "state").string()});
    SEE(terminal, visit);
    terminal.type("\x03");
    SEE(terminal, "status 0");
  }
}

TEST_F(InTerminal, EveryWayOutRestoresTheTerminalAndLeavesTheShellNoKeys) {
  const std::vector<std::pair<std::string, int>> ways{{"\x1b[99;5u", 0}, {"\x1b[27u\x1b[121u", 0},
                                                      {"", SIGTERM},     {"", SIGINT},
                                                      {"", SIGHUP},      {"", SIGQUIT},
                                                      {"", SIGABRT}};
  for (const auto& [keys, signal] : ways) {
    PseudoTerminal terminal(play("P" + std::to_string(signal)), {}, true);
    SEE(terminal, "way 0,0");
    EXPECT_FALSE(terminal.is_restored());
    const bool fatal = signal == SIGQUIT || signal == SIGABRT;
    if (!fatal) terminal.before_answers = "\x1b[99;5:3u";
    terminal.type(keys);
    if (signal != 0) terminal.signal(signal);
    SEE(terminal, "status " + std::to_string(fatal ? 128 + signal : 0));
    EXPECT_TRUE(terminal.is_restored()) << signal;
    if (fatal) continue;
    terminal.type("\n");
    SEE(terminal, "read []");
  }
}

TEST_F(InTerminal, CtrlZGivesTheTerminalBackAndTheGameGoesOnAfterwards) {
  PseudoTerminal terminal(play(), {}, true);
  SEE(terminal, "way 0,0");
  terminal.type("\x1b[100u");
  SEE(terminal, "way 1,0");
  terminal.type("\x1b[122;5u");
  SEE(terminal, "status " + std::to_string(128 + SIGTSTP));
  EXPECT_TRUE(terminal.is_restored());
  terminal.type("\n");
  SEE(terminal, "way 0,0 still stops 1");
  EXPECT_THAT(terminal.output, HasSubstr("read []"));
  terminal.type("\x03");
  SEE(terminal, "then 0");
  EXPECT_TRUE(terminal.is_restored());
}

TEST_F(InTerminal, ItFollowsAResizeAndDrawsPlainlyWhereItMust) {
  PseudoTerminal terminal(play(), {"LC_ALL=C", "NO_COLOR=1"});
  SEE(terminal, "way 0,0");
  terminal.resize(30, 8);
  SEE(terminal, "Window too small");
  terminal.resize(130, 40);
  SEE(terminal, "Player");
  EXPECT_TRUE(std::all_of(terminal.output.begin(), terminal.output.end(),
                          [](char byte) { return static_cast<unsigned char>(byte) < 0x80; }));
  EXPECT_THAT(terminal.screen.renditions, ::testing::IsSubsetOf({"0", "0;1", "0;7", "0;1;7"}));
}

TEST_F(InTerminal, ATerminalThatTakesNoOutputStillSteers) {
  PseudoTerminal terminal(play(), {}, true);
  SEE(terminal, "way 0,0");
  ASSERT_TRUE(terminal.until([&] { return terminal.screen.keyboard.back() == 15; }));
  client::Client& watcher = join({.name = "watcher", .spectate = true});
  // A first frame of this size is more than a terminal's buffer holds, and nothing reads it.
  terminal.resize(900, 400);
  const Tick resized = watcher.snapshot().tick;
  ASSERT_TRUE(until([&] { return watcher.snapshot().tick > resized + 15; }));
  terminal.type("\x1b[100u");
  EXPECT_TRUE(
      until([&] { return watcher.snapshot().entities.at(0).state("way") == Value("1,0"); }));
}

TEST_F(InTerminal, APickerOffersTheRoomsAPasswordIsAskedForAndARefusalIsExplained) {
  start(
      {"--config",
       folder.write("s.toml", "[[room]]\nname='hall'\n[[room]]\nname='vault'\npassword='sesame'")});
  PseudoTerminal terminal(play());
  SEE(terminal, "vault");
  terminal.type("2");
  SEE(terminal, "enter joins");
  terminal.type("sesame\r");
  SEE(terminal, "way 0,0");
  EXPECT_THAT(terminal.output, Not(HasSubstr("sesame")));
  server->admin({"kick", "Ada", "--reason", "bye now"});
  SEE(terminal, "Disconnected");
  terminal.type("\x1b");
  SEE(terminal, "status 1");
  EXPECT_THAT(terminal.screen.text(), HasSubstr("bye now"));
  EXPECT_TRUE(terminal.is_restored());
}

TEST_F(InTerminal, ALocalServerDoesNotOutliveAClientThatIsKilled) {
  PseudoTerminal terminal({"play", "--game", probe_game()});
  SEE(terminal, "way 0,0");
  const std::filesystem::path data =
      *std::filesystem::directory_iterator(terminal.home.path() / "sametick/matches");
  terminal.signal(SIGKILL);
  EXPECT_TRUE(eventually([&] {
    return run_server_program(
               {"replay", "info", data / "recordings/main/main-000001.tick", "--json"})
               .out.find(R"("complete":true)") != std::string::npos;
  }));
}

TEST_F(InTerminal, WatchPausesStepsSeeksBothWaysAndFollows) {
  const std::string file = folder.path() / "match.tick";
  ASSERT_EQ(run_server_program({"simulate", "--game", probe_game(), "--bots", "2", "--ticks",
                                "9000", "--record", file})
                .status,
            0);
  PseudoTerminal terminal({"watch", file});
  SEE(terminal, "following Bot 1");
  terminal.type(" ");
  SEE(terminal, "paused");
  terminal.type("5");
  SEE(terminal, "tick 4500");
  terminal.type(".");
  SEE(terminal, "tick 4501");
  terminal.type("\x1b[D");
  SEE(terminal, "tick 4351");
  terminal.type("]");
  SEE(terminal, "following Bot 2");
  terminal.type("+ ");
  SEE(terminal, "2x");
  terminal.type("q");
  SEE(terminal, "status 0");
}

TEST_F(InTerminal, TheCursorAndTheMousePointAndABannerStaysBesideAMenu) {
  folder.write("game/game.lua", R"(game.about { api = 1 }
    game.kind("hero", { look = { glyph = "@" } })
    game.kind("rock", { look = { glyph = "R" } })
    game.player { states = { got = "nothing" }, on_round = function(player)
      player:spawn("hero")
      world.spawn("rock", vec(5.5, 1.5))
    end }
    local function pointed(name, point, keys, arguments)
      game.choice(name, { point = point, keys = keys, arguments = arguments, run = function(player, a, b)
        player.got = point == "entity" and a.kind or b and (b.x - a.x) .. " by " .. (b.y - a.y) or a.x .. "," .. a.y
      end })
    end
    pointed("dig", "cell", nil, { { name = "at", type = "vec" } })
    pointed("look", "entity", "e", { { name = "at", type = "entity" } })
    pointed("fence", "box", "mouse_left", { { name = "a", type = "vec" }, { name = "b", type = "vec" } })
    game.menu("tools", { key = "b", entries = { { label = "Heading" }, { label = "Dig", choice = "dig" } } })
    game.hud { { text = "got {player.got}" }, { banner = "A BANNER" } })");
  folder.write("game/maps/m.txt", "@.........\n..........\n");
  PseudoTerminal terminal({"play", "--game", folder.path() / "game", "--bots", "0"});
  SEE(terminal, "got nothing");
  terminal.type("b");
  SEE(terminal, "Heading");
  SEE(terminal, "A BANNER");
  terminal.type("12dds\r");
  SEE(terminal, "got 2.5,1.5");
  SEE(terminal, ". R .");
  terminal.type("e\t\r");
  SEE(terminal, "got rock");
  terminal.type("\x1b[<0;37;12M\x1b[<0;41;12m");
  SEE(terminal, "got 3.0 by 1.0");
}

TEST_F(InTerminal, WatchOpensWhereAnEditedGamePartsAndPlayTakesOverABot) {
  const std::string file = folder.path() / "match.tick";
  const std::string game = folder.path() / "game";
  const auto write_game = [&](const std::string& gain) {
    folder.write("game/maps/m.txt", "#@....#\n");
    folder.write("game/game.lua", R"(game.about { api = 1 }
      game.hud { { text = "gold {player.gold} bot {player.is_bot}" } }
      game.player { states = { gold = 0, is_bot = false }, think = function(player)
        player.is_bot = player.bot
        if world.tick == 70 then player.gold = )" +
                                      gain + " end end }");
  };
  write_game("5");
  ASSERT_EQ(
      run_server_program({"simulate", "--game", game, "--bots", "2", "--record", file}).status, 0);
  write_game("7");
  {
    PseudoTerminal terminal({"watch", file, "--game", game});
    SEE(terminal, "tick 70");
    SEE(terminal, "was 5");
    terminal.type("v");
    SEE(terminal, "as recorded");
  }
  const std::string branch = folder.path() / "branch.tick";
  PseudoTerminal terminal({"play", "--from", file, "--tick", "60", "--as", "Bot 2", "--game", game,
                           "--record", branch});
  SEE(terminal, "gold 7 bot");
  terminal.type("qy");
  SEE(terminal, "status 0");
  EXPECT_NE(run_server_program({"replay", "trace", branch, "--field", "is_bot"})
                .out.find("tick 61: player Bot 2: is_bot true -> false"),
            std::string::npos);
}

}  // namespace
}  // namespace sametick::testing
