#include "server/config/printing.hpp"

#include <fmt/format.h>

#include <limits>

#include "base/text/utf8.hpp"

namespace sametick::config {
namespace {

std::string toml_string(std::string_view text) {
  std::string spelt = "\"";
  while (!text.empty()) {
    constexpr char32_t replacement = 0xfffd;
    const char32_t character = take_character(text).value_or(replacement);
    if (character == '"' || character == '\\') spelt += '\\';
    if (is_control(character)) {
      spelt += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
    } else {
      append_character(spelt, character);
    }
  }
  return spelt + '"';
}

std::string toml_line(const Key& key, const Layer& layer) {
  const std::string text =
      key.type == Key::Type::path ? layer.path(key.name).string() : layer.text(key.name);
  // TOML's integers are signed.
  constexpr auto largest = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
  const bool bare = key.type == Key::Type::truth ||
                    (key.type == Key::Type::number && layer.number(key.name) <= largest);
  return fmt::format("{} = {}", key.name, bare ? text : toml_string(text));
}

std::string setting_line(const std::string& name, const Given& given) {
  const bool bare =
      !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
  return fmt::format("set.{} = {}", bare ? name : toml_string(name), toml_string(given.text));
}

std::string with_origin(const std::string& line, const Given* given) {
  if (given == nullptr || given->origin.empty()) return line + '\n';
  return fmt::format("{:<40} # {}\n", line, given->origin.substr(0, given->origin.rfind(": ")));
}

std::string describe_layer(const Layer& layer, Place place) {
  std::string text;
  for (const Key& key : all_keys()) {
    const Given* given = layer.find(key.name);
    const bool has_usual = place == Place::top && key.scope != Key::Scope::one_room;
    if (given == nullptr && (!has_usual || key.usual.empty())) continue;
    text += with_origin(key.type == Key::Type::secret && given != nullptr && !given->text.empty()
                            ? fmt::format("# {} is hidden", key.name)
                            : toml_line(key, layer),
                        given);
  }
  for (const auto& [name, given] : layer.settings)
    text += with_origin(setting_line(name, given), &given);
  return text;
}

}  // namespace

std::string describe(const Configuration& configuration) {
  std::string text = describe_layer(configuration.keys, Place::top);
  for (const RoomPlan& room : configuration.rooms)
    text += "\n[[room]]\n" + describe_layer(room.own, Place::room);
  return text;
}

std::string room_as_toml(const Layer& own) {
  std::string text = "[[room]]\n";
  for (const Key& key : all_keys()) {
    if (own.find(key.name) != nullptr) text += toml_line(key, own) + '\n';
  }
  for (const auto& [name, given] : own.settings) text += setting_line(name, given) + '\n';
  return text;
}

}  // namespace sametick::config
