#include "server/scheduler/room_opener.hpp"

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "server/scheduler/request_error.hpp"

namespace sametick::server {
namespace {

using net::CloseCode;

constexpr const char* blank_name_problem = "a room's name needs a character that shows";
std::string failure_text(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

SchedulerSettings scheduler_settings(const config::Configuration& configuration) {
  SchedulerSettings settings{
      .listener = {.max_connections_per_address = configuration.connections_per_address},
      .seats_per_key = configuration.seats_per_key,
      .stall_limit = configuration.stall_limit,
      .stops_after_failures = configuration.on_demand ? 0 : configuration.rooms.size()};
  if (configuration.connections_per_address == 0) settings.listener.handshakes_per_address = {};
  return settings;
}

RoomOpener::RoomOpener(RoomScheduler& scheduler, const RoomEnvironment& environment)
    : scheduler_(scheduler), environment_(environment), configuration_(environment.configuration) {
  // A room that has closed must keep the file that it will resume from.
  scheduler.set_stop_hook([&storage = environment.storage] { storage.set_pruning(false); });
  if (!configuration_.on_demand) return;
  scheduler.set_room_maker(
      [this](net::Time now, const JoiningClient& joining) { return make_room_for(now, joining); },
      configuration_.usual_room.settings.password);
}

void RoomOpener::start(Done done) {
  const auto one_started = [this, done = std::move(done)](const std::exception_ptr& failure) {
    if (started_ || (!failure && --still_to_start_ > 0)) return;
    started_ = true;
    scheduler_.mark_started();
    if (environment_.store != nullptr) environment_.store->mark_started();
    if (failure) {
      scheduler_.stop_within(environment_.clock(), {});
    } else if (!scheduler_.is_ending()) {
      environment_.storage.set_pruning(true);
    }
    done(failure);
  };
  still_to_start_ = 1;
  for (const config::RoomPlan& plan : configuration_.rooms) {
    ++still_to_start_;
    add_room(plan, LiveRoom::Origin::configured, [&plan, one_started](const auto& failure) {
      one_started(failure ? std::make_exception_ptr(Error(blame(plan, failure_text(failure))))
                          : nullptr);
    });
  }
  for (config::RoomPlan& plan : environment_.storage.saved_rooms()) {
    // Rooms that were stored under names that look alike all stay.
    if (scheduler_.find_room(plan.settings.name) == plan.settings.name ||
        scheduler_.room_count() >= config::most_rooms)
      continue;
    ++still_to_start_;
    add_room(std::move(plan), LiveRoom::Origin::saved,
             [one_started](const std::exception_ptr& /*failure*/) { one_started(nullptr); });
  }
  one_started(nullptr);
}

void RoomOpener::open_room(config::RoomPlan plan, Done done) {
  const std::string& name = plan.settings.name;
  if (scheduler_.is_ending())
    throw RequestError(RequestError::Kind::unavailable, "the server is stopping");
  if (const std::optional<std::string> taken = scheduler_.find_room(name)) {
    throw RequestError(RequestError::Kind::conflict,
                       "there is already a room " + quote(*taken) +
                           (*taken == name ? "" : ", whose name looks the same"));
  }
  if (looks_blank(name)) fail(blank_name_problem);
  if (scheduler_.room_count() >= configuration_.max_rooms) {
    throw RequestError(RequestError::Kind::conflict,
                       join_text("the server has ", scheduler_.room_count(),
                                 " rooms, and max_rooms is ", configuration_.max_rooms));
  }
  add_room(std::move(plan), LiveRoom::Origin::requested, std::move(done));
}

RoomId RoomOpener::add_room(config::RoomPlan plan, LiveRoom::Origin origin, Done done) {
  if (const std::optional<std::string> other = scheduler_.find_room(plan.settings.name)) {
    environment_.log.in_room(plan.settings.name)(
        LogLevel::warning,
        join_text("its name looks like that of the room ", quote(*other),
                  ", so only its exact name leads here; rename or close one of them"));
  }
  return scheduler_.add_room(std::make_unique<LiveRoom>(std::move(plan), origin, environment_),
                             std::move(done));
}

RoomDirectory::Choice RoomOpener::make_room_for(net::Time now, const JoiningClient& joining) {
  using net::CloseReason;
  const replication::JoinRequest& request = joining.request;
  if (scheduler_.is_draining()) return CloseReason{CloseCode::draining};
  if (scheduler_.room_count() >= configuration_.max_rooms)
    return CloseReason{CloseCode::full, "the server has as many rooms as it may"};
  std::string name = request.room;
  for (int number = 1; name.empty() || scheduler_.find_room(name); ++number)
    name = join_text("room-", number);
  if (const auto problem = config::room_name_problem(name))
    return CloseReason{CloseCode::no_such_room, *problem};

  if (looks_blank(name)) return CloseReason{CloseCode::no_such_room, blank_name_problem};
  const bool spared = joining.address.is_loopback() || configuration_.connections_per_address == 0;
  if (!spared && !demands_.take(now, joining.address.origin()))
    return CloseReason{CloseCode::too_many_guesses, "wait 10 s before you open another room"};

  config::RoomPlan plan = configuration_.usual_room;
  plan.own.put(*config::find_key("name"), {name});
  plan.own.put(*config::find_key("temporary"), {"true"});
  plan.settings.name = name;
  plan.temporary = true;
  if (plan.settings.password.empty() && !request.password.empty()) {
    if (printable(request.password) != request.password ||
        request.password.size() > replication::max_password_bytes)
      return CloseReason{CloseCode::wrong_password, "a new room cannot have such a password"};
    plan.own.put(*config::find_key("password"), {request.password});
    plan.settings.password = request.password;
  }
  return add_room(std::move(plan), LiveRoom::Origin::requested,
                  [log = environment_.log.in_room(name)](const std::exception_ptr& failure) {
                    if (failure) log(LogLevel::error, "cannot open: " + failure_text(failure));
                  });
}

}  // namespace sametick::server
