#include "server/admin/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <limits>

namespace sametick::server {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

class Page {
 public:
  /// Samples go to the family that was begun last. A name that ends in `_total` is a counter's.
  Page& family(const std::string& name, const char* help) {
    families_.push_back(
        {name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge});
    return *this;
  }

  template <typename Number>
  Page& sample(Number value, Labels labels = {}) {
    prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    return *this;
  }

  void histogram(const TimeHistogram& times) {
    families_.back().type = MetricType::Histogram;
    prometheus::ClientMetric::Histogram& histogram =
        families_.back().metric.emplace_back().histogram;
    histogram.sample_sum = times.sum_s;
    for (std::size_t i = 0; i < times.counts.size(); ++i) {
      histogram.sample_count += times.counts[i];
      histogram.bucket.push_back(
          {histogram.sample_count, i < TimeHistogram::bounds_s.size()
                                       ? TimeHistogram::bounds_s[i]
                                       : std::numeric_limits<double>::infinity()});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

void add_totals(Page& page, const Counters& counters) {
  page.family("sametick_tick_seconds", "How long a tick took, snapshots included")
      .histogram(counters.tick_time);
  page.family("sametick_tick_delay_seconds", "How long after it was due a tick began")
      .histogram(counters.lateness);
  page.family("sametick_ticks_total", "Ticks run").sample(counters.ticks);
  page.family("sametick_tick_overruns_total", "Ticks that took longer than the time between two")
      .sample(counters.overruns);
  page.family("sametick_ticks_lost_total", "Ticks' worth of time that overloaded rooms gave up")
      .sample(counters.ticks_lost);
  page.family("sametick_script_errors_total", "Calls of a script that were abandoned")
      .sample(counters.script_errors);
  page.family("sametick_room_failures_total", "Rooms that have failed").sample(counters.failures);
  page.family("sametick_sent_bytes_total", "Bytes of datagrams sent").sample(counters.bytes_sent);
  page.family("sametick_received_bytes_total", "Bytes of datagrams received")
      .sample(counters.bytes_received);
  page.family("sametick_sent_datagrams_total", "Datagrams sent").sample(counters.datagrams_sent);
  page.family("sametick_received_datagrams_total", "Datagrams received")
      .sample(counters.datagrams_received);
  page.family("sametick_lost_datagrams_total", "Datagrams sent that a client did not acknowledge")
      .sample(counters.datagrams_lost);
  page.family("sametick_dropped_datagrams_total", "Datagrams received and not used");
  for (std::size_t number = 0; number < net::drop_reason_count; ++number) {
    const auto reason = static_cast<net::Drop>(number);
    page.sample(counters.drops[reason], {{"reason", std::string(name_of(reason))}});
  }
}

void add_rooms(Page& page, const std::vector<RoomStatus>& rooms) {
  using State = RoomStatus::State;
  page.family("sametick_rooms", "Rooms by their state");
  for (const State state : {State::loading, State::running, State::paused, State::resting,
                            State::waiting, State::halted, State::failed, State::closing}) {
    page.sample(std::count_if(rooms.begin(), rooms.end(),
                              [&](const RoomStatus& room) { return room.state == state; }),
                {{"state", std::string(name_of(state))}});
  }
  const auto each_room = [&](const char* name, const char* help, auto read) {
    page.family(name, help);
    for (const RoomStatus& room : rooms) page.sample(read(room), {{"room", room.listing.name}});
  };
  each_room("sametick_players", "People with a seat",
            [](const RoomStatus& room) { return room.listing.players; });
  each_room("sametick_bots", "Bots with a seat",
            [](const RoomStatus& room) { return room.listing.bots; });
  each_room("sametick_spectators", "People who watch",
            [](const RoomStatus& room) { return room.listing.spectators; });
  each_room("sametick_awake_entities", "Entities that are awake",
            [](const RoomStatus& room) { return room.awake; });
  each_room("sametick_sleeping_entities", "Entities that sleep",
            [](const RoomStatus& room) { return room.sleeping; });
  each_room("sametick_room_overloaded", "1 while a room runs slower than it should",
            [](const RoomStatus& room) { return room.overloaded; });
  each_room("sametick_room_halted", "1 while a room waits for its scripts to be mended",
            [](const RoomStatus& room) { return room.state == State::halted; });
  each_room("sametick_recording_stopped", "1 while the disk takes no recording",
            [](const RoomStatus& room) { return room.recording_stopped; });
}

void add_store(Page& page, const players::StoreMetrics& store) {
  page.family("sametick_store_failing", "1 while the store of saved players fails")
      .sample(!store.reachable);
  page.family("sametick_store_failures_total", "Failed attempts to use that store")
      .sample(store.failures);
  page.family("sametick_store_waiting_changes",
              "Changes to saved states that are not yet committed")
      .sample(store.waiting_changes);
  page.family("sametick_store_saved_ticks_total", "Ticks whose saves were committed")
      .sample(store.saved_ticks);
  page.family("sametick_store_void_ticks_total", "Ticks whose saves were refused for a stale lease")
      .sample(store.refused_ticks);
}

void add_websockets(Page& page, const websocket::Metrics& websockets) {
  page.family("sametick_websockets", "WebSockets that are open").sample(websockets.open);
  page.family("sametick_websocket_discarded_datagrams_total",
              "Datagrams discarded because a WebSocket's queue was full")
      .sample(websockets.discarded_datagrams);
  page.family("sametick_websocket_rejections_total", "WebSockets that were refused or cut off");
  for (std::size_t number = 0; number < websocket::rejection_names.size(); ++number) {
    page.sample(websockets.rejections[number],
                {{"reason", std::string(websocket::rejection_names[number])}});
  }
}

void add_process(Page& page) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  page.family("process_cpu_seconds_total", "Processor time used")
      .sample(seconds(usage.ru_utime) + seconds(usage.ru_stime));
  long pages = 0;
  if (std::ifstream("/proc/self/statm") >> pages >> pages)
    page.family("process_resident_memory_bytes", "Resident memory")
        .sample(pages * sysconf(_SC_PAGESIZE));
  std::error_code error;
  if (const std::filesystem::directory_iterator descriptors("/proc/self/fd", error); !error)
    page.family("process_open_fds", "Open file descriptors").sample(std::distance(descriptors, {}));
}

}  // namespace

std::string metrics_text(const Overview& overview, const OutputMetrics& output) {
  Page page;
  page.family("sametick_healthy", "1 while ticks advance").sample(overview.trouble.empty());
  page.family("sametick_ready", "1 while new players are taken")
      .sample(overview.phase == Overview::Phase::serving);
  page.family("sametick_recorder_lag_seconds", "How long the oldest unwritten record has waited")
      .sample(net::seconds_in(output.recorder_lag));
  page.family("sametick_failed_sends_total", "Datagrams that the system refused to send")
      .sample(output.failed_sends);
  page.family("sametick_dropped_log_lines_total", "Lines that the log could not take")
      .sample(output.dropped_log_lines);
  page.family("sametick_connections", "Connections in all rooms, also those that are closing")
      .sample(overview.connections);
  add_totals(page, overview.counters);
  add_rooms(page, overview.rooms);
  add_store(page, output.store);
  add_websockets(page, output.websockets);
  add_process(page);
  return page.text();
}

}  // namespace sametick::server
