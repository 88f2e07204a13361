#include "sim/replay/recorded_maps.hpp"

namespace sametick::replay {

std::shared_ptr<const Map> RecordedMaps::find(const std::string& name, Tick tick) {
  const std::span<const Block> blocks = recording_.map_blocks();
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    const auto known = name_hashes_.find(block->offset);
    if (block->frame.tick > tick ||
        (known != name_hashes_.end() && known->second != hash_text(name)))
      continue;
    if (held_offset_ != block->offset) {
      held_ = std::make_shared<const Map>(recording_.map(*block));
      held_offset_ = block->offset;
      name_hashes_[block->offset] = hash_text(held_->name);
    }
    if (held_->name == name) return held_;
  }
  return nullptr;
}

}  // namespace sametick::replay
