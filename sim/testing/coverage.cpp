#include "sim/testing/coverage.hpp"

#include <algorithm>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick {
namespace {

std::uint64_t& counter(std::vector<std::uint64_t>& counts, std::size_t index) {
  if (index >= counts.size()) counts.resize(index + 1);
  return counts[index];
}

std::uint64_t count_at(const std::vector<std::uint64_t>& counts, std::size_t index) {
  return index < counts.size() ? counts[index] : 0;
}

/// Lua ends each function with a return that is often out of reach, and it reports no line for the
/// instruction that starts a function of many arguments.
std::span<const int> lines_with_code(const bytecode::Prototype& function) {
  const std::span<const int> lines(function.lines.data(), function.lines.size() - 1);
  return lines.subspan(function.is_vararg ? 1 : 0);
}

}  // namespace

Coverage::Counts& Coverage::counts_of(std::string_view script) {
  const auto found = scripts_.find(script);
  return found != scripts_.end() ? found->second : scripts_[std::string(script)];
}

bool Coverage::on_line(std::string_view script, int line) {
  ++counter(counts_of(script).lines, static_cast<std::size_t>(std::max(line, 0)));
  return true;
}

void Coverage::on_call(std::string_view script, std::size_t function) {
  ++counter(counts_of(script).calls, function);
}

void Coverage::add(const Coverage& other) {
  for (const auto& [script, counts] : other.scripts_) {
    Counts& own = counts_of(script);
    for (std::size_t line = 0; line < counts.lines.size(); ++line)
      counter(own.lines, line) += counts.lines[line];
    for (std::size_t function = 0; function < counts.calls.size(); ++function)
      counter(own.calls, function) += counts.calls[function];
  }
}

CoverageReport Coverage::report(Match& match) const {
  static const Counts none;
  Sandbox& sandbox = match.sandbox();
  const Interpreter::Scope scope(sandbox);
  CoverageReport report;
  for (const auto& [script, text] : match.setup().source.scripts) {
    if (script.starts_with("vendor/")) continue;
    const CompiledScript* compiled = nullptr;
    try {
      compiled = &sandbox.compiled(script);
    } catch (const Error&) {
      // The game has loaded without it, so it is no part of the game.
      continue;
    }
    const auto found = scripts_.find(script);
    const Counts& counts = found != scripts_.end() ? found->second : none;
    CoverageReport::File& file = report.files.emplace_back(CoverageReport::File{script});
    for (std::size_t index = 0; index < compiled->functions().size(); ++index) {
      const bytecode::Prototype& function = *compiled->functions()[index].prototype;
      for (const int line : lines_with_code(function))
        file.lines[line] = count_at(counts.lines, static_cast<std::size_t>(line));
      const auto first = static_cast<int>(function.first_line);
      if (index > 0)
        file.functions.push_back(
            {function_name_at(text, first), first, count_at(counts.calls, index)});
    }
  }
  return report;
}

CoverageReport::Totals CoverageReport::totals() const {
  Totals totals;
  for (const File& file : files) {
    totals.lines += file.lines.size();
    totals.functions += file.functions.size();
    for (const auto& [line, count] : file.lines) totals.lines_run += count > 0 ? 1 : 0;
    for (const Function& function : file.functions)
      totals.functions_run += function.calls > 0 ? 1 : 0;
  }
  return totals;
}

std::vector<std::string> CoverageReport::functions_not_run() const {
  std::vector<std::string> lines;
  for (const File& file : files) {
    for (const Function& function : file.functions) {
      if (function.calls == 0)
        lines.push_back(join_text(printable(file.script), ":", function.line, ": ", function.name));
    }
  }
  return lines;
}

std::string CoverageReport::to_lcov(const std::string& folder) const {
  std::string text = "TN:\n";
  for (const File& file : files) {
    text += join_text("SF:", printable(join_text(folder, "/", file.script)), "\n");
    // lcov tells functions apart by their names, which may hold no comma.
    std::map<std::string, int> uses;
    std::string calls;
    for (const Function& function : file.functions) {
      std::string name = join_text(function.name, "@", function.line);
      std::ranges::replace(name, ',', '_');
      if (const int use = ++uses[name]; use > 1) name += join_text("#", use);
      text += join_text("FN:", function.line, ",", name, "\n");
      calls += join_text("FNDA:", function.calls, ",", name, "\n");
    }
    const Totals own = CoverageReport{{file}}.totals();
    text += join_text(calls, "FNF:", own.functions, "\nFNH:", own.functions_run, "\n");
    for (const auto& [line, count] : file.lines) text += join_text("DA:", line, ",", count, "\n");
    text += join_text("LF:", own.lines, "\nLH:", own.lines_run, "\nend_of_record\n");
  }
  return text;
}

}  // namespace sametick
