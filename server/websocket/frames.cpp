#include "server/websocket/frames.hpp"

#include <wslay/wslay.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <new>
#include <utility>

#include "protocol/transport/datagram.hpp"

namespace sametick::websocket {
namespace {

std::array<std::uint8_t, 2> big_endian(std::size_t number) {
  return {static_cast<std::uint8_t>(number >> 8), static_cast<std::uint8_t>(number)};
}

// The library writes only through a connection's context, which is the reading thread's, while any
// worker may send. A server's frame has no mask, so its header is just an opcode and a length.
void append_frame(net::Bytes& frames, wslay_opcode opcode, net::ByteView payload) {
  constexpr std::uint8_t final_fragment = 0x80;
  constexpr std::size_t two_bytes_follow = 126;
  assert(payload.size() <= UINT16_MAX);
  frames.push_back(final_fragment | static_cast<std::uint8_t>(opcode));
  frames.push_back(static_cast<std::uint8_t>(std::min(payload.size(), two_bytes_follow)));
  if (payload.size() >= two_bytes_follow) {
    for (const std::uint8_t byte : big_endian(payload.size())) frames.push_back(byte);
  }
  frames.insert(frames.end(), payload.begin(), payload.end());
}

}  // namespace

void append_message(net::Bytes& frames, net::ByteView message) {
  append_frame(frames, WSLAY_BINARY_FRAME, message);
}

void append_close(net::Bytes& frames, CloseStatus status) {
  append_frame(frames, WSLAY_CONNECTION_CLOSE, big_endian(static_cast<std::size_t>(status)));
}

/// The library pulls its input and pushes its output through these callbacks.
struct FrameReader::Progress {
  using Context = wslay_event_context_ptr;

  static Progress& of(void* data) { return *static_cast<Progress*>(data); }

  static ssize_t pull(Context context, std::uint8_t* buffer, std::size_t space, int /*flags*/,
                      void* data) {
    net::ByteView& input = of(data).input;
    if (input.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    const std::size_t count = std::min(space, input.size());
    std::copy_n(input.begin(), count, buffer);
    input = input.subspan(count);
    return static_cast<ssize_t>(count);
  }

  static ssize_t push(Context /*context*/, const std::uint8_t* bytes, std::size_t count,
                      int /*flags*/, void* data) {
    net::Bytes& replies = *of(data).replies;
    replies.insert(replies.end(), bytes, bytes + count);
    return static_cast<ssize_t>(count);
  }

  static void on_frame(Context context, const wslay_event_on_frame_recv_start_arg* frame,
                       void* data) {
    ++of(data).frames;
    if (frame->opcode != WSLAY_TEXT_FRAME) return;
    wslay_event_queue_close(context, static_cast<std::uint16_t>(CloseStatus::unsupported_data),
                            nullptr, 0);
    wslay_event_shutdown_read(context);
  }

  static void on_whole(Context /*context*/, const wslay_event_on_msg_recv_arg* message,
                       void* data) {
    if (message->opcode == WSLAY_BINARY_FRAME)
      (*of(data).on_message)({message->msg, message->msg_length});
  }

  Context context = nullptr;
  State state = State::open;
  std::size_t frames = 0;
  // These three hold during a call of `read`.
  net::ByteView input;
  const OnMessage* on_message = nullptr;
  net::Bytes* replies = nullptr;
};

FrameReader::FrameReader() : progress_(std::make_unique<Progress>()) {
  static constexpr wslay_event_callbacks callbacks{
      .recv_callback = Progress::pull,
      .send_callback = Progress::push,
      .on_frame_recv_start_callback = Progress::on_frame,
      .on_msg_recv_callback = Progress::on_whole};
  if (wslay_event_context_server_init(&progress_->context, &callbacks, progress_.get()) != 0)
    throw std::bad_alloc();
  wslay_event_config_set_max_recv_msg_length(progress_->context, net::max_datagram_bytes);
}

FrameReader::~FrameReader() { wslay_event_context_free(progress_->context); }

FrameReader::State FrameReader::read(net::ByteView bytes, const OnMessage& on_message,
                                     net::Bytes& replies) {
  Progress& progress = *progress_;
  if (progress.state != State::open) return progress.state;
  progress.input = bytes;
  progress.on_message = &on_message;
  progress.replies = &replies;
  if (wslay_event_recv(progress.context) != 0) {
    // For a malformed header, the library's own close would have no status.
    append_close(replies, CloseStatus::protocol_error);
    return progress.state = State::failed;
  }
  wslay_event_send(progress.context);
  if (wslay_event_want_read(progress.context) != 0) return State::open;
  return progress.state =
             wslay_event_get_close_received(progress.context) != 0 ? State::closed : State::failed;
}

std::size_t FrameReader::take_frame_count() { return std::exchange(progress_->frames, 0); }

}  // namespace sametick::websocket
