#pragma once

#include <map>

#include "server/storage/storage.hpp"

namespace sametick::testing {

/// Storage that outlives a Rig's server, and that a test can look into.
class MemoryStorage final : public server::Storage {
 public:
  std::unique_ptr<server::RoomPersistence> open_room(const std::string& name) override {
    return std::make_unique<Persistence>(*this, name);
  }
  std::vector<config::RoomPlan> saved_rooms() override {
    std::vector<config::RoomPlan> all;
    all.reserve(plans.size());
    for (const auto& [name, plan] : plans) all.push_back(plan);
    return all;
  }
  void save_room(const config::RoomPlan& plan) override { plans[plan.settings.name] = plan; }
  void forget_room(const std::string& name) override { plans.erase(name); }
  void set_pruning(bool wanted) override { prunes = wanted; }

  /// Every room is made with these.
  server::RoomHooks hooks;
  // These go by the room's name.
  std::map<std::string, config::RoomPlan> plans;
  std::map<std::string, SavedWorld> finished_worlds;
  std::map<std::string, int> flushes;
  bool prunes = false;
  /// The room of this name throws when it is flushed.
  std::string fails_to_flush;

 private:
  class Persistence final : public server::RoomPersistence {
   public:
    Persistence(MemoryStorage& storage, std::string name)
        : storage_(storage), name_(std::move(name)) {}

    std::filesystem::path last_game() override { return {}; }
    std::optional<RecoveredRoom> recover(const RecoveryRequest& /*request*/) override {
      return std::nullopt;
    }
    std::optional<Kept> find_kept(const std::string& /*recording*/) override {
      return std::nullopt;
    }
    RecoveredRoom restore(const RecoveryRequest& /*request*/, const Kept& /*kept*/) override {
      throw Error("nothing is kept");
    }
    void prepare(FileStart /*start*/) override {}
    std::shared_ptr<saves::RecordedTicks> follow_saves(
        const saves::MatchKey& /*key*/,
        const std::shared_ptr<saves::StoreSignal>& /*signal*/) override {
      return nullptr;
    }
    server::RoomHooks hooks() override { return storage_.hooks; }
    void note_pace(const replay::Pace& /*pace*/) override {}
    void flush(const server::Room& /*room*/, bool /*stands_still*/) override {
      if (name_ == storage_.fails_to_flush) throw std::logic_error("a flush that was to fail");
      ++storage_.flushes[name_];
    }
    net::Time watch_disk(net::Time /*now*/, const server::Room& /*room*/) override {
      return net::never;
    }
    bool is_recording() const override { return true; }
    void finish(const server::Room& room) override {
      if (!room.failed()) storage_.finished_worlds[name_] = room.match().world().save();
    }

   private:
    MemoryStorage& storage_;
    std::string name_;
  };
};

}  // namespace sametick::testing
