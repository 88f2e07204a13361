#include "server/admin/admin_command.hpp"

#include <fmt/format.h>

#include <csignal>

#include "base/cli/exit_status.hpp"
#include "base/cli/table.hpp"
#include "base/files/durable_file.hpp"
#include "base/files/output_file.hpp"
#include "base/files/read_file.hpp"
#include "base/files/text_file.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/admin/access.hpp"
#include "server/admin/api.hpp"
#include "server/admin/body.hpp"
#include "server/http/client.hpp"

namespace sametick {
namespace {

using server::Json;

constexpr std::chrono::seconds admin_limit{40};
constexpr std::chrono::seconds health_limit{4};
/// A room has too many fields for a line.
constexpr std::array<std::string_view, 8> rooms_columns{"name",    "state",       "game", "map",
                                                        "players", "max_players", "bots", "tick"};

config::Layer keys_of(const config::Flags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  return config::gather(flags, [](const std::string& /*warning*/) {}).top;
}

http::Request import_request(const AdminOptions& options) {
  const std::string& file = options.arguments.at("file");
  const std::string text = read_text_file(file, server::Api::max_import_bytes);
  try {
    const server::Body body(text, server::Body::import_depth);
    const auto given = options.arguments.find("player");
    const std::string player =
        given != options.arguments.end() ? given->second : body.text("saved_player", 32);
    return {"PUT", "/v1/saved/" + http::encode_segment(player), json_text(body.fields())};
  } catch (const Error& error) {
    fail(printable(file), ": this is no export of a player: ", error.what());
  }
}

http::Request request_for(const AdminOptions& options) {
  const AdminVerb& verb = *options.verb;
  if (verb.name == "import") return import_request(options);
  http::Request request{std::string(verb.method), std::string(verb.path)};
  if (verb.name == "players" && options.arguments.contains("room"))
    request.path = "/v1/rooms/{room}/players";
  Json body = Json::object();
  for (const AdminVerb::Argument& argument : verb.arguments) {
    const auto given = options.arguments.find(argument.field());
    if (given == options.arguments.end()) continue;
    const auto& [field, text] = *given;
    if (const std::size_t place = request.path.find(join_text("{", field, "}"));
        place != std::string::npos) {
      if (text.empty() || text.find('/') != std::string::npos)
        fail("no ", field, " is named ", quote(text));
      request.path.replace(place, field.size() + 2, http::encode_segment(text));
    } else {
      // The server says what is wrong with a number that is none.
      const Json parsed = Json::parse(text.starts_with('.') ? "0" + text : text, nullptr, false);
      body[field] =
          argument.type == AdminVerb::Type::text || !parsed.is_primitive() ? Json(text) : parsed;
    }
  }
  for (const auto& [key, given] : options.room.values) body[key] = given.text;
  for (const auto& [setting, given] : options.room.settings) body["set"][setting] = given.text;
  if (verb.method != "GET") request.body = json_text(body);
  return request;
}

void require_success(const http::Reply& reply) {
  if (reply.ok()) return;
  const Json answer = Json::parse(reply.body, nullptr, false);
  const bool explained =
      answer.is_object() && answer.contains("error") && answer["error"].is_string();
  const std::string message = explained ? answer["error"].get<std::string>()
                                        : join_text("the server answered ", reply.status);
  if (reply.status == 400) throw Error(message);
  throw std::runtime_error(message);
}

std::string cell_text(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.3g}", value.get<double>());
  return value.is_null() ? "-"
                         : printable(value.is_string() ? value.get<std::string>() : value.dump());
}

std::vector<std::vector<std::string>> saved_rows(const Json& answer) {
  std::vector<std::vector<std::string>> rows{{"id", cell_text(answer.at("saved_player"))}};
  for (const auto& [game, entry] : answer.at("games").items()) {
    rows.push_back({"game", join_text(printable(game), ", as ", cell_text(entry.at("name")))});
    for (const auto& [state, value] : entry.at("states").items())
      rows.push_back({"  " + printable(state), printable(json_text(value, JsonCharacters::utf8))});
  }
  return rows;
}

void print_answer(const Json& answer) {
  std::vector<std::vector<std::string>> rows;
  if (answer.contains("saved_player")) {
    rows = saved_rows(answer);
  } else if (answer.size() == 1 && answer.front().is_array()) {
    for (const Json& item : answer.front()) {
      std::vector<std::string> headings;
      std::vector<std::string> cells;
      for (const auto& [field, value] : item.items()) {
        if (answer.contains("rooms") &&
            std::count(rooms_columns.begin(), rooms_columns.end(), field) == 0)
          continue;
        std::string& heading = headings.emplace_back(printable(field));
        for (char& letter : heading)
          letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        cells.push_back(cell_text(value));
      }
      if (rows.empty()) rows.push_back(std::move(headings));
      rows.push_back(std::move(cells));
    }
    if (rows.empty()) rows.push_back({"no " + printable(answer.begin().key())});
  } else {
    for (const auto& [field, value] : answer.items())
      if (!cell_text(value).empty()) rows.push_back({printable(field), cell_text(value)});
  }
  for (const std::string& line : text_table(rows)) fmt::print("{}\n", line);
}

/// The file that the user has named, or else the usual one, if it may be written.
std::string checked_output(const AdminOptions& options, const std::string& usual,
                           const OutputType& type) {
  const auto output = options.arguments.find("output");
  std::string path = output != options.arguments.end() ? output->second : usual;
  check_output(path, type,
               options.arguments.contains("force") ? Replaces::anything
               : output != options.arguments.end() ? Replaces::own_type
                                                   : Replaces::nothing);
  return path;
}

Json write_export(const Json& saved, const AdminOptions& options) {
  const std::string id = net::Identity::from_text(saved.value("saved_player", "")).text();
  const std::string path =
      checked_output(options, id + ".json", {"an export of a player", "\"saved_player\":"});
  const std::string text = saved.dump(2) + "\n";
  replace_file(path, text, Readers::owner);
  return {{"file", path}, {"bytes", text.size()}};
}

Json download(const net::Endpoint& address, const http::Request& request,
              const AdminOptions& options) {
  const std::string path =
      checked_output(options, options.arguments.at("recording"), recording_output);
  // A match that still runs has secrets.
  ReplacingFile file(path, Readers::owner);
  std::size_t bytes = 0;
  require_success(http::send(address, request, admin_limit, [&](std::string_view piece) {
    file.write({reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size()});
    bytes += piece.size();
  }));
  file.commit();
  return {{"file", path}, {"bytes", bytes}};
}

}  // namespace

int run_admin(const AdminOptions& options) {
  const config::Layer keys = keys_of(options.flags);
  const net::Endpoint address = server::find_http_address(keys);
  http::Request request = request_for(options);
  request.token = server::find_token(keys);
  server::require_address_for_token(keys);
  Json answer;
  if (options.verb->name == "download") {
    answer = download(address, request, options);
  } else {
    const http::Reply reply = http::send(address, request, admin_limit);
    require_success(reply);
    answer = Json::parse(reply.body, nullptr, false);
  }
  if (!answer.is_object()) throw std::runtime_error(address.text() + " is no Sametick server");
  if (options.verb->name == "export") answer = write_export(answer, options);
  if (options.json) {
    fmt::print("{}\n", json_text(answer));
  } else {
    print_answer(answer);
  }
  return exit_status::success;
}

int run_health(const HealthOptions& options) {
  const http::Reply reply =
      http::send(server::find_http_address(keys_of(options.flags)),
                 {"GET", options.ready ? "/readyz" : "/healthz"}, health_limit);
  const std::string word = printable(reply.body.substr(0, reply.body.find('\n')));
  if (!reply.ok()) throw std::runtime_error(word);
  fmt::print("{}\n", word);
  return exit_status::success;
}

}  // namespace sametick
