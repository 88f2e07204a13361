#include "protocol/transport/message_stream.hpp"

#include "protocol/transport/wire.hpp"

namespace sametick::net {
namespace {

constexpr std::size_t length_prefix_bytes = 4;
constexpr std::size_t max_stream_gaps = 1024;
/// Unread messages may fill this many windows before fragments are turned away.
constexpr std::size_t max_unread_windows = 4;

/// Counts a message's bookkeeping too, so that empty ones cannot pile up for free.
std::size_t memory_of(const Bytes& message) { return sizeof(Bytes) + message.size(); }

}  // namespace

std::uint64_t MessageSender::Queued::end() const {
  return offset + length_prefix_bytes + message->size();
}

MessageSender::MessageSender(StreamLimits limits, std::uint64_t first_offset)
    : limits_(limits), acked_(first_offset), sent_(first_offset), end_(first_offset) {}

void MessageSender::push(SharedBytes message) {
  Queued queued{end_, std::move(message)};
  end_ = queued.end();
  queue_.push(std::move(queued));
}

std::size_t MessageSender::ready_bytes() const {
  if (!lost_.empty()) return lost_.front().size();
  return std::min(end_, acked_ + limits_.window_bytes) - sent_;
}

Range MessageSender::take(std::span<std::uint8_t> room) {
  const std::size_t size = std::min(room.size(), ready_bytes());
  const Range range = lost_.empty() ? Range{sent_, sent_ + size} : lost_.take_front(size);
  sent_ = std::max(sent_, range.end);
  copy(range, room);
  return range;
}

void MessageSender::copy(Range range, std::span<std::uint8_t> room) const {
  std::size_t index = 0;
  for (std::size_t past = queue_.size(); past - index > 1;) {
    const std::size_t middle = (index + past) / 2;
    (queue_[middle].offset <= range.begin ? index : past) = middle;
  }
  WireWriter writer(room);
  const auto copy_overlap = [&](std::uint64_t offset, ByteView bytes) {
    const std::uint64_t begin = std::max(range.begin, offset);
    const std::uint64_t end = std::min(range.end, offset + bytes.size());
    if (begin < end) writer.bytes(bytes.subspan(begin - offset, end - begin));
  };
  for (; writer.size() < range.size(); ++index) {
    const Queued& queued = queue_[index];
    std::array<std::uint8_t, length_prefix_bytes> length{};
    WireWriter(length).number<std::uint32_t>(queued.message->size());
    copy_overlap(queued.offset, length);
    copy_overlap(queued.offset + length.size(), *queued.message);
  }
}

void MessageSender::on_verdict(Range range, bool acked) {
  if (!acked) {
    lost_.add(range);
    return;
  }
  acked_ahead_.add(range);
  acked_ = acked_ahead_.take_run_from(acked_);
  while (!queue_.empty() && queue_[0].end() <= acked_) queue_.pop();
}

MessageReceiver::MessageReceiver(StreamLimits limits, std::uint64_t first_offset)
    : limits_(limits), consumed_(first_offset) {}

MessageReceiver::Result MessageReceiver::accept(const FragmentFrame& fragment) {
  const std::uint64_t offset = widen(fragment.offset, consumed_);
  const Range range{std::max(offset, consumed_), offset + fragment.data.size()};
  if (range.end <= consumed_) return Result::taken;
  if (range.end - consumed_ > limits_.window_bytes) return Result::past_window;
  if (ready_bytes_ >= max_unread_windows * limits_.window_bytes) return Result::no_room;
  if (range.begin > consumed_ && present_.size() >= max_stream_gaps) return Result::no_room;

  const ByteView news = fragment.data.last(range.size());
  if (range.begin == consumed_ && present_.empty()) {
    return consume(news) ? Result::taken : Result::message_too_large;
  }
  ahead_.resize(std::max<std::size_t>(ahead_.size(), range.end - consumed_));
  WireWriter(std::span(ahead_).subspan(range.begin - consumed_)).bytes(news);
  present_.add(range);
  const std::size_t run = present_.take_run_from(consumed_) - consumed_;
  if (!consume(std::span(ahead_).first(run))) return Result::message_too_large;
  ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(run));
  if (ahead_.empty()) ahead_ = Bytes();
  return Result::taken;
}

bool MessageReceiver::consume(ByteView bytes) {
  consumed_ += bytes.size();
  for (WireReader reader(bytes); !reader.rest().empty();) {
    if (length_bytes_read_ < length_prefix_bytes) {
      length_ |= std::uint32_t{reader.number<std::uint8_t>()} << (8 * length_bytes_read_++);
      if (length_ > limits_.max_message_bytes) return false;
    } else {
      const ByteView part = reader.bytes(std::min(reader.rest().size(), length_ - partial_.size()));
      partial_.insert(partial_.end(), part.begin(), part.end());
    }
    if (length_bytes_read_ == length_prefix_bytes && partial_.size() == length_) {
      ready_bytes_ += memory_of(partial_);
      ready_.push(std::exchange(partial_, {}));
      length_ = length_bytes_read_ = 0;
    }
  }
  return true;
}

std::optional<Bytes> MessageReceiver::pop() {
  if (ready_.empty()) return std::nullopt;
  ready_bytes_ -= memory_of(ready_[0]);
  return ready_.pop();
}

}  // namespace sametick::net
