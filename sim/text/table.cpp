#include "sim/text/table.hpp"

#include <algorithm>

#include "sim/text/utf8.hpp"

namespace sametick {
namespace {

/// The main blocks of East Asian scripts and of emoji. It must not depend on a locale.
bool is_wide(char32_t character) {
  const auto in = [&](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  return in(0x1100, 0x115f) || in(0x2e80, 0xa4cf) || in(0xac00, 0xd7a3) || in(0xf900, 0xfaff) ||
         in(0xff00, 0xff60) || in(0x1f300, 0x1faff) || in(0x20000, 0x3fffd);
}

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) columns += is_wide(take_character(text).value_or(U'?')) ? 2U : 1U;
  return columns;
}

}  // namespace

std::vector<std::string> text_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& row : rows) {
    std::string& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i)
      line.append(row[i]).append(widths[i] + 2 - columns_of(row[i]), ' ');
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

}  // namespace sametick
