#include "protocol/udp/subnet.hpp"

#include <algorithm>
#include <charconv>

#include "base/text/ascii.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"

namespace sametick::net {

Subnet Subnet::parse(std::string_view text) {
  constexpr std::size_t address_bits = 128;
  const std::size_t slash = text.find('/');
  const std::string_view ip = text.substr(0, slash);
  const std::optional<Address> base = Address::parse_ip(ip);
  if (!base) fail(quote(text), " is not a numeric address, such as 192.0.2.1 or 192.0.2.0/24");
  if (slash == std::string_view::npos) return {*base, address_bits};

  const std::size_t most = ip.find(':') == std::string_view::npos ? 32 : address_bits;
  const std::string_view digits = text.substr(slash + 1);
  std::size_t bits = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bits);
  if (error != std::errc() || end != digits.end() || bits > most)
    fail(quote(text), " must have a number from 0 to ", most, " after its slash");
  return {*base, address_bits - most + bits};
}

bool Subnet::contains(const Address& address) const {
  if (address.is_ipv4() != base.is_ipv4()) return false;
  for (std::size_t bit = 0; bit < prefix_bits; ++bit) {
    if (((address.ip[bit / 8] ^ base.ip[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

std::vector<Subnet> parse_subnets(std::string_view text) {
  std::vector<Subnet> subnets;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    subnets.push_back(Subnet::parse(trimmed(text.substr(start, end - start))));
  }
  return subnets;
}

}  // namespace sametick::net
