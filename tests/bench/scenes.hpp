#pragma once

#include "tests/bench/measure.hpp"

namespace sametick::bench {

void add_swarm_scenes(std::vector<Scene>& scenes);
void add_hard_scenes(std::vector<Scene>& scenes);
void add_thinker_scenes(std::vector<Scene>& scenes);
void add_path_scenes(std::vector<Scene>& scenes);
void add_footprint_scenes(std::vector<Scene>& scenes);
void add_update_loop_scenes(std::vector<Scene>& scenes);
void add_recording_scenes(std::vector<Scene>& scenes);
void add_keyframe_scenes(std::vector<Scene>& scenes);
void add_room_thread_scenes(std::vector<Scene>& scenes);
void add_save_scenes(std::vector<Scene>& scenes);
void add_netplay_scenes(std::vector<Scene>& scenes);

}  // namespace sametick::bench
