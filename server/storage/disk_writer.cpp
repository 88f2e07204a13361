#include "server/storage/disk_writer.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick {
namespace {

/// The folder is measured again each time that this share of the limit has been written.
constexpr std::uint64_t prunes_per_limit = 32;
constexpr int background_niceness = 8;
/// However many rooms there are, each may have this much waiting: a few seconds of a full room.
constexpr std::uint64_t least_waiting_bytes = std::uint64_t{8} << 20;

/// Keyframes are not counted. They share most of their memory with the match, and few can wait.
std::uint64_t memory_of(const std::vector<replay::Record>& records) {
  std::uint64_t bytes = records.size() * sizeof(replay::Record);
  for (const replay::Record& record : records) {
    const auto* run = std::get_if<replay::TickRun>(&record);
    if (run == nullptr) continue;
    for (const replay::RecordedTick& tick : run->ticks)
      bytes += sizeof tick + tick.commands.size() * sizeof(Command);
  }
  return bytes;
}

}  // namespace

DiskWriter::DiskWriter(const DataFolder& folder, DiskLimits limits, Log log, Works works)
    : folder_(folder), limits_(limits), log_(std::move(log)) {
  if (works == Works::on_own_thread) thread_ = std::thread([this] { run(); });
}

DiskWriter::~DiskWriter() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

// ---- What rooms call

std::uint64_t DiskWriter::full_file_bytes(bool stands_still) const {
  const std::size_t rooms =
      std::max({open_room_count_.load(), stands_still ? limits_.most_rooms : 0, std::size_t{2}});
  return std::min(limits_.file_bytes, limits_.total_bytes / (2 * rooms));
}

std::uint64_t DiskWriter::write(const std::shared_ptr<DiskFile>& file,
                                std::vector<replay::Record> records) {
  if (file->failed() || records.empty()) return 0;
  const std::uint64_t bytes = memory_of(records);
  const std::uint64_t share =
      std::max(limits_.waiting_bytes / std::max<std::size_t>(open_room_count_, 1),
               std::min(limits_.waiting_bytes, least_waiting_bytes));
  std::unique_lock lock(mutex_);
  std::uint64_t& waiting = waiting_bytes_[file->room_];
  if (waiting > share) {
    lock.unlock();
    give_up(*file, join_text("the disk is too slow: more than this room's limit of ", share,
                             " bytes wait for it"));
    return 0;
  }
  waiting += bytes;
  file->expect(records);
  if (jobs_.empty()) queued_at_ = std::chrono::steady_clock::now();
  const auto [place, is_new] = job_of_file_.try_emplace(file.get(), jobs_.size());
  if (is_new) jobs_.push_back({file});
  Job& job = jobs_[place->second];
  job.memory_bytes += bytes;
  // Its pages are freed after the lock has been given up.
  replay::Record replaced;
  for (replay::Record& record : records) {
    if (std::holds_alternative<WorldImage>(record) &&
        std::exchange(file->has_opening_keyframe_, true)) {
      if (job.spare_keyframe) {
        replaced = std::move(job.records[*job.spare_keyframe]);
        job.records.erase(job.records.begin() + static_cast<std::ptrdiff_t>(*job.spare_keyframe));
      }
      job.spare_keyframe = job.records.size();
    }
    job.records.push_back(std::move(record));
  }
  const std::uint64_t batch = batches_taken_ + 1;
  lock.unlock();
  changed_.notify_all();
  return batch;
}

void DiskWriter::warn_of_lag(std::chrono::steady_clock::time_point now) {
  {
    const std::lock_guard lock(mutex_);
    if (warned_at_ && now - *warned_at_ < std::chrono::minutes(1)) return;
    warned_at_ = now;
  }
  log_(LogLevel::warning, "the disk falls behind, so a crash now would lose more than a second");
}

void DiskWriter::wait_until_written() {
  std::unique_lock lock(mutex_);
  if (!thread_.joinable()) return take_batch(lock);
  const std::uint64_t last = batches_taken_ + (prune_due_ || !jobs_.empty() ? 1 : 0);
  changed_.wait(lock, [&] { return batches_done_ >= last; });
}

