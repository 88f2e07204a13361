#pragma once

#include <sametick/client/client.hpp>

// The lines that `sametick headless` writes, each with its line feed. docs/headless.md describes
// them.

namespace sametick::cli {

/// How a round ended.
struct RoundResult {
  std::vector<Field> match_states;
  std::vector<shown::Player> players;
};

std::string game_line(const client::Client& client);

/// Takes the client's events, chat and tile changes.
std::string tick_line(client::Client& client, std::uint64_t input_line,
                      const std::vector<RoundResult>& results);

std::string status_line(const client::Status& status);

std::string error_line(std::uint64_t input_line, std::string_view message);

}  // namespace sametick::cli
