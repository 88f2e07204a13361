#include <algorithm>
#include <set>

#include "sim/core/store/entity_fields.hpp"
#include "tests/sim/core/scenario/scenario.hpp"
#include "tests/sim/core/world_fixture.hpp"

namespace sametick::testing {
namespace {

Scenario full_scenario(std::uint64_t seed) {
  return {.seed = seed, .side = 28, .population = 30, .everything = true};
}

SavedWorld saved_after(const Scenario& scenario, int ticks) {
  World world = scenario.start();
  for (int tick = 0; tick < ticks; ++tick) scenario.step(world);
  scenario.prepare_tick(world);
  return world.save();
}

/// Adds the engine's fields that a save leaves out for having their usual values.
struct FieldFiller {
  explicit FieldFiller(SavedEntity& saved) : fields(saved.fields) {
    const Catalog catalog{Rules{}};
    const Head head{.has_body = has("body.present")};
    const Hot hot;
    const Body body;
    const Cold cold;
    const Extra extra;
    visit_motion(hot, *this);
    visit_fields(head, body, cold, catalog, *this);
    visit_extra(extra, *this);
  }
  bool has(std::string_view name) const {
    return std::any_of(fields.begin(), fields.end(),
                       [&](const SavedField& each) { return each.name == name; });
  }
  template <typename T>
  void field(Label label, const T& /*value*/, const T& usual) {
    if (!has(label.text)) fields.push_back({std::string(label.text), field_value(usual)});
  }
  template <typename Index>
  void choice(Label label, Index /*value*/, std::span<const Label> labels) {
    field(label, std::string(), std::string(labels.front().text));
  }

  std::vector<SavedField>& fields;
};

/// Values close to one, of which at least one is likely to be valid in its place.
List near_misses(const Value& value) {
  const Fixed step = Fixed::from_raw(1);
  switch (value.type()) {
    case Type::map:
    case Type::unset: return {1, Vec{}, EntityId{}, "", List{}};
    case Type::integer: return {value.integer() ^ 1};
    case Type::fixed: return {value.fixed() + step, value.fixed() - step};
    case Type::flag: return {!value.flag()};
    case Type::entity: return {EntityId{value.entity().value + 1}};
    case Type::vector:
      return {value.vector() + Vec{step, 0}, value.vector() + Vec{0, step},
              value.vector() + Vec{step, step}};
    case Type::name: return {Name("echo"), Name("poke")};
    case Type::text:
      return {"red",    "blue", "think", "ponder", "live", "dying",
              "circle", "box",  "solid", "off",    "free", "x"};
    case Type::list: break;
  }
  List lists;
  for (std::size_t i = 0; i < value.list().size(); ++i) {
    for (const Value& item : near_misses(value.list()[i])) {
      List list = value.list();
      list[i] = item;
      lists.emplace_back(list);
    }
  }
  return lists;
}

TEST(Determinism, ASaveLoadedIntoAFreshWorldAtEveryTickEqualsTheUnbrokenRun) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Scenario scenario = full_scenario(seed);
    World unbroken = scenario.start();
    World broken = scenario.start();
    const auto reload = [&] {
      const SavedWorld saved = broken.save();
      broken = World(scenario.rules());
      broken.load(saved_world_from_bytes(to_bytes(saved)));
      // Also shows that the checksum kept up tick by tick is the one worked out afresh.
      ASSERT_EQ(broken.checksum(), saved.checksum);
    };
    for (int tick = 1; tick <= 80; ++tick) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", tick " + std::to_string(tick));
      const std::vector<Command> commands = scenario.prepare_tick(broken);
      if (tick % 2 == 0) reload();
      broken.step(commands);
      reload();
      ASSERT_EQ(broken.checksum(), scenario.step(unbroken))
          << to_string(compare(unbroken.save(), broken.save()).at(0));
    }
    EXPECT_TRUE(broken.save() == unbroken.save());
  }
}

TEST(Determinism, WorldsInOneProcessShareNothingAndOnlyTheSeedTellsThemApart) {
  std::vector<World> worlds;
  worlds.reserve(8);
  for (std::uint64_t i = 0; i < 8; ++i) worlds.push_back(full_scenario(i % 4).start());
  std::set<std::uint64_t> checksums;
  for (std::uint64_t tick = 0; tick < 30 * worlds.size(); ++tick)
    full_scenario(tick % 4).step(worlds[tick % worlds.size()]);
  for (std::uint64_t i = 0; i < worlds.size(); ++i) {
    full_scenario(i % 4).prepare_tick(worlds[i]);
    EXPECT_EQ(worlds[i].checksum(), saved_after(full_scenario(i % 4), 30).checksum);
    checksums.insert(worlds[i].checksum());
  }
  EXPECT_EQ(checksums.size(), 4);
}

