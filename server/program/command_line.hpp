#pragma once

namespace sametick {

/// Parses the flags and runs the command. Returns the exit status, or throws what the command does.
int run_command_line(int argument_count, const char* const* arguments);

}  // namespace sametick
