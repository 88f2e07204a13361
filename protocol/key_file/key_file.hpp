#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "protocol/transport/keys.hpp"

namespace sametick::net {

/// The key pair whose secret is in a file. If there is no such file, makes it, and any folders
/// above it, with a new key that only its owner can read. Two programs that do so at once get the
/// same key, and a crash leaves no half of one. Throws Error.
KeyPair load_or_create_key(const std::filesystem::path& file);

/// Nothing if there is no such file. Throws Error if it cannot be read, or is over the limit.
std::optional<std::string> read_small_file(const std::filesystem::path& file,
                                           std::size_t limit_bytes);

/// Makes the folders above a file. Throws Error.
void make_folders_for(const std::filesystem::path& file);

}  // namespace sametick::net
