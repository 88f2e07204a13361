#pragma once

#include <set>

#include "sim/testing/explorer/archive.hpp"
#include "sim/testing/explorer/argument_picker.hpp"

namespace sametick::explorer {

/// The key of the problem that a match goes another way after a save and a load.
inline constexpr std::string_view reload_key = "reload";

/// Plays jobs, on one thread. What a job gives does not depend on the jobs before it.
class Searcher {
 public:
  explicit Searcher(const Subject& subject) : checked_(subject, &lines_) {}

  Outcome run(const Job& job, const Archive& archive);

  Match& match() { return checked_.match; }
  const WorldImage& start() const { return checked_.start; }
  const Coverage& coverage() const { return lines_; }

 private:
  class Run;

  LineFeatures lines_;
  CheckedMatch checked_;
  ArgumentPicker arguments_{checked_.match};
};

}  // namespace sametick::explorer
