#pragma once

#include "client_cli/launch/target.hpp"

namespace sametick::cli {

/// Starts to fetch the rooms. When the client's status is over with Cause::done, it has them.
client::Client& ask_for_rooms(client::Driver& driver, const Target& target,
                              std::function<void(client::Client&)> on_change = {});

/// Waits for the answer, and throws if there is none. From then on the target insists on the key
/// that the server showed.
std::vector<shown::Room> fetch_rooms(Target& target);

/// A row of headings, and a row for each room.
std::vector<std::string> room_table(const std::vector<shown::Room>& rooms);

struct RoomsOptions {
  TargetOptions target;
  bool json = false;
};

/// `sametick rooms`.
int run_rooms(const RoomsOptions& options);

}  // namespace sametick::cli
