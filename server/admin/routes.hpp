#pragma once

#include "server/admin/api.hpp"
#include "server/admin/body.hpp"

// The work of the routes under /v1. Each throws Error for a bad request, or RequestError.

namespace sametick::server::routes {

struct Call {
  const ApiContext& server;
  /// What stood for the route's `*`.
  std::string subject;
  Body body;
};

// api_rooms.cpp
Json status(const Call& call);
Json drain(const Call& call);
Json undrain(const Call& call);
Json announce(const Call& call);
Json list_rooms(const Call& call);
Json create_room(const Call& call);
Json show_room(const Call& call);
Json list_ticks(const Call& call);
Json close_room(const Call& call);
Json change_map(const Call& call);
Json pause(const Call& call);
Json resume(const Call& call);
Json step(const Call& call);
Json set_speed(const Call& call);
Json restart(const Call& call);
Json adopt(const Call& call);
Json restore(const Call& call);

// api_players.cpp
Json list_players(const Call& call);
Json kick(const Call& call);
Json list_bans(const Call& call);
Json ban(const Call& call);
Json lift_ban(const Call& call);

// api_saved.cpp
Json show_saved(const Call& call);
Json import_saved(const Call& call);
Json delete_saved(const Call& call);
Json back_up_store(const Call& call);

}  // namespace sametick::server::routes
