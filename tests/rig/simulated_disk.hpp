#pragma once

#include <limits>
#include <map>
#include <random>
#include <set>

#include "server/storage/disk.hpp"

namespace sametick::testing {

/// A disk in memory that fills up, fails, tears writes and loses what was not synced.
class SimulatedDisk final : public Disk {
 public:
  using Path = std::filesystem::path;
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  explicit SimulatedDisk(std::uint64_t seed) : random_(seed) {}

  std::vector<Entry> list(const Path& folder) override;
  replay::Source read(const Path& file) override;
  void replace(const Path& file, std::string_view bytes) override;
  void append(const Path& file, std::uint64_t size_bytes,
              std::span<const std::uint8_t> bytes) override;
  void sync(std::span<const Path> files) override;
  void truncate(const Path& file, std::uint64_t size_bytes) override;
  void rename(const Path& from, const Path& to) override;
  bool remove(const Path& path) override;

  /// Each file keeps any part of what was not synced, and may have zeros for the rest.
  void cut_power();
  std::uint64_t used_bytes() const;

  std::uint64_t capacity_bytes = unlimited;
  /// The chance that a change fails.
  unsigned failure_percent = 0;
  /// After so many changes the process is dead, and no more are made.
  std::uint64_t changes_left = unlimited;

 private:
  struct File {
    replay::Bytes bytes;
    std::size_t synced_bytes = 0;
    std::filesystem::file_time_type written;
  };

  bool may_change();
  void require_change(const Path& file);
  File& find(const Path& file);
  std::uint64_t free_bytes() const {
    return capacity_bytes - std::min(capacity_bytes, used_bytes());
  }

  std::mt19937_64 random_;
  /// A folder exists while it holds a file.
  std::map<std::string, File> files_;
  std::filesystem::file_time_type now_;
};

}  // namespace sametick::testing
