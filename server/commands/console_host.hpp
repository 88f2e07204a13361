#pragma once

#include <cstdint>
#include <string>

#include "sim/script/match/match.hpp"

namespace sametick {

/// The processor time of the calling thread, to within a few milliseconds, and cheap to ask for.
std::int64_t thread_cpu_time_ms();

/// The same exactly, which takes a system call.
std::int64_t thread_cpu_time_ns();

/// The host for commands that run a game in the foreground. What the game prints goes to standard
/// error.
MatchHost console_host(Functions functions = {});

/// Sixteen hexadecimal digits: a JSON number would lose the last of them.
std::string checksum_text(std::uint64_t checksum);

}  // namespace sametick
