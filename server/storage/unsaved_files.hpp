#pragma once

#include <deque>

#include "base/log/log.hpp"
#include "server/saves/store_link.hpp"
#include "server/storage/data_folder.hpp"
#include "sim/script/match/match.hpp"

// A recording is also the log from which saved players are recovered. Each file of a game that
// saves holds one match, and has a note beside it for as long as the store may lack any of its
// ticks. The note names the match, and keeps the file from being removed.

namespace sametick {

/// Follows the files of one match on their way to the disk, and then to the store. Any thread may
/// call it.
class UnsavedFiles final : public saves::RecordedTicks {
 public:
  /// The folder must outlive this.
  UnsavedFiles(const DataFolder& folder, saves::MatchKey key,
               std::shared_ptr<saves::StoreSignal> signal)
      : folder_(folder), key_(std::move(key)), signal_(std::move(signal)) {}

  /// Begins the next file, which opens at that tick, and gives its number for the calls below.
  std::size_t add(Tick first_tick);
  /// Writes the file's note, and then has `make` write the file. Throws Error.
  void create(std::size_t file, const std::filesystem::path& path,
              const std::function<void()>& make);
  void note_synced(std::size_t file, Tick tick);
  void note_failed(std::size_t file);

  std::optional<Tick> synced() override;
  void note_saved(Tick tick) override;
  void note_ended() override;

 private:
  struct File {
    Tick first_tick;
    std::optional<Tick> synced;
    bool failed = false;
    /// It is empty while there is none.
    std::filesystem::path note;
  };

  void remove_notes(const std::function<bool(std::size_t file)>& is_saved);

  const DataFolder& folder_;
  saves::MatchKey key_;
  std::shared_ptr<saves::StoreSignal> signal_;
  std::mutex mutex_;
  std::deque<File> files_;
  bool has_ended_ = false;
};

/// The matches that earlier servers have left notes of. Call it before any room opens. It opens
/// their files, so that it does not matter what recovery then does with them.
std::vector<saves::UnsavedMatch> find_unsaved_matches(const DataFolder& folder,
                                                      const Functions& functions, const Log& log);

}  // namespace sametick
