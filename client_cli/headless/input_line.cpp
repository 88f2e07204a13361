#include "client_cli/headless/input_line.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text/message.hpp"
#include "base/text/suggest.hpp"
#include "base/text/utf8.hpp"
#include "sim/json/value_json.hpp"

namespace sametick::cli {
namespace {

using Json = nlohmann::ordered_json;

/// The line, `arguments`, a list and a vector.
constexpr int max_depth = 4;

Json parse_object(std::string_view line) {
  const auto bound = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (depth > max_depth) fail("the line is nested more than ", max_depth, " deep");
    return true;
  };
  try {
    Json object = Json::parse(line, bound);
    if (!object.is_object()) fail(R"(a line is an object, such as {"move":[1,0]})");
    return object;
  } catch (const Json::parse_error& error) {
    fail("not valid JSON, at byte ", error.byte);
  } catch (const Json::out_of_range&) {
    fail("a number is too large");
  }
}

std::pair<double, double> read_pair(const Json& json, std::string_view key) {
  if (!json.is_array() || json.size() != 2 || !json[0].is_number() || !json[1].is_number())
    fail(quote(key), " takes two numbers, such as [1,0]");
  return {json[0].get<double>(), json[1].get<double>()};
}

Vec read_place(const Json& json, std::string_view key) {
  const auto [x, y] = read_pair(json, key);
  return {Fixed::from_double(x), Fixed::from_double(y)};
}

/// Scaled, if it is longer than `least`, so that it keeps its direction as fixed point.
Vec read_direction(const Json& json, std::string_view key, double least) {
  const auto [x, y] = read_pair(json, key);
  const double scale = std::max({std::abs(x), std::abs(y), least});
  return {Fixed::from_double(x / scale), Fixed::from_double(y / scale)};
}

const std::string& read_text(const Json& json, std::string_view key) {
  if (!json.is_string()) fail(quote(key), " takes a text");
  return json.get_ref<const std::string&>();
}

std::uint16_t read_buttons(const Json& json, std::string_view key, const shown::Game& game) {
  std::vector<std::string> known;
  known.reserve(game.buttons.size());
  for (const Button& button : game.buttons) known.push_back(button.name.str());
  unsigned bits = 0;
  for (const Json& item : json.is_array() ? json : Json::array({json})) {
    if (!item.is_string()) fail(quote(key), " takes a list of buttons' names");
    const auto& name = item.get_ref<const std::string&>();
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end() || name.empty())
      fail("the game has no button ", quote(name), suggest(name, known));
    bits |= 1U << (found - known.begin());
  }
  return static_cast<std::uint16_t>(bits);
}

/// The type only settles what JSON leaves open. Client::choose checks the rest.
Value read_value(const Json& json, Type type, Type item_type) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_unsigned() && type == Type::entity) return EntityId{json.get<std::uint64_t>()};
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX)
    fail("a number is too large");
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return number_value(json.get<double>());
  if (json.is_object() || type == Type::map || item_type == Type::map)
    return value_of_stored_json(json);
  if (type == Type::vector) return read_place(json, "a vector");
  List items;
  for (const Json& item : json) items.push_back(read_value(item, item_type, Type::unset));
  return items;
}

List read_arguments(const Json& json, const Name& choice, const shown::Game& game) {
  if (!json.is_array()) fail(R"("arguments" takes a list)");
  const auto known = std::find_if(game.choices.begin(), game.choices.end(),
                                  [&](const shown::Choice& each) { return each.name == choice; });
  List arguments;
  for (const Json& item : json) {
    const bool declared = known != game.choices.end() && arguments.size() < known->arguments.size();
    const StateSpec spec = declared ? known->arguments[arguments.size()] : StateSpec{};
    arguments.push_back(read_value(item, spec.type, spec.item_type));
  }
  return arguments;
}

}  // namespace

InputLine read_input_line(std::string_view line, const shown::Game& game) {
  const Json object = parse_object(line);
  InputLine input_line;
  Input held;
  for (const auto& [key, value] : object.items()) {
    if (key == "move") {
      if (!value.is_null()) held.set_move(read_direction(value, key, 1));
    } else if (key == "aim") {
      if (!value.is_null())
        held.set_aim(read_direction(value, key, std::numeric_limits<double>::min()));
    } else if (key == "buttons") {
      if (!value.is_null()) held.buttons = read_buttons(value, key, game);
    } else if (key == "tap") {
      input_line.taps = read_buttons(value, key, game);
    } else if (key == "choose") {
      input_line.choice = read_text(value, key);
    } else if (key == "chat" || key == "team_chat") {
      if (input_line.chat) fail(R"(a line has "chat" or "team_chat", not both)");
      input_line.chat = read_text(value, key);
      input_line.team_only = key == "team_chat";
      if (input_line.chat->empty() ||
          character_count(*input_line.chat) > shown::ChatLine::max_characters)
        fail("a line of chat has 1 to ", shown::ChatLine::max_characters, " characters");
    } else if (key == "follow") {
      if (!value.is_number_unsigned() || value.get<std::uint64_t>() > UINT16_MAX)
        fail(R"("follow" takes a player's number)");
      input_line.follow = PlayerNumber{value.get<std::uint16_t>()};
    } else if (key == "roam") {
      input_line.roam = read_place(value, key);
    } else if (key != "arguments") {
      const std::vector<std::string> known{"move",      "aim",  "buttons",   "tap",    "choose",
                                           "arguments", "chat", "team_chat", "follow", "roam"};
      fail("there is no key ", quote(key), suggest(key, known));
    }
  }
  if (object.contains("arguments")) {
    if (!input_line.choice) fail(R"("arguments" goes with "choose")");
    input_line.arguments = read_arguments(object["arguments"], *input_line.choice, game);
  }
  if (object.empty() || object.contains("move") || object.contains("aim") ||
      object.contains("buttons")) {
    input_line.held = held;
  }
  return input_line;
}

}  // namespace sametick::cli
