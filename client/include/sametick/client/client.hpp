#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sametick/protocol/view.hpp>
#include <sametick/sim/error.hpp>
#include <sametick/sim/input.hpp>

namespace sametick::client {

/// The steady clock's time, or a virtual one. The times given to one client must not go backwards.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

/// Makes the link worse on purpose, so that a game maker can feel it.
struct BadLink {
  /// Added to the round trip, half each way. At most 10 s, as is `jitter`.
  Duration lag{};
  /// Each datagram's delay varies over a range this wide.
  Duration jitter{};
  /// The share of datagrams that is lost each way, from 0 to 1.
  double loss = 0;
};

struct Options {
  /// Empty lets the server choose.
  std::string room;
  /// 1 to 32 characters.
  std::string name = "player";
  /// Sent only after the server has shown `server_key`, if that is given.
  std::string password;
  bool spectate = false;
  /// Joins nothing: fetches Client::rooms, and ends.
  bool list_rooms = false;

  /// The player's secret key, in hexadecimal. With the name, it owns a seat. Empty makes a new one.
  std::string key;
  /// The server's public key, in hexadecimal. Empty trusts the first that it shows.
  std::string server_key;
  /// Where that key is kept, for the message about a changed one. Driver fills this in.
  std::string server_key_source;

  Duration connect_timeout = std::chrono::seconds(8);
  /// How long to keep trying after a connection is lost or its server stops. Zero never tries.
  Duration reconnect_timeout = std::chrono::seconds(60);
  /// Turn this off if nothing will call the `take_` functions.
  bool keep_news = true;
  BadLink bad_link;
  /// For tests: makes keys and the bad link repeat. Such keys protect nothing.
  std::optional<std::uint64_t> seed;
};

/// A numeric address, such as `192.0.2.1` or `2001:db8::1`, and a port.
struct ServerAddress {
  std::string ip;
  std::uint16_t port = 4747;
};

enum class State : std::uint8_t {
  connecting,
  /// Connected, and waiting for the game, its map or the first snapshot. It comes again with each
  /// new epoch, often for less than a frame.
  loading,
  playing,
  /// The connection was lost. All that was known stays readable.
  reconnecting,
  /// Final: the server was reached, and there will be no play.
  refused,
  /// Final: any other end.
  ended,
};

/// Why a client is reconnecting, was refused or has ended.
enum class Cause : std::uint8_t {
  none,
  left,
  /// The list of rooms has arrived.
  done,
  unreachable,
  timed_out,
  key_changed,
  wrong_version,
  wrong_password,
  full,
  banned,
  draining,
  no_such_room,
  name_taken,
  bad_name,
  spectators_off,
  /// Too many connections or wrong passwords from this address.
  rate_limited,
  /// The same key and name connected again, and took the seat.
  replaced,
  kicked,
  server_stopped,
  room_closed,
  protocol_error,
};

/// The enumerator's name.
std::string_view name_of(State state);
std::string_view name_of(Cause cause);

struct Status {
  State state = State::connecting;
  Cause cause = Cause::none;
  /// One line for the player that gives the cause, and what to do. Empty while there is none.
  std::string message;
  /// While loading, how much of the map has come, from 0 to 1.
  double progress = 0;

  bool over() const { return state == State::refused || state == State::ended; }
};

/// Counts run on over reconnections.
struct Statistics {
  Duration round_trip{};
  Duration jitter{};
  /// The share of about the last hundred sent packets that were lost.
  double loss = 0;
  /// UDP payload, in all and over about the last second.
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  double sent_bytes_per_s = 0;
  double received_bytes_per_s = 0;
  std::uint64_t datagrams_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t snapshots = 0;
  /// Between the last two snapshots. With nothing to tell, a server sends about five a second.
  Duration snapshot_gap{};
  Duration longest_snapshot_gap{};
  /// How often the server disagreed with the prediction of the player's position.
  std::uint64_t corrections = 0;
  /// Changes of input that were sent, and those that came too late for their tick.
  std::uint64_t inputs = 0;
  std::uint64_t late_inputs = 0;
  std::uint64_t reconnections = 0;
  /// Datagrams that were forged, damaged or repeated.
  std::uint64_t dropped_datagrams = 0;
};

/// A player's or spectator's side of a match: connecting, staying connected, input, prediction and
/// the view. It has no socket and reads no clock; Driver gives it both.
///
/// One thread uses it at a time. What its functions refer to, pointers inside a View included, is
/// valid until the next handle_datagram or poll_datagram: with a Driver, until the callback
/// returns.
class Client {
 public:
  /// Past this many of a sort that have not been taken, the oldest are dropped.
  static constexpr std::size_t max_news = 1U << 17;

