#include "sim/content/saved_text.hpp"

#include <algorithm>

#include <sametick/sim/error.hpp>

#include "sim/text/utf8.hpp"

namespace sametick {
namespace {

std::string from_utf16(std::string_view bytes, bool big_endian, std::string_view file) {
  std::string text;
  const auto damaged = [&] {
    const auto line = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) + 1;
    return Error(file_and_line(file, line) + ": the UTF-16 text is damaged; save it as UTF-8");
  };
  const auto take_unit = [&] {
    if (bytes.size() < 2) throw damaged();
    const char32_t high = static_cast<unsigned char>(bytes[big_endian ? 0 : 1]);
    const char32_t low = static_cast<unsigned char>(bytes[big_endian ? 1 : 0]);
    bytes.remove_prefix(2);
    return static_cast<char32_t>(high << 8 | low);
  };
  while (!bytes.empty()) {
    char32_t character = take_unit();
    if (character >= 0xD800 && character <= 0xDFFF) {
      const char32_t second = take_unit();
      if (character > 0xDBFF || second < 0xDC00 || second > 0xDFFF) throw damaged();
      character = 0x10000 + ((character - 0xD800) << 10) + (second - 0xDC00);
    }
    append_character(text, character);
  }
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (true) {
    const std::size_t end = text.find('\r');
    result += text.substr(0, end);
    if (end == std::string_view::npos) return result;
    text.remove_prefix(end);
    const std::size_t returns = std::min(text.find_first_not_of('\r'), text.size());
    text.remove_prefix(returns);
    // A file that was converted to CRLF twice has CR CR LF for each line end.
    if (!text.starts_with('\n')) result.append(returns, '\n');
  }
}

}  // namespace

std::string normalise_text(std::string_view bytes, std::string_view file) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (big_endian || bytes.starts_with("\xFF\xFE")) {
    return with_plain_line_ends(from_utf16(bytes.substr(2), big_endian, file));
  }
  if (bytes.substr(0, 2).find('\0') != std::string_view::npos) {
    throw Error(printable(file) +
                ": the file is not text, or is UTF-16 without a byte-order mark; save it as UTF-8");
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return with_plain_line_ends(bytes);
}

std::string file_and_line(std::string_view file, std::size_t line) {
  return printable(file) + ':' + std::to_string(line);
}

std::string ascii_lower_case(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  });
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace sametick
