#include "server/commands/serve.hpp"

#include <fmt/format.h>

#include <csignal>

#include "base/cli/exit_status.hpp"
#include "base/log/console_log.hpp"
#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "protocol/key_file/key_file.hpp"
#include "server/admin/access.hpp"
#include "server/admin/api.hpp"
#include "server/agones/agones.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/server_process.hpp"
#include "server/config/printing.hpp"
#include "server/http/server.hpp"
#include "server/scheduler/socket_service.hpp"
#include "server/scheduler/worker_pool.hpp"
#include "server/storage/folder_storage.hpp"

namespace sametick {
namespace {

using net::EventLoop;

constexpr net::Duration http_stop_limit = std::chrono::seconds(3);

/// A server whose disk cannot take a new key still starts.
net::KeyPair server_key(const std::filesystem::path& file, const Log& log) try {
  return net::load_or_create_key(file);
} catch (const Error& error) {
  if (std::error_code unknown; exists(file, unknown) || unknown) throw;
  log(LogLevel::error, join_text(error.what(), "; this key lasts only until the server stops"));
  net::Randomness randomness = net::Randomness::system();
  return net::KeyPair::generate(randomness);
}

players::StoreSettings store_settings(const players::StoreAddress& address) {
  return {.connect = [address] { return players::open_database(address); },
          .is_shared = address.is_shared};
}

/// Everything that a running server is made of, in the order in which it is needed.
class Service {
 public:
  Service(const ServeOptions& options, const config::Configuration& configuration,
          ConsoleLog& console)
      : options_(options),
        configuration_(configuration),
        console_(console),
        log_(console.log()),
        stop_requests_(loop_, options.exit_with_stdin,
                       [this](const std::string& why) { stop(why); }),
        adopt_requests_(loop_.on_signals({SIGUSR1}, [this](int /*signal*/) { adopt_changes(); })),
        port_(configuration.listen, configuration.web, configuration.connections_per_address, log_,
              wake_from_any_thread()),
        data_(configuration.data),
        keys_(configuration.key ? *configuration.key
                                : server_key(data_.path() / "server.key", log_)),
        bans_(data_.path() / "bans.txt"),
        disk_(data_,
              {.total_bytes = configuration.recordings_total_bytes,
               .file_bytes = configuration.recording_bytes,
               .most_rooms = configuration.max_rooms},
              log_),
        storage_(configuration, disk_, log_),
        store_(store_settings(configuration.store),
               find_unsaved_matches(data_, configuration.functions, log_), log_),
        environment_{configuration,      storage_,    EventLoop::now, log_,
                     thread_cpu_time_ms, start_match, &store_},
        scheduler_(server::scheduler_settings(configuration), keys_, net::Randomness::system(),
                   std::make_unique<server::WorkerPool>(configuration.threads, configuration.cores,
                                                        port_.sockets(), wake_from_any_thread()),
                   log_),
        opener_(scheduler_, environment_),
        sockets_(loop_, port_.sockets(), scheduler_),
        proxy_(scheduler_, opener_, [this](std::function<void()> work) {
          loop_.post([this, work = std::move(work)] {
            work();
            sockets_.wake();
          });
        }) {}

  int run();

 private:
  std::function<void()> wake_from_any_thread() {
    return [this] { loop_.post([this] { sockets_.wake(); }); };
  }
  void check_receive_buffer() const;
  void open_http();
  void on_started(const std::exception_ptr& failure);
  void stop(const std::string& why);
  void adopt_changes();

