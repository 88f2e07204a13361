#pragma once

#include <functional>
#include <initializer_list>
#include <memory>

#include "protocol/transport/time.hpp"

namespace sametick::net {

/// Runs callbacks on the thread that calls `run`. Only `post` and `stop` may be called from other
/// threads while it runs.
class EventLoop {
 public:
  /// Callbacks stop when this is destroyed or reset, which the callback itself may do.
  using Subscription = std::shared_ptr<void>;

  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  static Time now() { return std::chrono::steady_clock::now(); }

  /// Sleeps and runs callbacks until `stop`, even one that came first. An exception from a callback
  /// leaves through here. Either way the loop can be run again.
  void run();
  void stop();

  void post(std::function<void()> callback);

  /// Calls back again and again while the descriptor has something to read or is at its end, so
  /// drop the subscription at the end. A regular file is always readable. The descriptor stays the
  /// caller's, keeps its flags, and must outlive the subscription. Throws Error if it is not open.
  [[nodiscard]] Subscription on_readable(int descriptor, std::function<void()> callback);

  /// Calls back with the number of each of these signals that arrives.
  [[nodiscard]] Subscription on_signals(std::initializer_list<int> signals,
                                        std::function<void(int)> callback);

 private:
  friend class Timer;
  struct Context;

  std::shared_ptr<Context> context_;
};

/// Calls back once for each deadline that it reaches. The callback may set or destroy the timer.
class Timer {
 public:
  Timer(EventLoop& loop, std::function<void()> callback);
  Timer(Timer&&) noexcept = default;
  Timer& operator=(Timer&&) noexcept = default;

  /// Replaces any earlier deadline. One in the past fires soon; `never` cancels.
  void set(Time deadline);

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace sametick::net