void DiskWriter::open_room(const std::string& room) {
  const std::lock_guard lock(mutex_);
  open_rooms_.insert(room);
  open_room_count_ = open_rooms_.size();
}

void DiskWriter::close_room(const std::string& room) {
  const std::lock_guard lock(mutex_);
  open_rooms_.extract(room);
  open_room_count_ = open_rooms_.size();
  // Rooms close as the server stops, and must then keep the files that they will resume from.
  just_closed_.insert(room);
}

void DiskWriter::start_pruning() {
  {
    const std::lock_guard lock(mutex_);
    prunes_ = prune_due_ = true;
  }
  changed_.notify_all();
}

void DiskWriter::stop_pruning() {
  const std::lock_guard lock(mutex_);
  prunes_ = false;
}

std::chrono::steady_clock::duration DiskWriter::lag() {
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  return now - in_hand_queued_at_.value_or(queued_at_.value_or(now));
}

// ---- Its own work

void DiskWriter::run() {
  // Past a limit on file size, a write must fail and not end the process.
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // Packing a large keyframe must not hold up a tick on the same core. On Linux this is per thread.
  [[maybe_unused]] const int niceness = ::nice(background_niceness);

  for (std::unique_lock lock(mutex_);; take_batch(lock)) {
    changed_.wait(lock, [&] { return stopping_ || prune_due_ || !jobs_.empty(); });
    if (stopping_ && jobs_.empty()) return;
  }
}

void DiskWriter::take_batch(std::unique_lock<std::mutex>& lock) {
  std::vector<Job> jobs = std::exchange(jobs_, {});
  job_of_file_.clear();
  in_hand_queued_at_ = std::exchange(queued_at_, std::nullopt);
  ++batches_taken_;
  const bool prune_was_due = std::exchange(prune_due_, false);
  lock.unlock();
  const std::uint64_t written_bytes = write_jobs(jobs);
  lock.lock();

  for (const Job& job : jobs) {
    auto& waiting = waiting_bytes_[job.file->room_];
    waiting -= job.memory_bytes;
    if (waiting == 0) waiting_bytes_.erase(job.file->room_);
  }
  in_hand_queued_at_.reset();
  unmeasured_bytes_ += written_bytes;
  std::optional<std::set<std::string>> spared;
  if (prune_was_due || (prunes_ && unmeasured_bytes_ > limits_.total_bytes / prunes_per_limit)) {
    unmeasured_bytes_ = 0;
    spared.emplace(std::exchange(just_closed_, {})).insert(open_rooms_.begin(), open_rooms_.end());
  }
  lock.unlock();
  jobs.clear();
  if (spared) prune(*spared);
  lock.lock();
  ++batches_done_;
  changed_.notify_all();
}

std::uint64_t DiskWriter::write_jobs(std::vector<Job>& jobs) const {
  std::uint64_t written_bytes = 0;
  std::vector<std::filesystem::path> stored;
  for (Job& job : jobs) {
    DiskFile& file = *job.file;
    if (file.failed()) continue;
    try {
      written_bytes += file.store(job.records, folder_, log(file.room_));
      stored.push_back(file.path_);
    } catch (const std::exception& error) {
      give_up(file, error.what());
    }
  }
  try {
    folder_.disk().sync(stored);
    for (const Job& job : jobs) job.file->note_synced();
  } catch (const Error& error) {
    for (const Job& job : jobs) give_up(*job.file, error.what());
  }
  return written_bytes;
}

void DiskWriter::give_up(DiskFile& file, const std::string& cause) const {
  if (!file.note_failed()) return;
  log(file.room_)(
      LogLevel::error,
      "RECORDING HAS STOPPED, so the match goes on but cannot be recovered from here: " + cause);
}

void DiskWriter::prune(const std::set<std::string>& open_rooms) const {
  for (const std::filesystem::path& file : folder_.prune(limits_.total_bytes, open_rooms)) {
    log_(LogLevel::info, join_text("removed ", printable(file.string()),
                                   ", to keep recordings within ", limits_.total_bytes, " bytes"));
  }
}

}  // namespace sametick
