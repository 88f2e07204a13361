#include "tests/bench/players.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text/message.hpp"
#include "protocol/messages/client_messages.hpp"
#include "protocol/transport/dialer.hpp"
#include "protocol/udp/event_loop.hpp"
#include "protocol/udp/socket.hpp"
#include "tests/bench/load_client.hpp"
#include "tests/support/callers/websocket_caller.hpp"

namespace sametick::bench {
namespace {

using namespace std::chrono_literals;

constexpr net::Duration input_period = net::Duration(1s) / netplay_tick_rate;
constexpr net::Duration join_interval = 3ms;
constexpr int most_join_waits = 100;
constexpr net::Duration join_wait = 100ms;

class RealPlayers final : public Players {
 public:
  RealPlayers(const std::string& address, std::size_t count, bool walk, OnSnapshot on_snapshot)
      : on_snapshot_(std::move(on_snapshot)), snapshots_(count) {
    const client::Destination destination = client::Destination::parse(address).resolve();
    for (std::size_t index = 0; index < count; ++index) {
      const client::Options options{.name = fmt::format("player {}", index), .keep_news = false};
      clients_.push_back(&driver_.connect(destination, options, [this, index](client::Client& one) {
        const std::uint64_t snapshots = one.statistics().snapshots;
        if (std::exchange(snapshots_[index], snapshots) != snapshots) on_snapshot_(index, one);
      }));
      players_.emplace_back(index);
      driver_.run_for(join_interval);
    }
    for (int wait = 0; wait < most_join_waits && !all_play(); ++wait) driver_.run_for(join_wait);
    if (!walk) return;
    timer_ = driver_.every(input_period, [this] {
      for (std::size_t index = 0; index < clients_.size(); ++index)
        clients_[index]->set_input(players_[index].next(0));
    });
  }

  void run_for(client::Duration duration) override {
    driver_.run_for(duration);
    if (!all_play()) fail("a client was dropped");
  }

  std::size_t count() const override { return clients_.size(); }

  Totals totals() const override {
    Totals sum;
    for (const client::Client* one : clients_) {
      const client::Statistics counts = one->statistics();
      sum.datagrams_up += static_cast<double>(counts.datagrams_sent);
      sum.bytes_up += static_cast<double>(counts.bytes_sent);
      sum.datagrams_down += static_cast<double>(counts.datagrams_received);
      sum.bytes_down += static_cast<double>(counts.bytes_received);
      sum.snapshots += static_cast<double>(counts.snapshots);
    }
    return sum;
  }

 private:
  bool all_play() const {
    return std::all_of(clients_.begin(), clients_.end(), [](const client::Client* one) {
      return one->status().state == client::State::playing && one->statistics().reconnections == 0;
    });
  }

  OnSnapshot on_snapshot_;
  client::Driver driver_;
  std::vector<client::Client*> clients_;
  std::vector<RestlessPlayer> players_;
  std::vector<std::uint64_t> snapshots_;
  client::Driver::Subscription timer_;
};

class LoadPlayers final : public Players {
 public:
  LoadPlayers(const std::string& address, std::size_t count, std::size_t rooms, bool on_websockets)
      : server_(net::resolve(net::Endpoint::parse(address)).front()),
        on_websockets_(on_websockets) {
    net::raise_descriptor_limit();
    input_timer_.set(next_input_at_);
    for (std::size_t index = 0; index < count; ++index) {
      join({.room = rooms == 0 ? "" : std::to_string(index % rooms),
            .name = fmt::format("player {}", index)});
      run_for(join_interval);
    }
    const auto plays = [](const Member& member) { return member.client.snapshots() > 0; };
    for (int wait = 0; !std::all_of(members_.begin(), members_.end(), plays); ++wait) {
      if (wait == most_join_waits) fail("a client got no snapshot");
      run_for(join_wait);
    }
  }

  void run_for(client::Duration duration) override {
    net::Timer end(loop_, [this] { loop_.stop(); });
    end.set(net::EventLoop::now() + duration);
    loop_.run();
  }

