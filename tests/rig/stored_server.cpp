#include "tests/rig/stored_server.hpp"

#include <fmt/format.h>

namespace sametick::testing {

std::string StoredServer::install(const std::string& name, const std::string& script) const {
  scratch_.write(name + "/maps/yard.txt", "########\n#@....@#\n#......#\n########\n");
  return scratch_.write(name + "/game.lua", script).parent_path();
}

void StoredServer::start(const Flags& flags, const std::vector<std::string>& rooms) {
  kill();
  rig.log.clear();
  config::ConfigFile given;
  for (const auto& [key, text] : flags) given.top.put(*config::find_key(key), {text});
  for (const std::string& room : rooms)
    given.rooms.emplace_back().put(*config::find_key("name"), {room});
  configuration.emplace(given);
  const Log keep([this](const LogEntry& entry) { rig.log.push_back(entry.line()); });
  writer_.emplace(folder, limits, keep, DiskWriter::Works::when_asked);
  storage_.emplace(*configuration, *writer_, keep);
  if (store_settings.connect) {
    store_settings.clock = rig.clock();
    store_settings.has_thread = false;
    rig.store = &store.emplace(store_settings, find_unsaved_matches(folder, {}, keep), keep);
  }
  rig.restart(*configuration, *storage_, [this](GameChoice game, MatchHost host) {
    // A new match has drawn its seed from the system, and this test must repeat.
    if (!games.contains(game.seed)) games[game.seed = ++last_seed_] = game.folder.filename();
    return start_match(game, std::move(host));
  });
}

void StoredServer::write() {
  if (!stalled) writer_->wait_until_written();
}

void StoredServer::save() {
  if (store) store->work();
}

void StoredServer::run_for(net::Duration duration, const std::function<void()>& after_each_event) {
  for (const net::Time end = rig.now + duration; rig.now < end; write(), save()) {
    rig.run_until(
        [&] {
          if (after_each_event) after_each_event();
          return false;
        },
        std::min<net::Duration>(50ms, end - rig.now));
  }
}

void StoredServer::kill() {
  rig.kill();
  rig.store = nullptr;
  store.reset();
  storage_.reset();
  writer_.reset();
}

void StoredServer::stop() {
  rig.scheduler->stop_within(rig.now, {});
  run_for(2s);
  writer_->wait_until_written();
  save();
  kill();
}

std::string StoredServer::operate(const std::function<void(server::LiveRoom&)>& work,
                                  const std::string& room) try {
  rig.in_room(room, work);
  return {};
} catch (const std::runtime_error& error) {
  return error.what();
}

std::string StoredServer::state(const Name& name, const std::string& room) {
  std::string text;
  const std::string error = operate(
      [&](server::LiveRoom& live) {
        const World& world = live.room().match().world();
        text = to_string(world.get(world.match(), name));
      },
      room);
  return text + error;
}

std::string StoredServer::log() const { return fmt::format("{}", fmt::join(rig.log, "\n")); }

}  // namespace sametick::testing
