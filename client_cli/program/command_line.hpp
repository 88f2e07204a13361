#pragma once

namespace sametick::cli {

/// Runs the command that the arguments name, and returns its exit status. Throws Error for bad
/// usage or input, and any other exception for a failure.
int dispatch(int argument_count, const char* const* arguments);

}  // namespace sametick::cli