  std::size_t count() const override { return members_.size(); }

  Totals totals() const override {
    Totals sum = traffic_;
    for (const Member& member : members_)
      sum.snapshots += static_cast<double>(member.client.snapshots());
    return sum;
  }

 private:
  struct Member {
    net::Dialer dialer;
    LoadClient client;
    // It has one of these two.
    std::optional<net::UdpSocket> udp;
    std::optional<testing::WebSocketCaller> websocket;
    net::EventLoop::Subscription readable;
  };

  void join(const replication::JoinRequest& request) {
    net::DialSettings settings{.server = server_,
                               .keys = net::KeyPair::generate(randomness_),
                               .join_request = replication::encode_join_request(request)};
    Member& member = members_.emplace_back(
        Member{net::Dialer(net::EventLoop::now(), std::move(settings), randomness_.fork()),
               LoadClient(members_.size())});
    const int descriptor = on_websockets_
                               ? member.websocket.emplace(server_.port).tcp.descriptor()
                               : member.udp.emplace(net::UdpSocket::open_for(server_)).descriptor();
    member.readable = loop_.on_readable(descriptor, [this, &member] { receive(member); });
    flush(member, net::EventLoop::now());
  }

  void receive(Member& member) {
    const net::Time now = net::EventLoop::now();
    const auto take = [&](net::ByteView datagram) {
      ++traffic_.datagrams_down;
      traffic_.bytes_down += static_cast<double>(datagram.size());
      const net::Receipt receipt = member.dialer.handle_datagram(now, datagram, buffer_);
      if (net::Connection* connection = member.dialer.connection())
        member.client.take(*connection, receipt);
    };
    if (member.udp) {
      for (const net::Datagram& datagram : member.udp->receive(batch_)) take(datagram.view());
    } else {
      while (const auto frame = member.websocket->poll()) take(net::bytes_of(frame->payload));
    }
    if (member.dialer.connection() == nullptr) flush(member, now);
  }

  void send_inputs() {
    for (Member& member : members_) {
      const net::Time now = net::EventLoop::now();
      net::Connection* connection = member.dialer.connection();
      if (member.dialer.failure() || (connection != nullptr && connection->ending()))
        fail("a client was dropped");
      if (connection != nullptr && member.client.write_input(now, *connection, outgoing_))
        send(member);
      flush(member, now);
    }
    next_input_at_ = std::max(next_input_at_ + input_period, net::EventLoop::now() - input_period);
    input_timer_.set(next_input_at_);
  }

  void flush(Member& member, net::Time now) {
    while (member.dialer.poll_datagram(now, outgoing_)) send(member);
  }

  void send(const Member& member) {
    ++traffic_.datagrams_up;
    traffic_.bytes_up += static_cast<double>(outgoing_.size);
    if (member.udp) {
      member.udp->send(outgoing_);
    } else {
      member.websocket->send(net::text_of(outgoing_.view()));
    }
  }

  net::Address server_;
  bool on_websockets_;
  net::Randomness randomness_ = net::Randomness::system();
  net::EventLoop loop_;
  net::Time next_input_at_ = net::EventLoop::now();
  net::Timer input_timer_{loop_, [this] { send_inputs(); }};
  std::deque<Member> members_;
  std::array<net::Datagram, 4> batch_;
  net::Datagram outgoing_;
  net::PayloadBuffer buffer_;
  Totals traffic_;
};

}  // namespace

std::unique_ptr<Players> real_players(const std::string& address, std::size_t count, bool walk,
                                      OnSnapshot on_snapshot) {
  return std::make_unique<RealPlayers>(address, count, walk, std::move(on_snapshot));
}

std::unique_ptr<Players> load_players(const std::string& address, std::size_t count,
                                      std::size_t rooms) {
  return std::make_unique<LoadPlayers>(address, count, rooms, false);
}

std::unique_ptr<Players> websocket_players(const std::string& address, std::size_t count) {
  return std::make_unique<LoadPlayers>(address, count, 0, true);
}

}  // namespace sametick::bench
