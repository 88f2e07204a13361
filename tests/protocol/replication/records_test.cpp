#include <gmock/gmock.h>

#include <random>

#include "protocol/messages/state_patch.hpp"
#include "sim/script/match/open_game.hpp"
#include "tests/rig/rig.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {
namespace {

constexpr const char* armoury = R"(game.about { api = 1, sight = 4 }
  local Item = { fields = {
    name = "", uses = 0, runes = { keys = "name", of = "integer" },
    cursed = { default = false, audience = "nobody" }, note = { default = 0, audience = "owner" },
  } }
  game.kind("hero", { look = { glyph = "@" } })
  game.kind("tower", { look = { glyph = "T" }, gives_sight = 3, looks = { selected = { glyph = "S" } },
    states = { selected = { default = false, audience = "owner" }, hp = 5 } })
  game.match { states = { stock = { of = Item, max_length = 2000 }, since = 0.0 } }
  game.player { states = { target = { type = "entity" }, gold = 1 }, on_round = function(p) p:spawn("hero") end }
  game.hud { { text = "hp {player.target.hp}" }, { text = "first {match.stock[1].name}" } }
  game.choice("take", { arguments = { { name = "place", type = "integer" } }, run = function() end })
  game.choice("make", { arguments = { { name = "item", fields = Item.fields } },
    run = function(_, item) match.stock = { item } end })
  game.menu("shop", { title = "Gold {player.gold}", when = "player.gold > 1", text = "Welcome", entries = {
    { each = "match.stock", label = "{key}: {item.name}", choice = "take", enabled = "player.gold >= item.uses" },
  } }))";

Value item(std::int64_t uses, const std::string& name = "sword") {
  return Value::map({{"name", name}, {"uses", uses}});
}

/// Changes, adds or removes something in a list of items, or in an item's map.
void edit_at_random(World& world, std::mt19937& random) {
  const EntityId match = world.match();
  const std::size_t count = world.get(match, "stock").item_count();
  const std::size_t place = random() % (count + 1);
  const std::size_t way = place == count ? 0 : random() % 5;
  const auto number = static_cast<std::int64_t>(random() % 4);
  const Value rune = "r" + std::to_string(random() % 3);
  if (way == 0) world.splice(match, "stock", place, 0, List(1 + random() % 2, item(number)));
  if (way == 1) world.splice(match, "stock", place, std::min<std::size_t>(count - place, 2), {});
  if (way == 2) world.set_at(match, "stock", List{place, "uses"}, number);
  if (way == 3)
    world.set_at(match, "stock", List{place, "runes", rune}, number > 0 ? Value(number) : Value{});
  if (way == 4) world.set_at(match, "stock", List{place, "cursed"}, number > 1);
}

class Armoury : public ::testing::Test {
 protected:
  Match start() const {
    folder.write("game.lua", armoury);
    folder.write("maps/hall.txt", "@" + std::string(40, '.') + "\n");
    return start_match({.folder = folder.path()});
  }
  static void stock(Rig& rig, std::size_t count) {
    List items;
    while (items.size() < count) items.push_back(item(std::ssize(items)));
    rig.world().set(rig.world().match(), "stock", items);
  }
  static Value public_stock(Rig& rig) {
    List items = rig.world().get(rig.world().match(), "stock").list();
    for (Value& each : items) each = each.with_entry("cursed", {}).with_entry("note", {});
    return items;
  }
  static std::size_t message_bytes(const Wiretap& tap) {
    std::size_t bytes = 0;
    for (const Wiretap::Heard& heard : tap.heard) bytes += heard.sequence ? 0 : heard.bytes.size();
    return bytes;
  }

  ScratchFolder folder;
};

TEST_F(Armoury, APatchTurnsEachValueIntoTheNext) {
  Match match = start();
  match.step();
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    const Value before = match.world().get(match.world().match(), "stock");
    for (auto edits = random() % 6; edits > 0; --edits) edit_at_random(match.world(), random);
    const Value after = match.world().get(match.world().match(), "stock");
    ASSERT_EQ(replication::patched(before, replication::patch_between(before, after)), after);
  }
  EXPECT_THROW(replication::patched(List{item(1)}, {{1, 5, 1, 0}}), Error);
}

