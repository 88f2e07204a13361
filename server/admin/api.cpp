#include "server/admin/api.hpp"

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/admin/routes.hpp"
#include "server/http/request_reader.hpp"
#include "server/scheduler/request_error.hpp"

namespace sametick::server {
namespace {

using routes::Call;

Json recording_json(const StoredRecording& recording) {
  return {{"name", recording.path.filename().string()},
          {"bytes", recording.size_bytes},
          {"pinned", recording.pinned},
          {"set_aside", recording.set_aside},
          {"displaced", recording.displaced}};
}

/// A name is only ever compared with those of the files that are there, so it can lead nowhere
/// else.
StoredRecording find_recording(const Call& call) {
  for (StoredRecording& recording : call.server.disk.folder().recordings())
    if (recording.path.filename().string() == call.subject) return std::move(recording);
  throw RequestError(RequestError::Kind::not_found, "there is no recording " + quote(call.subject));
}

Json list_recordings(const Call& call) {
  Json list = Json::array();
  for (const StoredRecording& recording : call.server.disk.folder().recordings())
    list.push_back(recording_json(recording));
  return {{"recordings", list}};
}

template <bool Pinned>
Json pin_recording(const Call& call) {
  StoredRecording recording = find_recording(call);
  call.server.disk.folder().set_pinned(recording.path, Pinned);
  recording.pinned = Pinned;
  return recording_json(recording);
}

struct Route {
  std::string_view method;
  /// A `*` stands for one segment.
  std::string_view path;
  /// Null sends the recording.
  Json (*work)(const Call& call);
  /// The fields that the body may have, with spaces between them. `*` leaves the check to the
  /// route's function.
  std::string_view fields;
  int status = 200;
};

constexpr Route route_table[] = {
    {"GET", "/v1/status", routes::status},
    {"POST", "/v1/drain", routes::drain},
    {"DELETE", "/v1/drain", routes::undrain},
    {"POST", "/v1/announce", routes::announce, "text room"},
    {"GET", "/v1/rooms", routes::list_rooms},
    {"POST", "/v1/rooms", routes::create_room, "*", 201},
    {"GET", "/v1/rooms/*", routes::show_room},
    {"GET", "/v1/rooms/*/ticks", routes::list_ticks},
    {"DELETE", "/v1/rooms/*", routes::close_room, "reason"},
    {"POST", "/v1/rooms/*/map", routes::change_map, "map"},
    {"POST", "/v1/rooms/*/pause", routes::pause},
    {"POST", "/v1/rooms/*/resume", routes::resume},
    {"POST", "/v1/rooms/*/step", routes::step, "ticks"},
    {"POST", "/v1/rooms/*/speed", routes::set_speed, "speed"},
    {"POST", "/v1/rooms/*/restart", routes::restart},
    {"POST", "/v1/rooms/*/adopt", routes::adopt, "force"},
    {"POST", "/v1/rooms/*/restore", routes::restore, "recording"},
    {"GET", "/v1/rooms/*/players", routes::list_players},
    {"GET", "/v1/players", routes::list_players},
    {"POST", "/v1/kick", routes::kick, "player room reason"},
    {"GET", "/v1/bans", routes::list_bans},
    {"POST", "/v1/bans", routes::ban, "player room reason by_address", 201},
    {"DELETE", "/v1/bans/*", routes::lift_ban},
    {"GET", "/v1/saved/*", routes::show_saved},
    {"PUT", "/v1/saved/*", routes::import_saved, "saved_player games"},
    {"DELETE", "/v1/saved/*", routes::delete_saved, "game"},
    {"POST", "/v1/backup", routes::back_up_store},
    {"GET", "/v1/recordings", list_recordings},
    {"GET", "/v1/recordings/*", nullptr},
    {"PUT", "/v1/recordings/*/pin", pin_recording<true>},
    {"DELETE", "/v1/recordings/*/pin", pin_recording<false>},
};

/// Gives what stands for the `*`, if the path fits.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos)
    return pattern == path ? std::optional<std::string_view>("") : std::nullopt;
  if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
  const std::string_view subject = path.substr(star, path.find('/', star) - star);
  if (subject.empty() || path.substr(star + subject.size()) != pattern.substr(star + 1))
    return std::nullopt;
  return subject;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    words.emplace_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(text.size(), words.back().size() + 1));
  }
  return words;
}

