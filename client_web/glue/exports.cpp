// The functions that page/core.ts calls. Texts are UTF-8 and end in a zero. One that is returned is
// valid until the next call. Times are the page's, in milliseconds.

#include <memory>

#include "base/json/json_text.hpp"
#include "client_web/glue/page_session.hpp"
#include "protocol/transport/keys.hpp"

namespace sametick::web {
namespace {

/// What passes between the page and the module.
struct Buffers {
  std::string argument;
  std::string reply;
};

Buffers& buffers() {
  static Buffers shared;
  return shared;
}

const char* reply(std::string text) { return (buffers().reply = std::move(text)).c_str(); }

client::Time time_of(double ms) {
  return client::Time(
      std::chrono::duration_cast<client::Duration>(std::chrono::duration<double, std::milli>(ms)));
}

/// Runs a call that may be refused. Returns why it was, or an empty text.
const char* refusal_of(auto call) try {
  call();
  return "";
} catch (const std::exception& error) {
  return reply(error.what());
}

}  // namespace

// Emscripten exports what is marked as used.
extern "C" {

/// Makes room for the argument of the next call that takes one.
[[gnu::used]] char* argument_buffer(std::size_t size) {
  buffers().argument.resize(size);
  return buffers().argument.data();
}

/// Why a call that returned null failed.
[[gnu::used]] const char* last_error() { return buffers().reply.c_str(); }

/// Takes what a key file holds, and returns the key as Options::key spells it, or null.
[[gnu::used]] const char* read_key() {
  const auto read = [] { reply(net::KeyPair::from_secret_text(buffers().argument).secret_text()); };
  return *refusal_of(read) == '\0' ? buffers().reply.c_str() : nullptr;
}

/// Takes the options as JSON. Returns a session for session_close to free, or null.
[[gnu::used]] PageSession* session_open(double now) {
  std::unique_ptr<PageSession> session;
  refusal_of([&] {
    const Json json = Json::parse(buffers().argument);
    session = std::make_unique<PageSession>(time_of(now), client::Options{
                                                              .room = json.at("room"),
                                                              .name = json.at("name"),
                                                              .password = json.at("password"),
                                                              .spectate = json.at("spectate"),
                                                              .list_rooms = json.at("listRooms"),
                                                              .key = json.at("key"),
                                                          });
  });
  return session.release();
}

[[gnu::used]] void session_close(PageSession* session) { delete session; }

/// Takes a datagram.
[[gnu::used]] void session_receive(PageSession* session, double now) {
  session->client().handle_datagram(time_of(now), net::bytes_of(buffers().argument));
}

/// Returns the size of the next datagram to send, which is then at session_datagram, or zero.
[[gnu::used]] std::size_t session_poll(PageSession* session, double now) {
  const auto outgoing = session->client().poll_datagram(time_of(now));
  if (!outgoing) return 0;
  buffers().reply.assign(outgoing->bytes.begin(), outgoing->bytes.end());
  return outgoing->bytes.size();
}

[[gnu::used]] const char* session_datagram() { return buffers().reply.data(); }

[[gnu::used]] double session_deadline(PageSession* session) {
  return std::chrono::duration<double, std::milli>(session->client().deadline().time_since_epoch())
      .count();
}

/// Takes a command as JSON. Returns why it was refused, or an empty text.
[[gnu::used]] const char* session_perform(PageSession* session, double now) {
  return refusal_of([&] { session->perform(Json::parse(buffers().argument), time_of(now)); });
}

[[gnu::used]] const std::int32_t* session_frame(PageSession* session, double now, int columns,
                                                int rows, int cell) {
  return session->frame({columns, rows}, cell, time_of(now));
}

[[gnu::used]] const char* session_changes(PageSession* session) {
  return reply(json_text(session->take_changes(), JsonCharacters::utf8));
}

[[gnu::used]] const char* session_glyph(PageSession* session, std::size_t number) {
  return session->picture().glyph(number).c_str();
}

[[gnu::used]] const char* session_text(PageSession* session) {
  return reply(session->screen_text());
}

}  // extern "C"

}  // namespace sametick::web
