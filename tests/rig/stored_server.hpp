#pragma once

#include <map>
#include <optional>
#include <string>

#include "server/storage/folder_storage.hpp"
#include "tests/rig/rig.hpp"
#include "tests/rig/simulated_disk.hpp"
#include "tests/support/files.hpp"

namespace sametick::testing {

/// The real scheduler and the real storage, on virtual time and a simulated disk.
class StoredServer {
 public:
  using Flags = std::map<std::string, std::string>;

  explicit StoredServer(std::uint64_t seed = 1) : disk(seed), rig(seed), last_seed_(seed * 1000) {}
  StoredServer(const StoredServer&) = delete;
  StoredServer& operator=(const StoredServer&) = delete;
  ~StoredServer() { kill(); }

  /// Writes a game of one script, and gives its folder.
  std::string install(const std::string& name, const std::string& script) const;

  /// Nothing is written until it runs. It clears the log.
  void start(const Flags& flags, const std::vector<std::string>& rooms = {"main"});
  /// Gives the disk its turn every 50 ms, unless it is stalled, and then the store.
  void run_for(net::Duration duration, const std::function<void()>& after_each_event = {});
  void write();
  void save();
  void kill();
  /// As on SIGTERM.
  void stop();

  /// Does an operator's work, and gives its error, if any.
  std::string operate(const std::function<void(server::LiveRoom&)>& work,
                      const std::string& room = "main");
  /// A state of the match, as text.
  std::string state(const Name& name, const std::string& room = "main");
  std::string log() const;

  SimulatedDisk disk;
  const DataFolder folder{"data", disk};
  DiskLimits limits;
  bool stalled = false;
  /// If they can connect, the next server has a store of saved players.
  players::StoreSettings store_settings;
  std::optional<players::PlayerStore> store;
  Rig rig;
  std::optional<config::Configuration> configuration;
  /// The seed of each match so far, and the name of its game.
  std::map<std::uint64_t, std::string> games;

 private:
  ScratchFolder scratch_;
  std::uint64_t last_seed_;
  std::optional<DiskWriter> writer_;
  std::optional<server::FolderStorage> storage_;
};

}  // namespace sametick::testing
