#include "server/room/lag.hpp"

#include <algorithm>

#include "sim/core/values/button_edges.hpp"

namespace sametick::server {
namespace {

// On top of the round trip, a client draws 1.25 ticks behind its newest snapshot, and sends its
// input 12 ms early, each with an allowance for jitter. The picture is about half a tick old when
// the input is sampled.
constexpr double usual_margin_ticks = 1.75;
constexpr double usual_margin_s = 0.012;
constexpr double usual_jitters = 3;
/// Beyond that, there is room for a slow display and for input that had to be sent twice more.
constexpr double slack_ticks = 2;
constexpr double slack_s = 0.03;

}  // namespace

Fixed plausible_lag(std::optional<Fixed> reported, const net::ConnectionStatistics& link,
                    double ticks_per_s) {
  const double round_trip = net::seconds_in(link.round_trip) * ticks_per_s;
  const double jitter = net::seconds_in(link.jitter) * ticks_per_s;
  const double estimate =
      round_trip + usual_margin_ticks + usual_margin_s * ticks_per_s + usual_jitters * jitter;
  const double least = std::max(round_trip - 1 - 2 * jitter, 0.0);
  const double most = estimate + slack_ticks + slack_s * ticks_per_s + jitter;
  const double lag = reported ? std::clamp(reported->to_double(), least, most) : estimate;
  return Fixed::from_double(std::min<double>(lag, TickRate::max));
}

std::optional<SetLag> lag_command(const World& world, PlayerNumber player, Fixed lag,
                                  const Input& input, const Input& held) {
  const EntityId seat = world.seat(player);
  if (!seat) return std::nullopt;
  lag = SetLag::rounded(std::min(lag, world.rules().lag_compensation->max_lag));
  const Fixed tolerance = presses(held.buttons, input) != 0 ? 0.25_fx
                          : input.buttons != 0              ? 0.5_fx
                                                            : 1.5_fx;
  if (abs(lag - world.player(seat).lag) <= tolerance) return std::nullopt;
  return SetLag{player, lag};
}

}  // namespace sametick::server
