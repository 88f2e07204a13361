// World: the map.

#include "sim/core/simulation.hpp"

namespace sametick {
namespace {

std::uint64_t tile_hash(const TileType& type, std::size_t cell_index) {
  return combine(type.name.hash(), spread(cell_index));
}

}  // namespace

void Simulation::install_map(TileMap new_map) {
  map = std::move(new_map);
  map_hash = combine(Label("map").hash, bits_of({map.width(), map.height()}));
  const std::span<const TileIndex> cells = map.cells();
  for (std::size_t i = 0; i < cells.size(); ++i)
    map_hash += tile_hash(catalog->rules.tiles[cells[i]], i);
  places.reset(map.width(), map.height());
  watchers.reset(map.width(), map.height());
  paths.forget();
  areas.forget();
  main_area.reset();
  next_report.new_map = true;
  next_report.changed_tiles.clear();
  work += cells.size() / 4;
}

const TileMap& World::map() const { return simulation_->map; }

void World::set_map(int width, int height, std::vector<TileIndex> cells) {
  Simulation& simulation = *simulation_;
  const Cell size_before{map().width(), map().height()};
  simulation.install_map(TileMap(width, height, simulation.catalog->tile_blocks, std::move(cells)));
  if (simulation.observer != nullptr) simulation.observer->map_replaced(size_before);
  simulation.work += simulation.store.heads.size();
  for (Slot slot = 0; slot < simulation.store.heads.size(); ++slot) {
    Head& head = simulation.store.heads[slot];
    if (head.life == Life::free || head.kind <= seat_kind) continue;
    Vec& position = simulation.store.hot[slot].motion.position;
    head.fresh = head.fresh || map().clamp(position) != position;
    position = map().clamp(position);
    simulation.store.mark(slot);
    simulation.keep_awake(slot);
    simulation.locate(slot);
    simulation.note_arrival(slot);
  }
}

TileIndex World::tile_index(const Name& tile) const { return simulation_->catalog->tile(tile); }
const TileType& World::tile(Cell cell) const { return rules().tiles[map().at(cell)]; }

std::optional<Cell> World::main_area() const { return simulation_->main_area; }

void World::set_main_area(Cell cell) {
  simulation_->require_on_map(cell.middle());
  simulation_->main_area = cell;
}

void World::set_tile(Cell cell, const Name& tile) {
  Simulation& simulation = *simulation_;
  const TileType& before = this->tile(cell);
  const TileIndex index = tile_index(tile);
  const TileType& after = rules().tiles[index];
  if (&before == &after) return;
  simulation.map.set(cell, index);
  const int cell_index = cell.y * map().width() + cell.x;
  simulation.map_hash += tile_hash(after, static_cast<std::size_t>(cell_index)) -
                         tile_hash(before, static_cast<std::size_t>(cell_index));
  if (before.solid != after.solid) {
    simulation.paths.forget();
    simulation.areas.forget();
  }
  simulation.next_report.changed_tiles.push_back(cell);
  if (simulation.observer != nullptr)
    simulation.observer->tile_replaced(cell, before.name, after.name);
  for (const EntityId id : in_box(cell.middle(), {0.5_fx, 0.5_fx}))
    simulation.keep_awake_unless_self(id.slot());
}

}  // namespace sametick
