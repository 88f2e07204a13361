#pragma once

#include <optional>

#include "sim/replay/recorder.hpp"

namespace sametick {

/// Records the match of a scenario. What the scenario does to the world between two ticks is no
/// command, so it goes into a keyframe.
class ScenarioRecorder {
 public:
  /// The match must outlive it.
  ScenarioRecorder(const Match& match, const std::string& scenario)
      : match_(match),
        recorder_(match, replay::encode_to([this](std::span<const std::uint8_t> bytes) {
                    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
                  }),
                  {.scenario = scenario.empty() ? "(unnamed)" : scenario}),
        last_(match.save()) {}
  ScenarioRecorder(const ScenarioRecorder&) = delete;
  ScenarioRecorder& operator=(const ScenarioRecorder&) = delete;

  void before_step(std::span<const Command> commands) {
    record_edit();
    running_.emplace(commands.begin(), commands.end());
  }
  void after_step() {
    recorder_.record(match_, *running_);
    running_.reset();
    last_ = match_.save();
  }

  /// `failure` is why the scenario has ended.
  replay::Bytes finish(const std::string& failure) {
    if (running_) {
      recorder_.finish_after_failure(failure, *running_);
    } else {
      record_edit();
      recorder_.finish(match_);
    }
    return std::move(bytes_);
  }

 private:
  void record_edit() {
    if (match_.save() != last_) recorder_.record_edit(match_);
  }

  const Match& match_;
  replay::Bytes bytes_;
  replay::Recorder recorder_;
  WorldImage last_;
  /// The commands of a tick that has begun, and not ended.
  std::optional<std::vector<Command>> running_;
};

}  // namespace sametick
