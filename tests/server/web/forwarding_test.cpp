#include "server/web/forwarding.hpp"

#include <gmock/gmock.h>

#include "server/http/request_reader.hpp"

namespace sametick::testing {
namespace {

/// For a request from 10.0.0.1, port 5000, with one `X-Forwarded-For` for each of the lines.
std::string client_of(const std::vector<std::string>& lines, std::string_view proxies) {
  std::string text = "GET /play HTTP/1.1\r\n";
  for (const std::string& line : lines) text += "X-Forwarded-For: " + line + "\r\n";
  const http::Guard open = [](const http::Request& /*request*/) { return std::nullopt; };
  http::RequestReader reader(open, {}, net::Address::ipv4({10, 0, 0, 1}, 5000));
  EXPECT_FALSE(reader.read(text + "\r\n"));
  const auto client = web::client_address(reader.request(), net::parse_subnets(proxies));
  return client ? client->text() : "refused";
}

TEST(Forwarding, NobodyIsBelievedWhoIsNotNamed) {
  EXPECT_EQ(client_of({"192.0.2.1"}, ""), "10.0.0.1:5000");
  EXPECT_EQ(client_of({"192.0.2.1, 10.0.0.2"}, "10.0.0.2"), "10.0.0.1:5000");
  EXPECT_EQ(client_of({"nonsense"}, "10.0.0.2"), "10.0.0.1:5000");
}

TEST(Forwarding, WhatAClientWritesBeforeItsProxysEntryIsPassedOver) {
  EXPECT_EQ(client_of({"127.0.0.1, 192.0.2.1"}, "10.0.0.1"), "192.0.2.1:5000");
  EXPECT_EQ(client_of({"127.0.0.1", "192.0.2.1"}, "10.0.0.1"), "192.0.2.1:5000");
  EXPECT_EQ(client_of({"nonsense,, 10.0.0.7,192.0.2.1"}, "10.0.0.0/24"), "192.0.2.1:5000");
}

TEST(Forwarding, AChainOfNamedProxiesIsFollowedAsFarAsItGoes) {
  EXPECT_EQ(client_of({"198.51.100.1, 192.0.2.1, 10.0.0.7"}, "10.0.0.0/24"), "192.0.2.1:5000");
  EXPECT_EQ(client_of({"10.0.0.7"}, "10.0.0.0/24"), "10.0.0.7:5000");
  EXPECT_EQ(client_of({}, "10.0.0.1"), "10.0.0.1:5000");
}

TEST(Forwarding, AProxyMayAddAPortButMustGiveANumericAddress) {
  EXPECT_EQ(client_of({"192.0.2.1:77"}, "10.0.0.1"), "192.0.2.1:5000");
  EXPECT_EQ(client_of({"2001:db8::1"}, "10.0.0.1"), "[2001:db8::1]:5000");
  EXPECT_EQ(client_of({"[2001:db8::1]:77"}, "10.0.0.1"), "[2001:db8::1]:5000");
  for (const char* entry : {"unknown", "localhost", "192.0.2", "[", ":77"})
    EXPECT_EQ(client_of({"192.0.2.1", entry}, "10.0.0.1"), "refused") << entry;
}

}  // namespace
}  // namespace sametick::testing
