#include "sim/replay/recorded_maps.hpp"

#include <ranges>

namespace sametick::replay {

std::shared_ptr<const Map> RecordedMaps::find(const std::string& name, Tick tick) {
  for (const Block& block : std::views::reverse(recording_.map_blocks())) {
    const auto known = name_hashes_.find(block.offset);
    if (block.frame.tick > tick ||
        (known != name_hashes_.end() && known->second != hash_text(name)))
      continue;
    if (held_offset_ != block.offset) {
      held_ = std::make_shared<const Map>(recording_.map(block));
      held_offset_ = block.offset;
      name_hashes_[block.offset] = hash_text(held_->name);
    }
    if (held_->name == name) return held_;
  }
  return nullptr;
}

}  // namespace sametick::replay
