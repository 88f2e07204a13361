#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/script/match/match.hpp"
#include "sim/script/sandbox/script_observer.hpp"

namespace sametick {

/// How often each line and function of a game has run.
struct CoverageReport {
  struct Function {
    std::string name;
    int line = 0;
    std::uint64_t calls = 0;
  };
  struct File {
    std::string script;
    /// Only the lines that have code.
    std::map<int, std::uint64_t> lines;
    std::vector<Function> functions;
  };
  struct Totals {
    std::size_t lines = 0;
    std::size_t lines_run = 0;
    std::size_t functions = 0;
    std::size_t functions_run = 0;
  };

  Totals totals() const;
  /// Each is like `imp.lua:14: on_touch`.
  std::vector<std::string> functions_not_run() const;
  /// The trace file of lcov, as its manual page geninfo(1) describes it.
  std::string to_lcov(const std::string& folder) const;

  std::vector<File> files;
};

/// Counts what scripts run, in any number of matches on one thread.
class Coverage : public ScriptObserver {
 public:
  Interests interests() const override { return {.lines = true, .calls = true}; }
  bool on_line(std::string_view script, int line) override;
  void on_call(std::string_view script, std::size_t function) override;

  void add(const Coverage& other);
  /// Covers the match's scripts, less the libraries in `vendor`.
  CoverageReport report(Match& match) const;

 private:
  struct Counts {
    std::vector<std::uint64_t> lines;
    std::vector<std::uint64_t> calls;
  };

  Counts& counts_of(std::string_view script);

  std::map<std::string, Counts, std::less<>> scripts_;
};

}  // namespace sametick
