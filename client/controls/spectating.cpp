#include "client/controls/spectating.hpp"

#include <algorithm>
#include <utility>

namespace sametick::controls {
namespace {

using Request = shown::PlaybackRequest;

constexpr double roam_tiles_per_s = 30;
constexpr double min_speed = 1.0 / 16;
constexpr client::Duration seek_memory = std::chrono::milliseconds(400);

}  // namespace

void Spectating::perform(const Action& action, Tick tick, client::Time now) {
  const shown::Timeline& timeline = client_.timeline();
  if (action.type != Action::Type::seek_by) sought_at_.reset();
  switch (action.type) {
    case Action::Type::follow: follow_neighbour(action.number); break;
    case Action::Type::pause:
      client_.request({timeline.paused ? Request::Action::resume : Request::Action::pause});
      break;
    case Action::Type::step: client_.request({Request::Action::step, action.number}); break;
    case Action::Type::switch_scripts: client_.request({Request::Action::switch_scripts}); break;
    case Action::Type::inspect:
      client_.inspect({action.number > 0 ? shown::InspectRequest::Action::next
                                         : shown::InspectRequest::Action::previous});
      break;
    case Action::Type::speed:
      client_.request({.action = Request::Action::set_speed,
                       .speed = std::clamp(timeline.speed * (action.number > 0 ? 2 : 0.5),
                                           min_speed, shown::Timeline::max_speed)});
      break;
    case Action::Type::seek_by:
      seek((sought_at_ && now - *sought_at_ < seek_memory ? sought_ : tick) +
               std::int64_t{action.number} * client_.game().tick_rate,
           now);
      break;
    case Action::Type::seek_to: seek_share(action.number / 10.0, now); break;
    default: break;
  }
}

void Spectating::seek_share(double share, client::Time now) {
  const shown::Timeline& timeline = client_.timeline();
  const auto length = static_cast<double>(timeline.last - timeline.first);
  seek(timeline.first + static_cast<std::int64_t>(share * length), now);
}

void Spectating::seek(Tick tick, client::Time now) {
  sought_ = std::min(std::max(tick, client_.timeline().first), client_.timeline().last);
  sought_at_ = now;
  client_.request({Request::Action::seek, sought_.count});
}

void Spectating::follow_neighbour(int way) {
  const std::vector<shown::Player>& players = client_.players();
  if (players.empty()) return;
  const auto current = std::find_if(
      players.begin(), players.end(),
      [&](const shown::Player& player) { return player.number == client_.followed(); });
  const std::ptrdiff_t count = std::ssize(players);
  const std::ptrdiff_t next =
      current == players.end() ? 0 : (current - players.begin() + count + way) % count;
  client_.follow(players[static_cast<std::size_t>(next)].number);
  eye_.reset();
  trails_inspected_ = false;
}

void Spectating::keep_inspected_in_view(const shown::View& view) {
  constexpr Fixed near_middle = 4;
  const shown::Inspection& inspection = client_.inspection();
  if (std::exchange(inspected_, inspection.entity) != inspection.entity) trails_inspected_ = true;
  if (!trails_inspected_ || !inspection.position ||
      within(*inspection.position - view.eye, near_middle))
    return;
  eye_ = inspection.position;
  client_.roam(*eye_);
}

void Spectating::roam(Vec push, const shown::View& view, client::Duration elapsed) {
  if (push == Vec{}) return keep_inspected_in_view(view);
  trails_inspected_ = false;
  const double tiles = roam_tiles_per_s * std::chrono::duration<double>(elapsed).count();
  const Vec eye = eye_.value_or(view.eye) + push * Fixed::from_double(tiles);
  eye_ = {std::clamp<Fixed>(eye.x, 0, client_.map().width()),
          std::clamp<Fixed>(eye.y, 0, client_.map().height())};
  client_.roam(*eye_);
}

}  // namespace sametick::controls
