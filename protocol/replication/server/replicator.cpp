#include "protocol/replication/server/replicator.hpp"

#include "protocol/replication/server/describe_game.hpp"
#include "protocol/replication/server/snapshot_writer.hpp"

namespace sametick::replication {

Workspace::Workspace() : writer_(std::make_unique<SnapshotWriter>()) {}
Workspace::~Workspace() = default;

Replicator::EpochState::EpochState(const World& world, const Presentation& presentation)
    : cache(world, presentation),
      roster(world, presentation),
      bands(world.map()),
      hud_sources(world, presentation) {}

Replicator::Replicator(const World& world, const Presentation& presentation,
                       ReplicatorSettings settings)
    : settings_(settings) {
  set_timeline({});
  restart(world, presentation);
}

Replicator::~Replicator() = default;

void Replicator::restart(const World& world, const Presentation& presentation) {
  world_ = &world;
  presentation_ = &presentation;
  net::SharedBytes game = encode(describe_game(world, presentation));
  if (!game_ || *game != *game_) game_ = std::move(game);
  event_router_.end_frame();
  begin_epoch();
}

void Replicator::begin_epoch() {
  ++epoch_;
  changes_.clear();
  state_.reset();
  state_ = std::make_unique<EpochState>(*world_, *presentation_);
}

void Replicator::update(const Report& report) {
  event_router_.gather(report, *presentation_, {state_->cache, state_->roster});
  if (report.new_map || report.changed_tiles.size() > max_tile_changes) {
    begin_epoch();
    return;
  }
  state_->cache.update(report);
  if (report.changed_tiles.empty()) return;
  TileChanges tiles;
  for (const Cell cell : report.changed_tiles) {
    tiles.changes.push_back({cell, world_->map().at(cell)});
    state_->bands.tile_changed(cell);
  }
  changes_.push_back(encode(std::move(tiles)));
}

void Replicator::set_timeline(const shown::Timeline& timeline) { timeline_ = encode(timeline); }

void Replicator::begin_frame() {
  state_->roster.update(state_->cache.changed_players());
  if (net::SharedBytes change = state_->roster.take_change()) changes_.push_back(std::move(change));
}

void Replicator::end_frame() {
  state_->cache.end_frame();
  state_->bands.end_frame();
  event_router_.end_frame();
  changes_.clear();
}

}  // namespace sametick::replication
