#include "server/storage/disk_file.hpp"

#include <utility>

#include "base/text/utf8.hpp"
#include "sim/core/values/varint.hpp"

namespace sametick {
namespace {

/// A tick takes its checksum, and a command about two bytes once it is packed.
std::uint64_t guess_bytes(const std::vector<replay::Record>& records) {
  std::uint64_t bytes = 0;
  for (const replay::Record& record : records) {
    const auto* run = std::get_if<replay::TickRun>(&record);
    if (run == nullptr) continue;
    bytes += 2 * replay::frame_bytes;
    for (const replay::RecordedTick& tick : run->ticks) bytes += 4 + 2 * tick.commands.size();
  }
  return bytes;
}

}  // namespace

DiskFile::DiskFile(std::string room, FileStart start, Tick first_tick)
    : room_(std::move(room)), start_(std::move(start)), stored_tick_(first_tick) {
  if (start_.unsaved) unsaved_number_ = start_.unsaved->add(first_tick);
  if (!start_.append) return;
  path_ = start_.append->file;
  encoder_ = replay::Encoder(start_.append->size_bytes, start_.append->tick);
  written_bytes_ = start_.append->size_bytes;
}

void DiskFile::expect(const std::vector<replay::Record>& records) {
  guessed_bytes_ += guess_bytes(records);
}

std::uint64_t DiskFile::store(std::vector<replay::Record>& records, const DataFolder& folder,
                              const Log& log) {
  const std::uint64_t guessed = guess_bytes(records);
  replay::Bytes bytes;
  for (replay::Record& record : records) {
    if (const auto* run = std::get_if<replay::TickRun>(&record))
      stored_tick_ = stored_tick_ + static_cast<std::int64_t>(run->ticks.size());
    encoder_.encode(std::exchange(record, replay::End{}), bytes);
  }

  if (path_.empty()) {
    if (start_.displaces) folder.mark_displaced(room_);
    const std::filesystem::path path = folder.next_file(room_);
    const auto make = [&] { folder.disk().replace(path, as_text(bytes)); };
    start_.unsaved ? start_.unsaved->create(unsaved_number_, path, make) : make();
    path_ = path;
    log(LogLevel::info, "recording to " + printable(path.string()));
  } else {
    folder.disk().append(path_, written_bytes_, bytes);
  }
  guessed_bytes_ -= guessed;
  written_bytes_ = encoder_.size_bytes();
  opening_bytes_ = encoder_.opening_bytes();
  if (!std::exchange(has_been_stored_, true)) folder.set_game(room_, start_.game);
  return bytes.size();
}

void DiskFile::note_synced() const {
  if (start_.unsaved && !failed_) start_.unsaved->note_synced(unsaved_number_, stored_tick_);
}

bool DiskFile::note_failed() {
  if (failed_.exchange(true)) return false;
  if (start_.unsaved) start_.unsaved->note_failed(unsaved_number_);
  return true;
}

}  // namespace sametick
