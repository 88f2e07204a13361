#include "server/hall/remote.hpp"

#include <condition_variable>
#include <mutex>

#include "protocol/udp/event_loop.hpp"
#include "server/hall/denial.hpp"

namespace sametick::server {
namespace {

/// A failure crosses threads as its text, so that no two of them share an exception.
struct Answer {
  void give(const std::exception_ptr& failure) {
    const std::lock_guard lock(mutex);
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const Denial& denial) {
      kind = denial.kind();
      error = denial.what();
    } catch (const std::exception& other) {
      error = other.what();
    }
    given = true;
    changed.notify_one();
  }

  std::mutex mutex;
  std::condition_variable changed;
  bool given = false;
  std::optional<std::string> error;
  std::optional<Denial::Kind> kind;
};

}  // namespace

void Remote::await(net::Duration limit,
                   const std::function<void(Hall&, const Hall::Done&)>& begin) {
  const auto answer = std::make_shared<Answer>();
  post_([&hall = hall_, begin, answer] {
    try {
      begin(hall, [answer](const std::exception_ptr& failure) { answer->give(failure); });
    } catch (const std::exception&) {
      answer->give(std::current_exception());
    }
  });

  constexpr net::Duration look_interval = std::chrono::milliseconds(50);
  const net::Time give_up_at = net::EventLoop::now() + limit;
  std::unique_lock lock(answer->mutex);
  while (!answer->changed.wait_for(lock, look_interval, [&] { return answer->given; })) {
    if (disconnected_) throw Denial(Denial::Kind::unavailable, "the server is stopping");
    if (net::EventLoop::now() >= give_up_at)
      throw Denial(Denial::Kind::unavailable, "the server is stuck, and gave no answer in time");
  }
  if (answer->kind) throw Denial(*answer->kind, *answer->error);
  if (answer->error) throw Error(*answer->error);
}

void Remote::tell(const std::function<void(Hall&)>& work) {
  await(slow_answer, [work](Hall& hall, const Hall::Done& done) {
    work(hall);
    done(nullptr);
  });
}

void Remote::visit(const std::string& room, const std::function<void(HostedRoom&)>& work) {
  await(slow_answer,
        [room, work](Hall& hall, const Hall::Done& done) { hall.send_errand(room, {work, done}); });
}

std::map<std::string, std::vector<Occupant>> Remote::occupants() {
  using Census = std::map<std::string, std::vector<Occupant>>;
  const auto census = std::make_shared<Census>();
  await(slow_answer, [census](Hall& hall, const Hall::Done& done) {
    const std::vector<std::string> names = hall.room_names();
    const auto left = std::make_shared<std::size_t>(names.size());
    if (names.empty()) done(nullptr);
    for (const std::string& name : names) {
      const auto found = std::make_shared<std::vector<Occupant>>();
      hall.send_errand(name, {[found](HostedRoom& room) { *found = room.room().occupants(); },
                              [=](const std::exception_ptr& failure) {
                                if (!failure) (*census)[name] = std::move(*found);
                                if (--*left == 0) done(nullptr);
                              }});
    }
  });
  return std::move(*census);
}

void Remote::open_room(const config::RoomPlan& plan) {
  await(slow_answer, [plan](Hall& hall, const Hall::Done& done) { hall.open_room(plan, done); });
}

Overview Remote::overview() try {
  return ask([](Hall& hall) { return hall.overview(net::EventLoop::now()); });
} catch (const Denial& denial) {
  return {.phase = disconnected_ ? Overview::Phase::stopping : Overview::Phase::serving,
          .trouble = denial.what(),
          .answered = false};
}

}  // namespace sametick::server
