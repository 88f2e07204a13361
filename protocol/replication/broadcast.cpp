#include "protocol/replication/broadcast.hpp"

#include "protocol/replication/describe_game.hpp"
#include "protocol/replication/snapshot_writer.hpp"

namespace sametick::replication {

Broadcast::Stage::Stage(const World& world, const Presentation& presentation)
    : scene(world),
      roster(world, presentation),
      bands(world.map()),
      screen_sources(world, presentation) {}

Broadcast::Broadcast(const World& world, const Presentation& presentation,
                     BroadcastSettings settings)
    : settings_(settings), writer_(std::make_unique<SnapshotWriter>()) {
  set_timeline({});
  restart(world, presentation);
}

Broadcast::~Broadcast() = default;

void Broadcast::restart(const World& world, const Presentation& presentation) {
  world_ = &world;
  presentation_ = &presentation;
  net::SharedBytes game = encode(describe_game(world, presentation));
  if (!game_ || *game != *game_) game_ = std::move(game);
  news_.end_frame();
  begin_epoch();
}

void Broadcast::begin_epoch() {
  ++epoch_;
  changes_.clear();
  stage_.reset();
  stage_ = std::make_unique<Stage>(*world_, *presentation_);
}

void Broadcast::update(const Report& report) {
  news_.gather(report, *presentation_, {stage_->scene, stage_->roster});
  if (report.new_map || report.changed_tiles.size() > max_tile_changes) {
    begin_epoch();
    return;
  }
  stage_->scene.update(report);
  if (report.changed_tiles.empty()) return;
  TileChanges tiles;
  for (const Cell cell : report.changed_tiles) {
    tiles.changes.push_back({cell, world_->map().at(cell)});
    stage_->bands.tile_changed(cell);
  }
  changes_.push_back(encode(std::move(tiles)));
}

void Broadcast::set_timeline(const shown::Timeline& timeline) { timeline_ = encode(timeline); }

void Broadcast::begin_frame() {
  stage_->roster.update(stage_->scene.changed_players());
  if (net::SharedBytes change = stage_->roster.take_change()) changes_.push_back(std::move(change));
}

void Broadcast::end_frame() {
  stage_->scene.end_frame();
  stage_->bands.end_frame();
  news_.end_frame();
  changes_.clear();
}

}  // namespace sametick::replication
