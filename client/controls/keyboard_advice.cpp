#include "client/controls/keyboard_advice.hpp"

namespace sametick::controls {
namespace {

/// A key that is held gets there with its first repeats, and a stray one does not.
constexpr int telling_presses = 3;
/// Someone who aims with shift on purpose is not told over and over.
constexpr client::Duration advice_gap = std::chrono::minutes(2);

constexpr std::string_view caps_advice =
    "Capitals aim. To move, turn Caps Lock off or use the arrows.";
constexpr std::string_view layout_advice =
    "That key does nothing. Use the arrows, or switch to a QWERTY layout.";

}  // namespace

std::string KeyboardAdvice::after(const InputEvent& key, const std::optional<Action>& action,
                                  client::Time now) {
  const bool is_capital = key.text.size() == 1 && key.text >= "A" && key.text <= "Z";
  const bool aims = action && action->type == Action::Type::aim;
  capitals_in_a_row_ = is_capital && aims ? capitals_in_a_row_ + 1 : 0;
  idle_keys_in_a_row_ = !action && !key.text.empty() ? idle_keys_in_a_row_ + 1 : 0;

  std::string_view advice;
  if (capitals_in_a_row_ == telling_presses) advice = caps_advice;
  if (idle_keys_in_a_row_ == (key.text.size() > 1 ? 1 : telling_presses)) advice = layout_advice;
  if (advice.empty() || (advice == last_advice_ && now < quiet_until_)) return {};
  last_advice_ = advice;
  quiet_until_ = now + advice_gap;
  return std::string(advice);
}

}  // namespace sametick::controls