  const ServeOptions& options_;
  const config::Configuration& configuration_;
  ConsoleLog& console_;
  Log log_;
  EventLoop loop_;
  server::StopRequests stop_requests_;
  EventLoop::Subscription adopt_requests_;
  server::GamePort port_;
  DataFolder data_;
  net::KeyPair keys_;
  server::BanList bans_;
  DiskWriter disk_;
  server::FolderStorage storage_;
  players::PlayerStore store_;
  server::RoomEnvironment environment_;
  server::RoomScheduler scheduler_;
  server::RoomOpener opener_;
  server::SocketService sockets_;
  server::SchedulerProxy proxy_;
  std::optional<http::Server> http_;
  std::optional<server::AgonesReporter> agones_;
  std::exception_ptr start_failure_;
};

int Service::run() {
  const std::optional<net::Endpoint> sidecar =
      configuration_.agones ? server::AgonesReporter::sidecar() : std::nullopt;
  check_receive_buffer();
  open_http();
  // The admin API comes first, since a host may have given it the TCP port of the game's number.
  port_.open_web();
  if (sidecar) agones_.emplace(*sidecar, configuration_, proxy_, log_);
  scheduler_.set_bans(bans_.targets());
  opener_.start([this](const std::exception_ptr& failure) { on_started(failure); });
  loop_.run();

  proxy_.disconnect();
  disk_.wait_until_written();
  store_.stop();
  storage_.save_unsaved_rooms();
  agones_.reset();
  server::note_http_address(data_.path(), {});
  if (start_failure_) std::rethrow_exception(start_failure_);
  log_(LogLevel::info,
       fmt::format("stopped after {} ticks", scheduler_.overview(EventLoop::now()).counters.ticks));
  const int status = scheduler_.failed() ? exit_status::failure : exit_status::success;
  // All is on the disk, and a caller who dawdles must not get the server killed.
  if (http_ && !http_->stop(http_stop_limit)) {
    console_.flush();
    std::_Exit(status);
  }
  return status;
}

void Service::check_receive_buffer() const {
  constexpr std::size_t wanted = net::UdpSocket::server_buffer_bytes;
  if (port_.udp().receive_buffer_bytes() >= wanted) return;
  // No crowd comes to a server that only this machine can reach.
  log_(
      port_.udp().local_address().is_loopback() ? LogLevel::info : LogLevel::warning,
      fmt::format("the UDP receive buffer has {} bytes and not {}, so a crowd's input may be lost; "
                  "on the host, run: sysctl -w net.core.rmem_max={}",
                  port_.udp().receive_buffer_bytes(), wanted, wanted));
}

void Service::open_http() {
  server::note_http_address(data_.path(), {});
  if (!configuration_.http) return;
  const std::string token = configuration_.admin_token.empty()
                                ? server::load_or_create_token(data_.path(), log_)
                                : configuration_.admin_token;
  try {
    http_.emplace(*configuration_.http);
  } catch (const std::runtime_error& error) {
    if (configuration_.keys.find("http") != nullptr) throw;
    // A second server on one machine. `admin` finds it through its data folder.
    log_(LogLevel::warning, fmt::format("{}; taking a free port", error.what()));
    http_.emplace(net::Endpoint{configuration_.http->host, 0});
  }
  try {
    server::note_http_address(data_.path(), http_->address());
  } catch (const Error& error) {
    log_(LogLevel::warning,
         join_text(error.what(), "; `admin` and `health` need --http ", http_->address().text()));
  }
  const auto output_metrics = [this] {
    return server::OutputMetrics{disk_.lag(), port_.udp().failed_sends(), console_.dropped_lines(),
                                 store_.metrics(), port_.websocket_metrics()};
  };
  const server::Api api({configuration_, proxy_, disk_, store_, bans_, log_, output_metrics},
                        token);
  http_->start({.guard = [api](const http::Request& request) { return api.guard(request); },
                .answer = [api](const http::Request& request) { return api.answer(request); },
                .trusts = [api](const http::Request& request) { return api.has_token(request); },
                .body_limit = server::Api::body_limit});
}

void Service::on_started(const std::exception_ptr& failure) {
  start_failure_ = failure;
  if (failure) return;
  const std::string http = http_ ? http_->address().text() : "";
  log_(LogLevel::info, fmt::format("listening on {} (UDP) with key {}",
                                   port_.udp().local_address().text(), keys_.public_key.text()));
  if (http_) log_(LogLevel::info, "health, metrics and the admin API are at http://" + http);
  port_.log_link("play");
  if (!options_.json) return;
  // Whoever waits for the line may read the log next.
  console_.flush();
  server::print_ready_line(port_, keys_.public_key, http);
}

void Service::stop(const std::string& why) {
  // A second request does not wait for rounds to end.
  const net::Duration limit = scheduler_.is_ending() ? net::Duration{} : configuration_.drain_limit;
  log_(LogLevel::info, limit == net::Duration{}
                           ? "stopping on " + why
                           : fmt::format("stopping on {}, once rounds are over or in {:.0f} s", why,
                                         net::seconds_in(limit)));
  scheduler_.stop_within(EventLoop::now(), limit);
  sockets_.wake();
}

void Service::adopt_changes() {
  log_(LogLevel::info, "adopting any change to the games on SIGUSR1");
  scheduler_.tell_rooms(server::on_live_room([this](server::LiveRoom& room) {
    try {
      room.adopt_change();
    } catch (const std::runtime_error& error) {
      log_.in_room(room.status().listing.name)(LogLevel::error, printable(error.what()));
    }
  }));
  sockets_.wake();
}

}  // namespace

int run_serve(const ServeOptions& options) {
  std::vector<std::string> warnings;
  config::Configuration configuration(
      config::gather(options.flags, [&](const std::string& line) { warnings.push_back(line); }));
  configuration.functions = options.functions;
  ConsoleLog console(configuration.log_level, configuration.json_logs);
  for (const std::string& warning : warnings) console.log()(LogLevel::warning, warning);
  CrashNote::catch_fatal_signals();
  return Service(options, configuration, console).run();
}

int run_config(const config::Flags& flags) {
  const auto warn = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
  fmt::print("{}", describe(config::Configuration(config::gather(flags, warn))));
  return exit_status::success;
}

}  // namespace sametick
