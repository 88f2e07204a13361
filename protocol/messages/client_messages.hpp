#pragma once

#include <variant>

#include <sametick/protocol/view.hpp>

#include "protocol/messages/limits.hpp"
#include "protocol/transport/bytes.hpp"

// What a client says reliably. Each reader takes bytes that are aligned to 8, and throws Error.

namespace sametick::replication {

struct JoinRequest {
  /// Safe to print.
  std::string room;
  /// These two are as the client gave them.
  std::string name;
  std::string password;
  bool spectate = false;
  bool list_rooms = false;
};

net::Bytes encode_join_request(const JoinRequest& request);
JoinRequest read_join_request(net::ByteView bytes);

/// What is wrong with a player's name, if anything.
std::optional<std::string> name_problem(std::string_view name);

struct Say {
  /// The reader has made this safe to print, and has held it to the limit.
  std::string text;
  bool team_only = false;
};

struct Chosen {
  Name choice;
  List arguments;
};

/// std::monostate stands for a message of a later release, which is to be passed over.
using ClientMessage =
    std::variant<std::monostate, Say, Chosen, shown::PlaybackRequest, shown::InspectRequest>;

net::Bytes encode_client_message(const ClientMessage& message);
ClientMessage read_client_message(net::ByteView bytes);

}  // namespace sametick::replication
