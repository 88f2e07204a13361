#include "server/storage/unsaved_files.hpp"

#include <map>
#include <sstream>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/replay/playback.hpp"

namespace sametick {
namespace {

using Replayed = saves::UnsavedMatch::Replayed;

std::string note_text(const saves::MatchKey& key) {
  return join_text(key.id, "\n", key.lineage, "\n", key.game);
}

saves::MatchKey key_in_note(const std::string& text) {
  saves::MatchKey key;
  std::istringstream lines(text);
  std::getline(lines, key.id);
  std::getline(lines, key.lineage);
  std::getline(lines, key.game, '\0');
  if (key.game.empty() || printable(key.id + key.lineage) != key.id + key.lineage)
    fail("it is damaged");
  return key;
}

/// What has been found of one match.
struct NotedMatch {
  saves::MatchKey key;
  std::vector<replay::Recording> files;
  std::vector<std::filesystem::path> notes;
  std::string problem;
};

void replay_file(const replay::Recording& file, const Functions& functions, Replayed& replayed) {
  const replay::Outline& outline = file.outline();
  if (outline.last_tick <= replayed.last_tick) return;
  if (outline.first_tick > replayed.last_tick)
    fail("the ticks up to ", outline.first_tick.count, " are in no recording");
  replay::Playback playback(file, {.host = {.functions = functions}, .start = replayed.last_tick});
  playback.seek(replayed.last_tick);
  // It runs a tick ahead of the playback, since a tick's commands are needed before its step.
  replay::Cursor ahead = playback.recorded();
  while (!playback.at_end()) {
    ahead.advance();
    const saves::SavesOfStep step(playback.world(), ahead.commands());
    const Report& report = playback.step();
    if (playback.first_difference()) fail(file.source().name, " does not run as it was recorded");
    saves::TickSaves saves = step.finish(playback.world(), report);
    if (!saves.empty()) replayed.saves.push_back(std::move(saves));
    replayed.last_tick = playback.tick();
  }
}

Replayed replay_match(const NotedMatch& match, const Functions& functions, Tick after) {
  Replayed replayed{.last_tick = after, .problem = match.problem};
  try {
    for (const replay::Recording& file : match.files) replay_file(file, functions, replayed);
  } catch (const std::exception& error) {
    replayed.problem = printable(error.what());
  }
  return replayed;
}

}  // namespace

// ---- While the match runs

std::size_t UnsavedFiles::add(Tick first_tick) {
  const std::lock_guard lock(mutex_);
  files_.push_back({first_tick});
  return files_.size() - 1;
}

void UnsavedFiles::create(std::size_t file, const std::filesystem::path& path,
                          const std::function<void()>& make) {
  const std::filesystem::path note = DataFolder::unsaved_note_of(path);
  folder_.disk().replace(note, note_text(key_));
  try {
    make();
  } catch (const Error&) {
    folder_.disk().remove(note);
    throw;
  }
  {
    const std::lock_guard lock(mutex_);
    files_.at(file).note = note;
    if (!has_ended_) return;
  }
  note_ended();
}

void UnsavedFiles::note_synced(std::size_t file, Tick tick) {
  {
    const std::lock_guard lock(mutex_);
    files_.at(file).synced = tick;
  }
  signal_->wake();
}

void UnsavedFiles::note_failed(std::size_t file) {
  {
    const std::lock_guard lock(mutex_);
    files_.at(file).failed = true;
  }
  signal_->wake();
}

std::optional<Tick> UnsavedFiles::synced() {
  const std::lock_guard lock(mutex_);
  std::optional<Tick> reached;
  for (const File& file : files_) {
    if (reached && *reached < file.first_tick) break;
    // A file that has failed stands for all ticks until the next one, which no disk will get.
    if (reached) reached = file.first_tick;
    if (!file.failed && !file.synced) break;
    reached = file.failed ? Tick{INT64_MAX} : *file.synced;
  }
  return reached;
}

void UnsavedFiles::remove_notes(const std::function<bool(std::size_t file)>& is_saved) {
  std::vector<std::filesystem::path> notes;
  {
    const std::lock_guard lock(mutex_);
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (!files_[file].note.empty() && is_saved(file))
        notes.push_back(std::exchange(files_[file].note, {}));
    }
  }
  for (const std::filesystem::path& note : notes) folder_.disk().remove(note);
}

void UnsavedFiles::note_saved(Tick tick) {
  // Some note must always name the match, so a file keeps its own until the next has one.
  remove_notes([&](std::size_t file) {
    return std::any_of(files_.begin() + static_cast<std::ptrdiff_t>(file) + 1, files_.end(),
                       [&](const File& next) { return next.synced && next.first_tick <= tick; });
  });
}

void UnsavedFiles::note_ended() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  remove_notes([](std::size_t /*file*/) { return true; });
}

// ---- At the next start

std::vector<saves::UnsavedMatch> find_unsaved_matches(const DataFolder& folder,
                                                      const Functions& functions, const Log& log) {
  Disk& disk = folder.disk();
  folder.remove_stray_unsaved_notes();
  std::map<std::string, NotedMatch> matches;
  for (const StoredRecording& file : folder.recordings()) {
    if (!file.unsaved) continue;
    const std::filesystem::path note = DataFolder::unsaved_note_of(file.path);
    NotedMatch* match = nullptr;
    try {
      const saves::MatchKey key = key_in_note(disk.read_text(note));
      match = &matches.try_emplace(key.id, NotedMatch{key}).first->second;
      match->notes.push_back(note);
      match->files.emplace_back(disk.read(file.path),
                                replay::ReadOptions{.on_damage = replay::OnDamage::keep_end,
                                                    .most_memory_bytes = no_memory_limit});
      // A server that was killed may have written ticks that a power cut could still take.
      disk.sync({&file.path, 1});
    } catch (const Error& error) {
      log(LogLevel::error, join_text(printable(note.string()), ": ", error.what()));
      if (match != nullptr) match->problem = error.what();
    }
  }
  std::vector<saves::UnsavedMatch> unsaved;
  for (auto& [id, found] : matches) {
    const auto match = std::make_shared<const NotedMatch>(std::move(found));
    unsaved.push_back(
        {match->key,
         [match, functions](Tick after) { return replay_match(*match, functions, after); },
         [match, &disk] {
           for (const std::filesystem::path& note : match->notes) disk.remove(note);
         }});
  }
  return unsaved;
}

}  // namespace sametick
