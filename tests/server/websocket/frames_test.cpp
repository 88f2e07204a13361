#include "server/websocket/frames.hpp"

#include <gmock/gmock.h>

#include "protocol/transport/datagram.hpp"
#include "server/websocket/accept_key.hpp"
#include "tests/support/callers/websocket_caller.hpp"

namespace sametick::testing {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ReaderState = websocket::FrameReader::State;

struct Reading {
  ReaderState state = ReaderState::open;
  std::vector<std::string> messages;
  std::vector<WebSocketFrame> replies;
  std::size_t frames = 0;
};

Reading read_frames(std::string_view bytes, std::size_t piece_bytes = SIZE_MAX) {
  websocket::FrameReader reader;
  Reading reading;
  net::Bytes replies;
  for (; !bytes.empty(); bytes.remove_prefix(std::min(piece_bytes, bytes.size()))) {
    reading.state = reader.read(
        net::bytes_of(bytes.substr(0, piece_bytes)),
        [&](net::ByteView message) { reading.messages.emplace_back(net::text_of(message)); },
        replies);
    reading.frames += reader.take_frame_count();
  }
  std::string text(net::text_of(replies));
  while (const auto frame = WebSocketFrame::take(text)) reading.replies.push_back(*frame);
  EXPECT_EQ(text, "");
  return reading;
}

std::string masked(std::uint8_t first_byte, std::string payload = {}) {
  return WebSocketFrame{first_byte, std::move(payload)}.masked();
}

TEST(AcceptKey, AnswersTheExampleOfTheRfcAndOnlyKeysOfSixteenBytes) {
  EXPECT_EQ(websocket::accept_key("dGhlIHNhbXBsZSBub25jZQ=="), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  for (const char* key : {"", "c2hvcnQ=", "dGhlIHNhbXBsZSBub25jZQ", "dGhlIHNhbXBsZSBub25jZSE=",
                          "dGhlIHNhbXBsZSBub25jZQ==, dGhlIHNhbXBsZSBub25jZQ==", "!"})
    EXPECT_EQ(websocket::accept_key(key), std::nullopt) << key;
}

TEST(FrameReader, ReadsTheSameMessagesWhereverTheBytesAreCut) {
  const std::string longest(net::max_datagram_bytes, 'x');
  // The first is the masked "Hello" of the RFC's section 5.7, as binary.
  std::string bytes = "\x82\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58" + masked(0x82) +
                      masked(0x02, "in ") + masked(0x89, "?") + masked(0x00) + masked(0x8a, "!") +
                      masked(0x80, "parts");
  for (int count = 0; count < 4; ++count) bytes += masked(0x82, longest);
  for (const std::size_t piece_bytes : {1U, 2U, 3U, 7U, 1000U, 100'000U}) {
    const Reading reading = read_frames(bytes, piece_bytes);
    EXPECT_EQ(reading.state, ReaderState::open);
    EXPECT_THAT(reading.messages,
                ElementsAre("Hello", "", "in parts", longest, longest, longest, longest));
    EXPECT_THAT(reading.replies, ElementsAre(WebSocketFrame{WebSocketFrame::pong, "?"}));
    EXPECT_EQ(reading.frames, 11);
  }
}

TEST(FrameReader, AFrameThatBreaksARuleGetsOneCloseWithItsStatusAndEndsTheReading) {
  const std::string half(net::max_datagram_bytes / 2, 'x');
  const std::vector<std::tuple<const char*, std::string, std::uint16_t>> cases{
      {"no mask", "\x82\x01x", 1002},
      {"a reserved bit", masked(0xc2, "x"), 1002},
      {"a reserved opcode", masked(0x83, "x"), 1002},
      {"a reserved control opcode", masked(0x8b), 1002},
      {"a continuation of nothing", masked(0x80, "x"), 1002},
      {"a message inside another", masked(0x02, "x") + masked(0x82, "x"), 1002},
      {"a ping in fragments", masked(0x09), 1002},
      {"a long ping", masked(0x89, std::string(126, 'x')), 1002},
      {"a length that is not minimal", "\x82\xfe\x00\x01maskx"s, 1002},
      {"a length with its top bit set", "\x82\xff\x80\0\0\0\0\0\0\0maskx"s, 1002},
      {"a close with a reserved status", WebSocketFrame::closing(1005).masked(), 1002},
      {"text", masked(0x81, "hello"), 1003},
      {"text that is not UTF-8", masked(0x81, "\xff"), 1003},
      {"one byte too many", masked(0x82, half + half + "x"), 1009},
      {"too many in fragments", masked(0x02, half) + masked(0, half) + masked(0x80, "x"), 1009},
      {"the greatest length", "\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xffmaskx", 1009},
  };
  for (const auto& [name, bytes, status] : cases) {
    for (const std::size_t piece_bytes : {1U, 100'000U}) {
      SCOPED_TRACE(name);
      const Reading reading =
          read_frames(masked(0x82, "before") + bytes + masked(0x82, "after"), piece_bytes);
      EXPECT_EQ(reading.state, ReaderState::failed);
      EXPECT_THAT(reading.messages, ElementsAre("before"));
      EXPECT_THAT(reading.replies, ElementsAre(WebSocketFrame::closing(status)));
    }
  }
}

TEST(FrameReader, ACloseIsEchoedAndNothingAfterItCounts) {
  const Reading reading = read_frames(WebSocketFrame::closing(1000).masked() + masked(0x82, "x"));
  EXPECT_EQ(reading.state, ReaderState::closed);
  EXPECT_THAT(reading.messages, ElementsAre());
  EXPECT_THAT(reading.replies, ElementsAre(WebSocketFrame::closing(1000)));
}

TEST(Frames, AMessageHasTheShortestHeaderThatHoldsItsLength) {
  for (const auto& [size, header] :
       std::map<std::size_t, std::string>{{0, "\x82\x00"s},
                                          {125, "\x82\x7d"},
                                          {126, "\x82\x7e\x00\x7e"s},
                                          {1200, "\x82\x7e\x04\xb0"}}) {
    const std::string message(size, 'x');
    net::Bytes frame;
    websocket::append_message(frame, net::bytes_of(message));
    EXPECT_EQ(net::text_of(frame), header + message);
  }
}

}  // namespace
}  // namespace sametick::testing
