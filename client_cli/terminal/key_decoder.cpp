#include "client_cli/terminal/key_decoder.hpp"

#include <array>
#include <charconv>
#include <utility>

#include "base/text/utf8.hpp"

namespace sametick::terminal {
namespace {

using Type = InputEvent::Type;

constexpr char escape = '\x1b';
constexpr std::size_t max_sequence_bytes = 64;
constexpr unsigned shift_bit = 1;
constexpr unsigned alt_bit = 2;
constexpr unsigned ctrl_bit = 4;
/// Kitty's codes for keys that are no characters lie in Unicode's private area.
constexpr unsigned first_private = 57344;
constexpr unsigned last_private = 63743;
constexpr unsigned keypad_zero = 57399;
/// From here on, the keypad's keys are those that it has with Num Lock off.
constexpr unsigned keypad_left = 57417;
constexpr std::array keypad_keys{"left", "right", "up",     "down",   "page_up", "page_down",
                                 "home", "end",   "insert", "delete", "begin"};
constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";
/// More than any line that takes a paste can hold.
constexpr std::size_t max_paste_bytes = 8192;

/// The `part`th number of the `field`th parameter in `1:2;3`, or zero.
unsigned number_at(std::string_view parameters, int field, int part = 0) {
  const auto piece = [](std::string_view text, char separator, int index) {
    for (; index > 0; --index) {
      const std::size_t end = text.find(separator);
      text = end == std::string_view::npos ? "" : text.substr(end + 1);
    }
    return text.substr(0, text.find(separator));
  };
  const std::string_view digits = piece(piece(parameters, ';', field), ':', part);
  unsigned number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

InputEvent named(std::string bare_key, unsigned modifiers = 0) {
  std::string key;
  if ((modifiers & ctrl_bit) != 0) key += "ctrl+";
  if ((modifiers & alt_bit) != 0) key += "alt+";
  if ((modifiers & shift_bit) != 0) key += "shift+";
  return {.key = key + bare_key, .bare_key = std::move(bare_key)};
}

std::optional<InputEvent> character_key(char32_t character, unsigned modifiers) {
  switch (character) {
    case U'\r':
    case U'\n': return named("enter", modifiers);
    case U'\t': return named("tab", modifiers);
    case U'\b':
    case 0x7f: return named("backspace", modifiers);
    case 0x1b: return named("esc", modifiers);
    default: break;
  }
  if (character >= 1 && character <= 26)
    return named({static_cast<char>('a' + character - 1)}, modifiers | ctrl_bit);
  if (character > 0x10ffff || is_control(character)) return std::nullopt;
  std::string text;
  append_character(text, character);
  if (!is_utf8(text)) return std::nullopt;
  InputEvent report = character >= U'A' && character <= U'Z'
                          ? named({static_cast<char>(character + 'a' - 'A')}, modifiers | shift_bit)
                          : named(character == U' ' ? "space" : text, modifiers);
  if ((modifiers & (ctrl_bit | alt_bit)) == 0) report.text = text;
  return report;
}

/// `CSI code:shifted:base u`.
std::optional<InputEvent> kitty_key(std::string_view parameters, unsigned modifiers) {
  unsigned code = number_at(parameters, 0);
  if (constexpr std::string_view keypad = "0123456789./*-+\r"; code - keypad_zero < keypad.size())
    code = static_cast<unsigned char>(keypad[code - keypad_zero]);
  if (code - keypad_left < keypad_keys.size())
    return named(keypad_keys.at(code - keypad_left), modifiers);
  if (code >= first_private && code <= last_private) return std::nullopt;
  const unsigned base = number_at(parameters, 0, 2);
  // On a layout without Latin letters, a key has only its place to go by.
  if (code > 0x7f && base != 0) return character_key(base, modifiers);
  std::optional<InputEvent> report = character_key(code, modifiers);
  if (!report) return report;
  if (const unsigned shifted = number_at(parameters, 0, 1);
      shifted != 0 && (modifiers & shift_bit) != 0) {
    std::string bare_key = std::move(report->bare_key);
    report = character_key(shifted, modifiers & ~shift_bit);
    if (report) report->bare_key = std::move(bare_key);
  }
  const std::optional<InputEvent> place = character_key(base, modifiers);
  if (report && place && base != code) report->physical_key = place->key;
  return report;
}

std::optional<InputEvent> mouse_report(std::string_view parameters, bool down) {
  constexpr unsigned motion_bit = 32;
  constexpr unsigned modifier_bits = 4 | 8 | 16;
  const unsigned code = number_at(parameters, 0) & ~modifier_bits;
  InputEvent report{Type::mouse_move};
  if ((code & motion_bit) == 0) {
    if (code != 0 && code != 2) return std::nullopt;
    report = named(code == 0 ? "mouse_left" : "mouse_right");
    report.type = down ? Type::press : Type::release;
  }
  const auto place = [&](int field) {
    return static_cast<int>(std::min(number_at(parameters, field), 10000U)) - 1;
  };
  report.point = {place(1), place(2)};
  return report;
}

const char* function_key(char last, unsigned number) {
  // The Linux console has G for the middle of the keypad.
  constexpr std::string_view letters = "ABCDHFEGPQS";
  constexpr std::array by_letter{"up",    "down",  "right", "left", "home", "end",
                                 "begin", "begin", "f1",    "f2",   "f4"};
  constexpr std::array<const char*, 15> by_number{
      nullptr, "home",  "insert", "delete", "end", "page_up", "page_down", "home",
      "end",   nullptr, nullptr,  "f1",     "f2",  "f3",      "f4"};
  if (last == '~' && number == keypad_left + keypad_keys.size() - 1) return keypad_keys.back();
  if (last == '~') return number < by_number.size() ? by_number[number] : nullptr;
  if (last == 'R') return "f3";
  return letters.find(last) < by_letter.size() ? by_letter[letters.find(last)] : nullptr;
}

std::optional<InputEvent> sequence_report(std::string_view parameters, char last) {
  if (parameters.starts_with('<')) return mouse_report(parameters.substr(1), last == 'M');
  if (parameters.starts_with('?')) {
    if (last != 'u' && last != 'c') return std::nullopt;
    return InputEvent{last == 'u' ? Type::has_releases : Type::attributes};
  }
  if (last == 'n') return InputEvent{Type::status};
  if (last == 'O') return InputEvent{Type::focus_lost};

  // Only shift, alt and ctrl count, so that the lock keys change nothing.
  const unsigned modifiers = (std::max(number_at(parameters, 1), 1U) - 1) & 7;
  std::optional<InputEvent> report;
  if (last == 'u') {
    report = kitty_key(parameters, modifiers);
  } else if (const char* name = function_key(last, number_at(parameters, 0))) {
    report = named(name, modifiers);
  }
  const unsigned event = number_at(parameters, 1, 1);
  if (report) report->type = event == 3 ? Type::release : event == 2 ? Type::repeat : Type::press;
  return report;
}

struct Taken {
  /// Zero if the bytes are only the start of something.
  std::size_t bytes = 0;
  std::optional<InputEvent> report;
};

Taken take_plain(std::string_view bytes, unsigned modifiers) {
  std::string_view rest = bytes;
  if (const std::optional<char32_t> character = take_character(rest))
    return {bytes.size() - rest.size(), character_key(*character, modifiers)};
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
  return {bytes.size() < needed ? 0U : 1U};
}

/// The Linux console sends `ESC [ [ A` for F1, and so on to E.
Taken take_console_function_key(std::string_view bytes) {
  if (bytes.size() < 4) return {};
  if (bytes[3] == escape) return {3};
  if (bytes[3] < 'A' || bytes[3] > 'D') return {4};
  return {4, named({'f', static_cast<char>('1' + bytes[3] - 'A')})};
}

Taken take_report(std::string_view bytes) {
  if (bytes[0] != escape) return take_plain(bytes, 0);
  if (bytes.size() == 1) return {};
  if (bytes[1] == escape) return {1, named("esc")};
  if (bytes[1] != '[' && bytes[1] != 'O') {
    Taken taken = take_plain(bytes.substr(1), alt_bit);
    if (taken.bytes != 0) ++taken.bytes;
    return taken;
  }
  if (bytes.starts_with("\x1b[[")) return take_console_function_key(bytes);
  for (std::size_t end = 2; end < bytes.size(); ++end) {
    if (bytes[end] >= '@' && bytes[end] <= '~')
      return {end + 1, sequence_report(bytes.substr(2, end - 2), bytes[end])};
    if (static_cast<unsigned char>(bytes[end]) < ' ' || end == max_sequence_bytes) return {end};
  }
  return {};
}

/// Line breaks and tabs within the text become spaces, and other control characters are left out.
InputEvent pasted(std::string_view bytes) {
  InputEvent paste{Type::paste};
  bool after_break = false;
  while (!bytes.empty()) {
    const char32_t character = take_character(bytes).value_or(0);
    after_break |= character == U'\r' || character == U'\n' || character == U'\t';
    if (is_control(character)) continue;
    if (std::exchange(after_break, false) && !paste.text.empty()) paste.text += ' ';
    append_character(paste.text, character);
  }
  return paste;
}

}  // namespace

void join_pasted_lines(std::vector<InputEvent>& events) {
  bool text_follows = false;
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (event->type != Type::press) continue;
    if (event->key == "enter" && text_follows) *event = {.type = Type::paste, .text = " "};
    text_follows |= !event->text.empty();
  }
}

std::optional<InputEvent> KeyDecoder::take_paste(std::string_view& bytes) {
  const std::size_t end = bytes.find(paste_end);
  // What may be the start of the closing sequence waits for its rest.
  const std::size_t sure =
      end != std::string_view::npos ? end : bytes.size() - std::min(bytes.size(), paste_end.size());
  paste_->append(bytes.substr(0, std::min(sure, max_paste_bytes - paste_->size())));
  bytes.remove_prefix(sure);
  if (end == std::string_view::npos) return std::nullopt;
  bytes.remove_prefix(paste_end.size());
  return pasted(*std::exchange(paste_, std::nullopt));
}

std::vector<InputEvent> KeyDecoder::feed(std::string_view bytes) {
  pending_ += bytes;
  std::vector<InputEvent> reports;
  std::string_view rest = pending_;
  while (!rest.empty()) {
    if (!paste_ && rest.starts_with(paste_start)) {
      rest.remove_prefix(paste_start.size());
      paste_.emplace();
    }
    if (paste_) {
      std::optional<InputEvent> paste = take_paste(rest);
      if (!paste) break;
      reports.push_back(std::move(*paste));
      continue;
    }
    Taken taken = take_report(rest);
    if (taken.bytes == 0) break;
    rest.remove_prefix(taken.bytes);
    if (taken.report) reports.push_back(std::move(*taken.report));
  }
  pending_.erase(0, pending_.size() - rest.size());
  return reports;
}

std::vector<InputEvent> KeyDecoder::give_up() {
  if (paste_) return {pasted(*std::exchange(paste_, std::nullopt) + std::exchange(pending_, {}))};
  // The rest of a longer sequence may still come over a slow link, and must not be read as keys.
  if (pending_.size() > 2) return {};
  if (std::exchange(pending_, {}) == std::string{escape}) return {named("esc")};
  return {};
}

}  // namespace sametick::terminal
