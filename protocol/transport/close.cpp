#include "protocol/transport/close.hpp"

#include <fmt/format.h>

namespace sametick::net {
namespace {

struct CloseWords {
  std::string_view name;
  std::string_view meaning;
};

CloseWords words_for(CloseCode code) {
  using enum CloseCode;
  switch (code) {
    case left: return {"left", "the player left"};
    case timed_out: return {"timed_out", "the connection timed out"};
    case protocol_error: return {"protocol_error", "a packet broke the protocol"};
    case too_slow: return {"too_slow", "the connection could not keep up"};
    case too_many_connections:
      return {"too_many_connections", "too many connections come from this address"};
    case full: return {"full", "the room is full"};
    case wrong_password: return {"wrong_password", "wrong password"};
    case too_many_guesses: return {"too_many_guesses", "too many attempts"};
    case banned: return {"banned", "banned from this server"};
    case draining: return {"draining", "the server is draining and takes no new players"};
    case no_such_room: return {"no_such_room", "no such room"};
    case name_taken: return {"name_taken", "the name is taken"};
    case bad_name: return {"bad_name", "the name is not allowed"};
    case spectators_off: return {"spectators_off", "the room takes no spectators"};
    case replaced: return {"replaced", "a newer connection took this seat"};
    case kicked: return {"kicked", "kicked from the room"};
    case server_stopping: return {"server_stopping", "the server is stopping"};
    case room_closed: return {"room_closed", "the room was closed"};
    case room_failed: return {"room_failed", "the room ended with an error"};
    case done: return {"done", "the request was answered"};
    case too_many_seats: return {"too_many_seats", "this player's key holds too many seats"};
  }
  return {"unknown", ""};
}

}  // namespace

std::string_view name_of(CloseCode code) { return words_for(code).name; }

std::string describe(const CloseReason& reason) {
  std::string words(words_for(reason.code).meaning);
  if (words.empty()) words = fmt::format("closed with code {}", static_cast<int>(reason.code));
  return reason.text.empty() ? words : words + ": " + reason.text;
}

}  // namespace sametick::net
