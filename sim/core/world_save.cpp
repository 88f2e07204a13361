// World: saving.

#include "sim/core/entity_saving.hpp"
#include "sim/core/world_image.hpp"

namespace sametick {
namespace {

struct FieldWriter {
  template <typename T>
  void field(Label label, const T& value, const T& usual) {
    if (value != usual) fields.push_back({std::string(label.text), field_value(value)});
  }
  template <typename Index>
  void choice(Label label, Index value, std::span<const Label> labels) {
    if (value != Index{})
      fields.push_back(
          {std::string(label.text), std::string(labels[static_cast<std::size_t>(value)].text)});
  }

  void named(Label label, const Value& value) {
    fields.push_back({std::string(label.text), value});
  }

  std::vector<SavedField>& fields;
};

SavedEntity save_entity(const Simulation& simulation, Slot slot) {
  const EntityStore& store = simulation.store;
  SavedEntity saved{store.id(slot), store.entry(slot).kind->name};
  // Growing the list step by step would take as long as all the rest.
  constexpr std::size_t usual_fields = 12;
  saved.fields.reserve(usual_fields * (store.cold[slot].extra ? 2 : 1) + store.states(slot).size());
  FieldWriter writer{saved.fields};
  write_entity_fields(simulation, slot, writer);
  return saved;
}

}  // namespace

std::vector<SavedField> world_fields(const Simulation& simulation) {
  std::vector<SavedField> fields{{"seed", simulation.seed}, {"unsettled", simulation.unsettled}};
  for (const RandomStream& stream : simulation.streams)
    fields.push_back({join_text(stream_prefix, stream.name.view()), stream.draws});
  if (simulation.main_area) fields.push_back({"main_area", simulation.main_area->middle()});
  if (simulation.history)
    fields.push_back(
        {std::string(motion_history_field), simulation.history->save(simulation.store)});
  return fields;
}

SavedWorld World::save() const {
  const Simulation& simulation = *simulation_;
  simulation.require_boundary("save");
  SavedWorld saved{.tick = tick(),
                   .checksum = checksum(),
                   .fields = world_fields(simulation),
                   .width = map().width(),
                   .height = map().height(),
                   .cells = {map().cells().begin(), map().cells().end()}};
  for (const TileType& tile : rules().tiles) saved.tile_names.push_back(tile.name);
  keep_used_tiles(saved);
  for (Slot slot = 0; slot < simulation.store.heads.size(); ++slot) {
    if (simulation.store.heads[slot].life == Life::free) {
      saved.free_ids.push_back(simulation.store.id(slot));
    } else {
      saved.entities.push_back(save_entity(simulation, slot));
    }
  }
  return saved;
}

WorldImage World::image() const {
  simulation_->require_boundary("save");
  if (!simulation_->image_keeper)
    simulation_->image_keeper = std::make_unique<ImageKeeper>(*simulation_);
  return simulation_->image_keeper->image(checksum());
}

void World::prepare_image() const {
  simulation_->require_boundary("save");
  if (simulation_->image_keeper) simulation_->image_keeper->prepare();
}

}  // namespace sametick
