#pragma once

#include <atomic>
#include <memory>

#include "server/hall/hall.hpp"

namespace sametick::server {

/// Lets other threads use a Hall. Each call waits for its work, and throws what that throws, or
/// Denial if no answer comes in time. The work may still run after that, so it must capture
/// nothing by reference.
class Remote {
 public:
  /// `post` runs a function on the hall's thread, and then has the hall advanced.
  Remote(Hall& hall, std::function<void(std::function<void()>)> post)
      : hall_(hall), post_(std::move(post)) {}

  /// Once the hall's thread takes no more work: ends all waiting.
  void disconnect() { disconnected_ = true; }

  /// Runs `work(hall)` on the hall's thread.
  template <typename Work>
  auto ask(const Work& work) {
    const auto answer = std::make_shared<std::invoke_result_t<Work, Hall&>>();
    await(quick_answer, [work, answer](Hall& hall, const Hall::Done& done) {
      *answer = work(hall);
      done(nullptr);
    });
    return std::move(*answer);
  }
  void tell(const std::function<void(Hall&)>& work);

  /// Runs `work(room)` in that room's next turn.
  void visit(const std::string& room, const std::function<void(HostedRoom&)>& work);
  /// By name. Rooms that have failed or are closing are left out.
  std::map<std::string, std::vector<Occupant>> occupants();
  void open_room(const config::RoomPlan& plan);

  /// If the hall does not answer, `trouble` says so.
  Overview overview();

 private:
  /// Within the time that probes of health allow.
  static constexpr net::Duration quick_answer = std::chrono::seconds(2);
  static constexpr net::Duration slow_answer = std::chrono::seconds(30);

  void await(net::Duration limit, const std::function<void(Hall&, const Hall::Done&)>& begin);

  Hall& hall_;
  std::function<void(std::function<void()>)> post_;
  std::atomic<bool> disconnected_ = false;
};

}  // namespace sametick::server
