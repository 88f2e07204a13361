#pragma once

#include "client_cli/launch/target.hpp"
#include "client_cli/terminal/terminal.hpp"

// What the player is asked before a match. Each gives nothing if they would rather leave.

namespace sametick::cli {

/// Offers the server's rooms if it has several, and otherwise gives an empty name, which lets the
/// server choose. Throws if the server does not list them.
std::optional<std::string> pick_room(client::Driver& driver, terminal::Terminal& terminal,
                                     Target& target);

std::optional<std::string> ask_password(client::Driver& driver, terminal::Terminal& terminal,
                                        std::string_view complaint);

}  // namespace sametick::cli
