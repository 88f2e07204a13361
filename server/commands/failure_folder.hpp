#pragma once

#include <filesystem>
#include <string_view>

#include "sim/replay/records.hpp"

namespace sametick {

inline constexpr const char* usual_failure_folder = "sametick-failures";

/// Writes the recording of a failed scenario or of a finding, under a file name that is made of the
/// title, and returns its path. It replaces an older recording of that name. Throws Error.
std::filesystem::path write_failure(const std::filesystem::path& folder, std::string_view title,
                                    const replay::Bytes& recording);

}  // namespace sametick