TEST_F(Armoury, OneChangeAmongAThousandTakesTensOfBytesAndAHiddenOneNone) {
  Rig rig(start());
  const Wiretap& tap = *rig.tap(replication::JoinRequest{.name = "Ann"}, 1).tap;
  rig.run_for(200ms);
  stock(rig, 1000);
  rig.run_for(3s);
  const std::size_t before = message_bytes(tap);
  rig.world().set_at(rig.world().match(), "stock", List{500, "cursed"}, true);
  rig.run_for(1s);
  EXPECT_EQ(message_bytes(tap), before);
  rig.world().set_at(rig.world().match(), "stock", List{500, "uses"}, 7);
  rig.run_for(1s);
  EXPECT_THAT(message_bytes(tap) - before,
              ::testing::AllOf(::testing::Gt(0U), ::testing::Lt(100U)));
  EXPECT_EQ(field(tap.replica.entities().states_of(0), "stock"), public_stock(rig));
}

TEST_F(Armoury, ClientsAgreeWithTheWorldUnderLossAndAfterALateJoin) {
  for (const std::size_t count : {1U, 200U}) {
    Rig rig(start());
    Rig::Peer& early = rig.join({.name = "Ann"});
    early.set_links({.delay = 40ms, .jitter = 40ms, .loss = 0.25});
    stock(rig, count);
    std::mt19937 random(2);
    for (int round = 0; round < 150; ++round) {
      if (round == 70) rig.join({.name = "Bob"});
      edit_at_random(rig.world(), random);
      rig.run_for(34ms);
    }
    const Value wanted = public_stock(rig);
    for (Rig::Peer& peer : rig.peers)
      EXPECT_TRUE(rig.run_until([&] { return field(peer->match_states(), "stock") == wanted; }))
          << count;
  }
}

TEST_F(Armoury, AChoiceTakesARecordAndAMenuListsIt) {
  Rig rig(start());
  Rig::Peer& ann = rig.join({});
  ann->choose("make", {item(9, "axe")});
  rig.run_for(300ms);
  EXPECT_TRUE(ann->menus().empty());
  rig.world().splice(rig.world().match(), "stock", 1, 0, List{item(2, "pin")});
  rig.world().set(rig.seat(ann), "gold", 5);
  rig.world().set(rig.world().match(), "since", Value::from_steps(1LL << 45));
  rig.run_for(300ms);
  const shown::Menu& menu = ann->menus().at(0);
  EXPECT_EQ(menu.title, "Gold 5");
  EXPECT_THAT(menu.text, ::testing::ElementsAre("Welcome"));
  EXPECT_THAT(menu.entries,
              ::testing::ElementsAre(shown::MenuEntry{.label = "1: axe", .disabled = true},
                                     shown::MenuEntry{"2: pin", "take", {2}}));
  EXPECT_EQ(ann->hud().at(0).text, "first axe");
  EXPECT_EQ(field(ann->match_states(), "since"), Value::from_steps(1LL << 45));
}

TEST_F(Armoury, AnOwnedEntityGivesSightAndShowsItsOwnerAnotherLook) {
  Rig rig(start());
  Rig::Peer& ann = rig.join({.name = "Ann"});
  Rig::Peer& bob = rig.join({.name = "Bob"});
  World& world = rig.world();
  const EntityId near = world.spawn("tower", {2.5_fx, 0.5_fx});
  const EntityId far = world.spawn("tower", {30.5_fx, 0.5_fx});
  const EntityId beside = world.spawn("hero", {32.5_fx, 0.5_fx});
  for (const EntityId tower : {near, far}) world.set_owner(tower, rig.seat(ann));
  world.set(near, "selected", true);
  world.set(rig.seat(ann), "target", far);
  rig.run_for(300ms);
  EXPECT_NE(ann->snapshot().find(beside), nullptr);
  EXPECT_EQ(bob->snapshot().find(beside), nullptr);
  EXPECT_EQ(ann->snapshot().find(near)->look->glyph, "S");
  EXPECT_EQ(bob->snapshot().find(near)->look->glyph, "T");

  world.set(far, "hp", 4);
  world.set_owner(far, rig.seat(bob));
  rig.run_for(300ms);
  EXPECT_EQ(ann->hud().at(0).text, "hp 4");
  EXPECT_EQ(ann->snapshot().find(beside), nullptr);
  EXPECT_NE(bob->snapshot().find(beside), nullptr);
}

}  // namespace
}  // namespace sametick::testing
