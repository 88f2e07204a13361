#include "server/commands/coverage_output.hpp"

#include <fmt/format.h>

#include "base/files/durable_file.hpp"

namespace sametick {

std::string coverage_text(const CoverageReport& report, std::string_view who) {
  const CoverageReport::Totals totals = report.totals();
  std::string text =
      fmt::format("coverage: {} of {} lines ({}%), {} of {} functions\n", totals.lines_run,
                  totals.lines, totals.lines == 0 ? 100 : totals.lines_run * 100 / totals.lines,
                  totals.functions_run, totals.functions);
  const std::vector<std::string> missed = report.functions_not_run();
  if (!missed.empty()) text += fmt::format("{} reaches:\n  {}\n", who, fmt::join(missed, "\n  "));
  return text;
}

void write_lcov(const std::filesystem::path& file, const CoverageReport& report,
                const std::filesystem::path& game) {
  replace_file(file, report.to_lcov(canonical(game).string()));
}

}  // namespace sametick