  /// Tries the addresses in turn. Throws Error for an option or an address that is not valid.
  Client(Time now, const Options& options, const std::vector<ServerAddress>& addresses);
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  // ---- The connection

  const Status& status() const;
  Statistics statistics() const;
  /// In hexadecimal. Empty until the server has proved that it holds the key.
  const std::string& server_key() const;
  /// The room that took this client. Empty until then.
  const std::string& room() const;
  /// The answer to Options::list_rooms.
  const std::vector<shown::Room>& rooms() const;
  /// Gives up the seat at once. A client that just vanishes keeps it for a grace time.
  void leave();

  // ---- What the server shows. Until it has arrived, each is empty.

  /// Counts the times that play began anew: at first, on a new map, and after a reconnection, a
  /// reload or a seek. When it changes, game() and map() may have, and nothing older counts.
  std::uint64_t epoch() const;
  const shown::Game& game() const;
  const TileMap& map() const;
  const shown::Timeline& timeline() const;
  /// The answer to `inspect`, which follows the recording as it plays.
  const shown::Inspection& inspection() const;

  /// The world as of the newest snapshot, with nothing predicted: for programs. There is a new one
  /// whenever Statistics::snapshots has grown.
  const shown::View& snapshot();
  /// The world as it should be drawn now. The player's own entity is predicted, and the others move
  /// smoothly, a little in the past.
  const shown::View& frame(Time now);

  /// Unset for a spectator.
  std::optional<PlayerNumber> player_number() const;
  /// In the order of their numbers.
  const std::vector<shown::Player>& players() const;
  /// Null if nobody has that number.
  const shown::Player* player(PlayerNumber number) const;
  /// Those that are set and that this client may see. A scripted match has `round`, `map`,
  /// `next_map` and, between rounds, `winner`.
  std::vector<Field> match_states() const;
  std::vector<Field> player_states() const;
  /// In the game's order.
  const std::vector<shown::HudItem>& hud() const;
  const std::vector<shown::Menu>& menus() const;

  // Each gives what has come since it was last called, oldest first.
  std::vector<shown::Event> take_events();
  std::vector<shown::ChatLine> take_chat();
  /// They are in map() already. A new epoch drops those that were not taken.
  std::vector<shown::TileChange> take_tile_changes();

  // ---- What the player does

  /// Holds until the next call, except for `taps`, which count once. A press or a step that is over
  /// before the next tick still counts. Returns the call's number, from 1.
  std::uint64_t set_input(const Input& input);
  /// The number of the last set_input whose effect is in snapshot().
  std::uint64_t input_applied() const;

  // These four return false, and do nothing, while there is no connection.

  /// Throws Error for a line that is empty or over 256 characters.
  bool chat(std::string_view text, bool team_only = false);
  /// Throws Error for a choice that the game lacks, or arguments that do not fit it.
  bool choose(const Name& choice, const List& arguments = {});
  // Only a server that plays a recording heeds these two.
  bool request(const shown::PlaybackRequest& playback);
  bool inspect(const shown::InspectRequest& what);

  // A spectator starts by following some player. Both calls do nothing for a player.
  void follow(PlayerNumber player);
  /// Looks at a place. It may be called at every frame.
  void roam(Vec eye);
  /// In a live game with line of sight a spectator can only follow, and `roam` does nothing.
  bool may_roam() const;
  /// Unset while roaming.
  std::optional<PlayerNumber> followed() const;

  // ---- For whoever owns the socket

  struct Outgoing {
    /// Which of the constructor's addresses it goes to.
    std::size_t address = 0;
    /// Valid until the next poll_datagram.
    std::span<const std::uint8_t> bytes;
  };

  void handle_datagram(Time now, std::span<const std::uint8_t> bytes);
  /// Does all that is due. Call it until it gives nothing, after datagrams and at the deadline.
  std::optional<Outgoing> poll_datagram(Time now);
  /// While connected, at most a tick or 50 ms away, so the player's calls need no poll of their
  /// own.
  Time deadline() const;
  /// Over, and with nothing left to send.
  bool finished() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sametick::client
