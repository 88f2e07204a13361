#include "protocol/udp/subnet.hpp"

#include <gtest/gtest.h>

#include <sametick/sim/error.hpp>

namespace sametick::testing {
namespace {

bool subnet_holds(std::string_view subnet, std::string_view ip) {
  return net::Subnet::parse(subnet).contains(net::Address::parse_ip(ip, 5000).value());
}

TEST(Subnet, HoldsTheAddressesOfItsFamilyThatShareItsPrefix) {
  EXPECT_TRUE(subnet_holds("192.0.2.1", "192.0.2.1"));
  EXPECT_FALSE(subnet_holds("192.0.2.1", "192.0.2.0"));
  EXPECT_TRUE(subnet_holds("172.16.0.0/12", "172.31.255.255"));
  EXPECT_FALSE(subnet_holds("172.16.0.0/12", "172.32.0.0"));
  EXPECT_TRUE(subnet_holds("192.0.2.9/24", "::ffff:192.0.2.200"));
  EXPECT_TRUE(subnet_holds("2001:db8::/33", "2001:db8:7fff::1"));
  EXPECT_FALSE(subnet_holds("2001:db8::/33", "2001:db8:8000::"));
  EXPECT_TRUE(subnet_holds("0.0.0.0/0", "203.0.113.1"));
  EXPECT_FALSE(subnet_holds("0.0.0.0/0", "::1"));
  EXPECT_FALSE(subnet_holds("::/0", "203.0.113.1"));
}

TEST(Subnet, AListHasOnlyNumericAddressesWithPrefixesThatFit) {
  EXPECT_EQ(net::parse_subnets("").size(), 0);
  EXPECT_EQ(net::parse_subnets("::1/128, 192.0.2.0/32").size(), 2);
  for (const char* text : {"proxy", "192.0.2.1:80", "192.0.2.0/33", "::/129", "192.0.2.0/",
                           "192.0.2.0/-1", "192.0.2.0/8x", "/8", "::1,,::2"})
    EXPECT_THROW(net::parse_subnets(text), Error) << text;
}

}  // namespace
}  // namespace sametick::testing
