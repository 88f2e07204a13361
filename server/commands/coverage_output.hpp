#pragma once

#include <filesystem>
#include <string>

#include "base/files/output_file.hpp"
#include "sim/testing/coverage.hpp"

namespace sametick {

inline constexpr OutputType lcov_output{"an lcov trace file", "TN:"};

/// The totals, and the functions that have not run, as lines. `who` is like "no test".
std::string coverage_text(const CoverageReport& report, std::string_view who);

/// The paths in it are absolute, as lcov's own are. Throws Error.
void write_lcov(const std::filesystem::path& file, const CoverageReport& report,
                const std::filesystem::path& game);

}  // namespace sametick
