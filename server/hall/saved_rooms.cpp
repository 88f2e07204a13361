#include "server/hall/saved_rooms.hpp"

#include <set>

#include "server/config/printing.hpp"
#include "server/recording/data_folder.hpp"
#include "sim/text/message.hpp"

namespace sametick::server {
namespace {

std::filesystem::path saved_room_file(const std::filesystem::path& data, const std::string& name) {
  return data / "rooms" / (safe_file_name(name) + ".toml");
}

}  // namespace

void save_room(const std::filesystem::path& data, const config::Layer& own, const Log& log) try {
  const std::filesystem::path file = saved_room_file(data, own.text("name"));
  make_folders(file.parent_path());
  replace_file(file, config::room_as_toml(own), Readers::owner);
} catch (const Error& error) {
  log(LogLevel::error, join_text("the room will not outlive this server: ", error.what()));
}

void forget_room(const std::filesystem::path& data, const std::string& name) {
  std::error_code ignored;
  remove(saved_room_file(data, name), ignored);
}

std::vector<config::RoomPlan> load_saved_rooms(const config::Configuration& configuration,
                                               const Log& log) {
  std::set<std::filesystem::path> files;
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(configuration.data / "rooms", missing)) {
    if (entry.path().extension() == ".toml") files.insert(entry.path());
  }
  std::vector<config::RoomPlan> plans;
  for (const std::filesystem::path& file : files) {
    try {
      for (const config::Layer& own : config::read_config_file(file).rooms)
        plans.push_back(configuration.plan_requested_room(own));
    } catch (const Error& error) {
      log(LogLevel::error, join_text(error.what(), "; this room is left out"));
    }
  }
  return plans;
}

}  // namespace sametick::server
