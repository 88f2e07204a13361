#include "protocol/udp/event_loop.hpp"

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include <sametick/sim/error.hpp>

// Timers and subscriptions share the ownership of the context, so they may outlive the loop. Asio's
// handlers hold them weakly, so a handler that is already queued finds out that its owner is gone.

namespace sametick::net {
namespace {

using SharedContext = std::shared_ptr<asio::io_context>;

class ReadableWatch : public std::enable_shared_from_this<ReadableWatch> {
 public:
  ReadableWatch(SharedContext context, int descriptor, std::function<void()> callback)
      : context_(std::move(context)),
        descriptor_(*context_, descriptor),
        callback_(std::move(callback)) {}
  ReadableWatch(const ReadableWatch&) = delete;
  ReadableWatch& operator=(const ReadableWatch&) = delete;
  ~ReadableWatch() { descriptor_.release(); }

  // An error means a descriptor that cannot be waited for, such as a file: it is always readable.
  void wait() {
    descriptor_.async_wait(asio::posix::descriptor_base::wait_read,
                           [weak = weak_from_this()](std::error_code) {
                             if (const auto watch = weak.lock()) watch->fire();
                           });
  }

 private:
  // Waiting again before the callback has read would report the same data twice.
  void fire() {
    try {
      callback_();
    } catch (...) {
      wait();
      throw;
    }
    wait();
  }

  SharedContext context_;
  asio::posix::stream_descriptor descriptor_;
  std::function<void()> callback_;
};

class SignalWatch : public std::enable_shared_from_this<SignalWatch> {
 public:
  SignalWatch(SharedContext context, std::initializer_list<int> signals,
              std::function<void(int)> callback)
      : context_(std::move(context)), signals_(*context_), callback_(std::move(callback)) {
    for (const int signal : signals) signals_.add(signal);
  }

  void wait() {
    signals_.async_wait([weak = weak_from_this()](std::error_code error, int signal) {
      const auto watch = weak.lock();
      if (!watch || error) return;
      watch->wait();
      watch->callback_(signal);
    });
  }

 private:
  SharedContext context_;
  asio::signal_set signals_;
  std::function<void(int)> callback_;
};

}  // namespace

struct EventLoop::Context {
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{io.get_executor()};
};

EventLoop::EventLoop() : context_(std::make_shared<Context>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
  context_->io.run();
  context_->io.restart();
}

void EventLoop::stop() { context_->io.stop(); }

void EventLoop::post(std::function<void()> callback) {
  asio::post(context_->io, std::move(callback));
}

EventLoop::Subscription EventLoop::on_readable(int descriptor, std::function<void()> callback) {
  const int flags = fcntl(descriptor, F_GETFL);
  if (flags < 0) throw Error(fmt::format("cannot wait for descriptor {}: not open", descriptor));
  auto watch = std::make_shared<ReadableWatch>(SharedContext(context_, &context_->io), descriptor,
                                               std::move(callback));
  watch->wait();
  // Asio's first wait makes the descriptor non-blocking. A terminal shares that flag with standard
  // output and with the shell.
  fcntl(descriptor, F_SETFL, flags);
  return watch;
}

EventLoop::Subscription EventLoop::on_signals(std::initializer_list<int> signals,
                                              std::function<void(int)> callback) {
  auto watch = std::make_shared<SignalWatch>(SharedContext(context_, &context_->io), signals,
                                             std::move(callback));
  watch->wait();
  return watch;
}

struct Timer::State {
  State(SharedContext shared, std::function<void()> function)
      : context(std::move(shared)), timer(*context), callback(std::move(function)) {}

  SharedContext context;
  asio::steady_timer timer;
  std::function<void()> callback;
  Time deadline = never;
  /// Tells the latest wait from one that had already expired when it was replaced.
  std::uint64_t generation = 0;
};

Timer::Timer(EventLoop& loop, std::function<void()> callback)
    : state_(std::make_shared<State>(SharedContext(loop.context_, &loop.context_->io),
                                     std::move(callback))) {}

void Timer::set(Time deadline) {
  if (deadline == state_->deadline) return;
  state_->deadline = deadline;
  const std::uint64_t generation = ++state_->generation;
  state_->timer.expires_at(deadline);
  if (deadline == never) return;
  state_->timer.async_wait([weak = std::weak_ptr(state_), generation](std::error_code) {
    const auto state = weak.lock();
    if (!state || state->generation != generation) return;
    state->deadline = never;
    state->callback();
  });
}

}  // namespace sametick::net
