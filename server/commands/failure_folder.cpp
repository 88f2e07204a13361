#include "server/commands/failure_folder.hpp"

#include <fmt/format.h>

#include "base/files/durable_file.hpp"
#include "base/files/output_file.hpp"
#include "base/text/ascii.hpp"

namespace sametick {
namespace {

/// Lower-case words with hyphens, and a hash of the title, which keeps two such names apart.
std::string file_name_for(std::string_view title) {
  constexpr std::size_t most_bytes = 48;
  std::string name;
  for (const char byte : ascii_lower_case(title)) {
    const bool is_plain = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
    if (is_plain || (!name.empty() && name.back() != '-')) name += is_plain ? byte : '-';
    if (name.size() == most_bytes) break;
  }
  if (!name.empty() && name.back() != '-') name += '-';
  return fmt::format("{}{:06x}.tick", name, hash_text(title) >> 40);
}

}  // namespace

std::filesystem::path write_failure(const std::filesystem::path& folder, std::string_view title,
                                    const replay::Bytes& recording) {
  std::error_code ignored;
  const bool is_new = !exists(folder, ignored);
  make_folders(folder);
  // The usual folder tends to lie inside a game's repository.
  if (is_new && folder == usual_failure_folder) replace_file(folder / ".gitignore", "*\n");
  std::filesystem::path path = folder / file_name_for(title);
  check_output(path, recording_output, Replaces::own_type);
  ReplacingFile file(path);
  file.write(recording);
  file.commit();
  return path;
}

}  // namespace sametick
