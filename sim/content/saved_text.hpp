#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sametick {

/// A text file as people save it, made plain: no byte-order mark, UTF-16 with a mark turned into
/// UTF-8, and "\n" for every line end. Other bytes are kept, valid UTF-8 or not. Throws an Error
/// that starts with `file` for damaged UTF-16 and for UTF-16 without a mark.
std::string normalise_text(std::string_view bytes, std::string_view file);

/// `file:line`, safe to print.
std::string file_and_line(std::string_view file, std::size_t line);

std::string ascii_lower_case(std::string_view text);

/// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

}  // namespace sametick
