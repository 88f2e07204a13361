#include <sametick/sim/shown.hpp>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::shown {
namespace {

/// With at most two decimals.
std::string short_decimal(std::int64_t steps) {
  const std::int64_t hundredths = Fixed::divide(std::abs(steps) * 25, Fixed::scale / 4);
  std::string decimals = std::to_string(100 + hundredths % 100);
  decimals.front() = '.';
  decimals.erase(decimals.find_last_not_of('0') + 1);
  return join_text(steps < 0 && hundredths != 0 ? "-" : "", hundredths / 100,
                   decimals == "." ? "" : decimals);
}

}  // namespace

std::string display(const Value& value) {
  switch (value.type()) {
    case Type::unset: return {};
    case Type::fixed: return short_decimal(value.steps());
    case Type::flag: return value.flag() ? "yes" : "no";
    case Type::vector:
      return join_text("(", short_decimal(value.vector().x.raw), ", ",
                       short_decimal(value.vector().y.raw), ")");
    case Type::name: return printable(value.name().view());
    case Type::text: return printable(value.text());
    case Type::list:
    case Type::map: {
      std::string text;
      for (std::size_t index = 0; index < value.item_count(); ++index) {
        text += join_text(index > 0 ? ", " : "",
                          value.type() == Type::map ? display(value.key(index)) + " " : "",
                          display(value.item(index)));
      }
      return text;
    }
    default: return to_string(value);
  }
}

}  // namespace sametick::shown
