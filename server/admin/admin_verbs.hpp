#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sametick {

/// One of `sametick-server admin`'s commands, and the request that it makes.
struct AdminVerb {
  enum class Type : std::uint8_t { text, number, truth };

  /// It takes the place of `{field}` in the path, or else goes into the body.
  struct Argument {
    /// `player`, or a flag such as `--by-address`.
    std::string_view name;
    std::string_view purpose;
    bool required = false;
    Type type = Type::text;

    std::string field() const;
  };

  std::string_view name;
  std::string_view purpose;
  std::string_view method;
  std::string_view path;
  std::vector<Argument> arguments;
};

std::span<const AdminVerb> admin_verbs();

}  // namespace sametick
