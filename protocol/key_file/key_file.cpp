#include "protocol/key_file/key_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include <sametick/sim/error.hpp>

#include "sim/text/utf8.hpp"

namespace sametick::net {
namespace {

constexpr std::size_t max_key_file_bytes = 4096;

[[noreturn]] void refuse_file(const std::filesystem::path& file, std::string_view what, int error) {
  throw Error(fmt::format("{}: cannot {} as user {}: {}", printable(file.string()), what, geteuid(),
                          std::generic_category().message(error)));
}

void create_key_file(const std::filesystem::path& file) {
  make_folders_for(file);
  Randomness randomness = Randomness::system();
  const std::string text = KeyPair::generate(randomness).secret_text() + "\n";
  // mkstemp gives the mode 0600.
  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) refuse_file(file, "write it", errno);
  errno = ENOSPC;
  bool done = write(descriptor, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
              fsync(descriptor) == 0;
  // Unlike rename, link keeps a key that another program has just made. Not every disk has links.
  done = done && (link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST ||
                  rename(draft.c_str(), file.c_str()) == 0);
  const int error = errno;
  close(descriptor);
  unlink(draft.c_str());
  if (!done) refuse_file(file, "write it", error);
}

}  // namespace

void make_folders_for(const std::filesystem::path& file) {
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (error) refuse_file(file.parent_path(), "make this folder", error.value());
}

std::optional<std::string> read_small_file(const std::filesystem::path& file,
                                           std::size_t limit_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory)
    return std::nullopt;
  if (error) refuse_file(file, "read it", error.value());
  if (size > limit_bytes) {
    throw Error(fmt::format("{}: the file is longer than the limit of {} bytes",
                            printable(file.string()), limit_bytes));
  }
  std::string text(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(text.data(), static_cast<std::streamsize>(size)))
    refuse_file(file, "read it", errno);
  return text;
}

KeyPair load_or_create_key(const std::filesystem::path& file) {
  if (!read_small_file(file, max_key_file_bytes)) create_key_file(file);
  const std::string text = read_small_file(file, max_key_file_bytes).value_or("");
  try {
    return KeyPair::from_secret_text(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}; restore the file, or remove it to get a new key",
                            printable(file.string()), error.what()));
  }
}

}  // namespace sametick::net