TEST(Determinism, OrderOfDeclarationUnusedDeclarationsAndLooksChangeNothing) {
  const Scenario scenario = full_scenario(3);
  Rules other = scenario.rules();
  for (Kind& kind : other.kinds) {
    std::reverse(kind.states.begin(), kind.states.end());
    kind.declare({.name = "unused"}).look = Look{.glyph = "!"};
  }
  other.kinds.push_back({.name = "dragon", .layer = "sky"});
  other.teams.emplace_back("green");
  other.tiles.push_back({.name = "lava"});
  other.functions["a first function"] = [](World&, const Call&) {};
  std::reverse(other.kinds.begin(), other.kinds.end());
  std::reverse(other.teams.begin(), other.teams.end());
  std::reverse(other.tiles.begin(), other.tiles.end());
  World plain = scenario.start();
  World shuffled = scenario.start(other);
  for (int tick = 0; tick < 200; ++tick) ASSERT_EQ(scenario.step(shuffled), scenario.step(plain));
}

TEST(Checksum, SeesEveryFieldAlteredAndEveryTwoValuesSwapped) {
  std::set<std::string> seen;
  std::set<std::string> altered;
  std::set<std::string> swapped;
  const Scenario scenario = full_scenario(2);
  World world(scenario.rules());
  for (int ticks = 30; ticks <= 90; ticks += 30) {
    SavedWorld saved = saved_after(scenario, ticks);
    const SavedWorld original = saved;
    const auto is_noticed = [&](const std::string& name) {
      if (error_of([&] { world.load(saved); }) != "no error") return false;
      const bool counts = !name.starts_with("look.");
      EXPECT_EQ(world.checksum() != original.checksum, counts) << name;
      EXPECT_EQ(!compare(original, world.save()).empty(), counts) << name;
      return true;
    };
    std::vector<SavedField*> fields;
    fields.reserve(saved.fields.size());
    for (SavedField& field : saved.fields) fields.push_back(&field);
    for (SavedEntity& entity : saved.entities) {
      const FieldFiller filler(entity);
      for (SavedField& field : entity.fields) fields.push_back(&field);
    }
    for (SavedField* field : fields) {
      const Value value = field->value;
      seen.insert(field->name);
      for (const Value& other : altered.contains(field->name) ? List{} : near_misses(value)) {
        field->value = other;
        if (other != value && is_noticed(field->name)) altered.insert(field->name);
      }
      field->value = value;
      for (SavedField* twin : fields) {
        if (swapped.contains(field->name)) break;
        if (twin->name != field->name || twin->value == value) continue;
        swapped.insert(field->name);
        std::swap(twin->value, field->value);
        is_noticed(field->name);
        std::swap(twin->value, field->value);
      }
    }
  }
  // No save loads with the partner of one side alone altered. A test below reaches that field.
  for (const std::string& name : seen)
    EXPECT_EQ(altered.contains(name), name != "player.partner") << name;
  EXPECT_GT(seen.size(), 55);
}

TEST(Checksum, SeesTheTickTheTilesTheKindsAndTheFreeIds) {
  const Scenario scenario = full_scenario(2);
  const SavedWorld original = saved_after(scenario, 60);
  ASSERT_FALSE(original.free_ids.empty());
  const std::vector<std::pair<std::string, std::function<void(SavedWorld&)>>> changes{
      {"tick", [](SavedWorld& saved) { ++saved.tick.count; }},
      {"tile(0, 0)", [](SavedWorld& saved) { saved.cells[0] ^= 1; }},
      {"tile(",
       [](SavedWorld& saved) {
         const auto first =
             std::adjacent_find(saved.cells.begin(), saved.cells.end(), std::not_equal_to());
         std::iter_swap(first, first + 1);
       }},
      {"kind is thing", [](SavedWorld& saved) { saved.entities[1].kind = "thing"; }},
      {"free_id", [](SavedWorld& saved) { saved.free_ids[0].value += 1U << EntityId::slot_bits; }}};
  World world(scenario.rules());
  for (const auto& [field, change] : changes) {
    SavedWorld saved = original;
    change(saved);
    world.load(saved);
    EXPECT_NE(world.checksum(), original.checksum) << field;
    EXPECT_PRED2(holds, to_string(compare(original, saved).at(0)), field);
  }
}

TEST(Checksum, SeesWhoControlsWhat) {
  World world({.kinds = {{.name = "cart"}}});
  const std::array<Command, 2> joins{Join{PlayerNumber{0}}, Join{PlayerNumber{1}}};
  const EntityId cart = world.spawn("cart");
  world.step(joins);
  std::set<std::uint64_t> checksums;
  for (const EntityId seat : world.seats()) {
    world.control(seat, cart);
    checksums.insert(world.checksum());
  }
  EXPECT_EQ(checksums.size(), 2);
}

