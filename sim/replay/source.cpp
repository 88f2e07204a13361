#include "sim/replay/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "sim/text/message.hpp"
#include "sim/text/utf8.hpp"

namespace sametick::replay {
namespace {

class SourceFile {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  explicit SourceFile(const std::filesystem::path& path)
      : descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;
  ~SourceFile() {
    if (descriptor >= 0) ::close(descriptor);
  }

  void read(std::uint64_t offset, std::span<std::uint8_t> out) const {
    while (!out.empty()) {
      const ssize_t got = ::pread(descriptor, out.data(), out.size(), static_cast<off_t>(offset));
      if (got < 0 && errno == EINTR) continue;
      if (got < 0) fail("cannot read it: ", std::generic_category().message(errno));
      if (got == 0) fail("the file has become shorter while it was being read");
      offset += static_cast<std::uint64_t>(got);
      out = out.subspan(static_cast<std::size_t>(got));
    }
  }

  int descriptor;
};

}  // namespace

Source file_source(const std::filesystem::path& path) {
  const std::string name = printable(path.string());
  const auto file = std::make_shared<const SourceFile>(path);
  struct stat status{};
  if (file->descriptor < 0 || ::fstat(file->descriptor, &status) != 0)
    fail(name, ": cannot open the recording: ", std::generic_category().message(errno));
  if (S_ISDIR(status.st_mode)) fail(name, ": this is a folder; name one of its .tick files");
  if (!S_ISREG(status.st_mode)) fail(name, ": this is a pipe or a device; save it to a file first");
  return {name, static_cast<std::uint64_t>(status.st_size),
          [file](std::uint64_t offset, std::span<std::uint8_t> out) { file->read(offset, out); }};
}

Source memory_source(Bytes bytes, std::string name) {
  const auto held = std::make_shared<const Bytes>(std::move(bytes));
  return {std::move(name), held->size(), [held](std::uint64_t offset, std::span<std::uint8_t> out) {
            std::copy_n(held->data() + offset, out.size(), out.begin());
          }};
}

}  // namespace sametick::replay