http::Reply refusal(int status, const std::string& message) {
  return {status, json_text({{"error", message}}) + "\n"};
}

http::Reply probe(const Overview& overview, bool must_serve) {
  const bool serves = !must_serve || overview.phase == Overview::Phase::serving;
  // A restart would not mend a halted room, so it fails no probe.
  std::string halted;
  for (const RoomStatus& room : overview.rooms) {
    if (room.state == RoomStatus::State::halted)
      halted += join_text(halted.empty() ? ", but halted: " : ", ", room.listing.name);
  }
  const std::string word = !overview.trouble.empty() ? overview.trouble
                           : serves                  ? "ok" + halted
                                                     : std::string(name_of(overview.phase));
  return {overview.trouble.empty() && serves ? 200 : 503, word + "\n", "text/plain; charset=utf-8"};
}

bool is_open(std::string_view path) {
  return path == "/healthz" || path == "/readyz" || path == "/metrics";
}

bool is_import(const http::Request& request) {
  return request.method == "PUT" && match_path("/v1/saved/*", request.path);
}

}  // namespace

std::size_t Api::body_limit(const http::Request& request) {
  return is_import(request) ? max_import_bytes : http::max_body_bytes;
}

bool Api::has_token(const http::Request& request) const {
  return net::secrets_equal(request.token, token_);
}

std::optional<http::Reply> Api::guard(const http::Request& request) const {
  if (is_open(request.path) || has_token(request)) return std::nullopt;
  if (!request.path.starts_with("/v1")) return refusal(404, "there is no such route");
  return refusal(401, request.token.empty() ? "this needs the header `Authorization: Bearer TOKEN`"
                                            : "the token is wrong");
}

http::Reply Api::answer(const http::Request& request) const try {
  if (std::optional<http::Reply> refused = guard(request)) return *refused;
  return route(request);
} catch (const RequestError& error) {
  constexpr std::array statuses{404, 409, 503};
  return refusal(statuses.at(static_cast<std::size_t>(error.kind())), error.what());
} catch (const Error& error) {
  return refusal(400, error.what());
} catch (const std::exception& error) {
  return refusal(500, error.what());
}

http::Reply Api::route(const http::Request& request) const {
  if (is_open(request.path)) {
    if (request.method != "GET") return refusal(405, "this route takes only GET");
    const Overview overview = context_.proxy.overview();
    if (request.path != "/metrics") return probe(overview, request.path == "/readyz");
    // Counters must not seem to start again.
    if (!overview.answered) return probe(overview, false);
    return {200, metrics_text(overview, context_.output_metrics()),
            "text/plain; version=0.0.4; charset=utf-8"};
  }
  std::string methods;
  for (const Route& route : route_table) {
    const std::optional<std::string_view> subject = match_path(route.path, request.path);
    if (!subject) continue;
    methods += join_text(methods.empty() ? "" : " or ", route.method);
    if (route.method != request.method) continue;
    const Call call{
        context_, std::string(*subject),
        Body(request.body, is_import(request) ? Body::import_depth : Body::usual_depth)};
    if (route.fields != "*") call.body.allow_only(words_of(route.fields));
    if (route.work == nullptr)
      return {200, "", "application/octet-stream", find_recording(call).path};
    const Json answer = route.work(call);
    if (route.method != "GET")
      context_.log(LogLevel::info,
                   join_text("admin: ", route.method, " ", printable(request.path)));
    return {route.status, json_text(answer) + "\n"};
  }
  return methods.empty() ? refusal(404, "there is no such route")
                         : refusal(405, "this route takes only " + methods);
}

}  // namespace sametick::server