TEST(DamagedSave, IsRefusedAtEveryCutAndEveryFlippedBit) {
  std::vector<std::uint8_t> bytes = to_bytes(saved_after({.side = 10, .population = 3}, 5));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    ASSERT_THROW(saved_world_from_bytes(std::span(bytes).first(i)), Error) << i;
    for (int bit = 0; bit < 8; ++bit) {
      bytes[i] ^= static_cast<std::uint8_t>(1 << bit);
      ASSERT_THROW(saved_world_from_bytes(bytes), Error) << i;
      bytes[i] ^= static_cast<std::uint8_t>(1 << bit);
    }
  }
}

TEST(DamagedSave, WithAnyExtremeValueInAnyFieldIsRefusedOrPlaysOn) {
  const Scenario scenario{.seed = 2, .side = 16, .population = 10, .everything = true};
  std::set<std::pair<std::string, bool>> tried;
  std::size_t refused = 0;
  std::size_t played = 0;
  const Fixed most = Fixed::max();
  const List extremes{Value{},
                      std::numeric_limits<std::int64_t>::min(),
                      -1,
                      0,
                      127,
                      65535,
                      std::numeric_limits<std::int32_t>::max(),
                      std::int64_t{1} << 60,
                      std::numeric_limits<std::int64_t>::max(),
                      most,
                      -most,
                      Fixed{},
                      true,
                      false,
                      Vec{most, -most},
                      Vec{8000, 0},
                      Vec{},
                      EntityId{1},
                      EntityId{3},
                      EntityId{~0ULL},
                      "free",
                      "spawning",
                      "dying",
                      "cleared",
                      "\xff",
                      List{},
                      List{0, 0},
                      List{std::int64_t{1} << 60, std::int64_t{1} << 60},
                      List{Name("unknown"), 0}};
  World world = scenario.start();
  const auto attempt = [&](const SavedWorld& saved) {
    const std::uint64_t before = world.checksum();
    if (error_of([&] { world.load(saved); }) != "no error") {
      ++refused;
      EXPECT_EQ(world.checksum(), before);
      return;
    }
    ++played;
    for (int tick = 0; tick < 2; ++tick) scenario.step(world);
  };
  for (const int ticks : {10, 30, 50}) {
    SavedWorld saved = saved_after(scenario, ticks);
    for (SavedEntity& entity : saved.entities) {
      const FieldFiller filler(entity);
      for (SavedField& field : entity.fields) {
        if (!tried.emplace(field.name, entity.kind == "match" || entity.kind == "seat").second)
          continue;
        const Value value = field.value;
        for (const Value& extreme : extremes) {
          field.value = extreme;
          if (extreme.type() == value.type() || !extreme.is_set()) attempt(saved);
        }
        field.value = value;
      }
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_GT(played, 100);
}

TEST(DamagedSave, ThatDoesNotFitIsRefusedWithItsCause) {
  World world({.kinds = {{.name = "cart"}}});
  const Command join = Join{};
  world.step({&join, 1});
  world.spawn("cart", {9, 9});
  const SavedWorld original = world.save();
  const std::vector<std::pair<std::string, std::function<void(SavedWorld&)>>> changes{
      {"no match", [](SavedWorld& saved) { saved.entities.clear(); }},
      {"no kind", [](SavedWorld& saved) { saved.entities[2].kind = "ship"; }},
      {"out of order", [](SavedWorld& saved) { saved.free_ids.push_back({2}); }},
      {"no field", [](SavedWorld& saved) { saved.entities[2].fields.push_back({"mana", 1}); }},
      {"twice", [](SavedWorld& saved) { saved.fields.push_back({"seed", 1}); }},
      {"no tile", [](SavedWorld& saved) { saved.tile_names[0] = "lava"; }},
      {"cannot have", [](SavedWorld& saved) { saved.cells.pop_back(); }},
      {"out of range", [](SavedWorld& saved) { saved.tick = {-1}; }},
      {"does not exist",
       [](SavedWorld& saved) {
         saved.entities[1].fields.push_back({"player.partner", EntityId{4}});
       }},
      {"cannot be on the map",
       [](SavedWorld& saved) { saved.entities[1].fields.push_back({"force", Vec{1, 1}}); }}};
  for (const auto& [words, change] : changes) {
    SavedWorld saved = original;
    change(saved);
    EXPECT_PRED2(holds, error_of([&] { world.load(saved); }), words);
    EXPECT_TRUE(world.save() == original);
  }
}

}  // namespace
}  // namespace sametick::testing
