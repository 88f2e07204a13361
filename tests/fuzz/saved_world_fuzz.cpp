// Each three bytes of the input overwrite one byte of a real save, which is then sealed again, so
// that most inputs get past the seal and the format to the checks of each field.

#include <cstdlib>

#include "tests/sim/core/scenario/scenario.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sametick;
  static const testing::Scenario scenario{
      .seed = 2, .side = 16, .population = 10, .everything = true};
  static const std::vector<std::uint8_t> original = [] {
    World world = scenario.start();
    for (int tick = 0; tick < 30; ++tick) scenario.step(world);
    scenario.prepare_tick(world);
    return to_bytes(world.save());
  }();

  constexpr std::size_t seal_bytes = 8;
  std::vector<std::uint8_t> bytes(original.begin(), original.end() - seal_bytes);
  for (std::size_t i = 0; i + 3 <= size; i += 3)
    bytes[(data[i] + 256U * data[i + 1]) % bytes.size()] = data[i + 2];
  const std::uint64_t seal = hash_text(std::string(bytes.begin(), bytes.end()));
  for (std::size_t i = 0; i < seal_bytes; ++i)
    bytes.push_back(static_cast<std::uint8_t>(seal >> (8 * i)));

  World world(scenario.rules());
  try {
    world.load(saved_world_from_bytes(bytes));
  } catch (const Error&) {
    return 0;
  }
  for (int tick = 0; tick < 3; ++tick) scenario.step(world);
  // Whatever loads must save, load again and have the same checksum.
  const SavedWorld saved = world.save();
  world.load(saved);
  if (world.checksum() != saved.checksum) std::abort();
  return 0;
}
