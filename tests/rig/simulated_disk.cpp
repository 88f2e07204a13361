#include "tests/rig/simulated_disk.hpp"

#include "base/text/message.hpp"

namespace sametick::testing {

std::vector<Disk::Entry> SimulatedDisk::list(const Path& folder) {
  const std::string start = folder.string() + "/";
  std::vector<Entry> entries;
  for (auto file = files_.lower_bound(start);
       file != files_.end() && file->first.starts_with(start); ++file) {
    const std::size_t slash = file->first.find('/', start.size());
    const std::string name = file->first.substr(start.size(), slash - start.size());
    if (!entries.empty() && entries.back().name == name) continue;
    entries.push_back(
        {name, slash != std::string::npos, file->second.bytes.size(), file->second.written});
  }
  return entries;
}

SimulatedDisk::File& SimulatedDisk::find(const Path& file) {
  const auto found = files_.find(file.string());
  if (found == files_.end()) fail(file.string(), ": No such file or directory");
  return found->second;
}

replay::Source SimulatedDisk::read(const Path& file) {
  return replay::memory_source(find(file).bytes, file.string());
}

bool SimulatedDisk::may_change() {
  now_ += std::chrono::seconds(1);
  if (changes_left == 0) return false;
  --changes_left;
  return random_() % 100 >= failure_percent;
}

void SimulatedDisk::require_change(const Path& file) {
  if (!may_change()) fail(file.string(), ": Input/output error");
}

void SimulatedDisk::replace(const Path& file, std::string_view bytes) {
  require_change(file);
  if (bytes.size() > free_bytes()) fail(file.string(), ": No space left on device");
  files_[file.string()] = {{bytes.begin(), bytes.end()}, bytes.size(), now_};
}

void SimulatedDisk::append(const Path& file, std::uint64_t size_bytes,
                           std::span<const std::uint8_t> bytes) {
  File& found = find(file);
  if (found.bytes.size() != size_bytes) fail(file.string(), ": something else has changed it");
  const bool lives = changes_left != 0;
  const std::uint64_t tried = may_change() && changes_left != 0 ? bytes.size()
                              : lives                           ? random_() % (bytes.size() + 1)
                                                                : 0;
  const std::span taken = bytes.first(std::min(tried, free_bytes()));
  found.bytes.insert(found.bytes.end(), taken.begin(), taken.end());
  found.written = now_;
  if (taken.size() != bytes.size()) fail(file.string(), ": the write was cut short");
}

void SimulatedDisk::sync(std::span<const Path> files) {
  for (const Path& file : files) {
    require_change(file);
    find(file).synced_bytes = find(file).bytes.size();
  }
}

void SimulatedDisk::truncate(const Path& file, std::uint64_t size_bytes) {
  require_change(file);
  find(file).bytes.resize(size_bytes);
  find(file).synced_bytes = size_bytes;
}

void SimulatedDisk::rename(const Path& from, const Path& to) {
  require_change(from);
  files_[to.string()] = std::move(find(from));
  files_.erase(from.string());
}

bool SimulatedDisk::remove(const Path& path) {
  if (!may_change()) return false;
  files_.erase(path.string());
  return true;
}

void SimulatedDisk::cut_power() {
  for (auto& [name, file] : files_) {
    const std::size_t size = file.bytes.size();
    if (size == file.synced_bytes) continue;
    file.bytes.resize(file.synced_bytes + random_() % (size - file.synced_bytes + 1));
    if (random_() % 2 == 0) file.bytes.resize(size);
    file.synced_bytes = file.bytes.size();
  }
}

std::uint64_t SimulatedDisk::used_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, file] : files_) bytes += file.bytes.size();
  return bytes;
}

}  // namespace sametick::testing
