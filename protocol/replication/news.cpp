#include "protocol/replication/news.hpp"

#include <algorithm>

#include "protocol/replication/codec.hpp"
#include "protocol/replication/describe_game.hpp"

namespace sametick::replication {
namespace {

News::Addressing addressing_of(const Event& event, const Wording& wording) {
  const World& world = wording.scene.world();
  if (is_public(event.audience)) return {};
  if (event.audience.who != Audience::Who::owner) return {event.audience, event.subject};
  const Scene::Record* last = wording.scene.find(event.subject);
  const EntityId owner = world.exists(event.subject) ? world.owner(event.subject)
                         : last != nullptr           ? last->owner
                                                     : EntityId{};
  News::Addressing addressing{.audience = event.audience};
  addressing.owners = {wording.player_of(event.subject), wording.player_of(owner)};
  if (addressing.owners[1] == addressing.owners[0]) addressing.owners[1].reset();
  return addressing;
}

bool reaches(const News::Addressing& addressing, const World& world, EntityId seat) {
  if (addressing.audience.who != Audience::Who::owner)
    return world.in_audience(seat, addressing.audience, addressing.subject);
  return seat && (addressing.owners[0] == world.player(seat).number ||
                  addressing.owners[1] == world.player(seat).number);
}

}  // namespace

void News::gather(const Report& report, const Presentation& presentation, const Wording& wording) {
  Events run;
  Addressing run_addressing;
  for (const Event& event : report.events) {
    if (event.audience.who == Audience::Who::nobody) continue;
    shown::Event told{report.tick, event.name, event.fields, event.position};
    std::optional<std::uint16_t> spot;
    for (std::size_t index = 0; index < presentation.events.size(); ++index) {
      const EventLook& look = presentation.events[index];
      if (look.name != event.name) continue;
      told.text = wording.fill(look.text, event.fields);
      if (told.text.empty() && told.fields.empty() && index <= UINT16_MAX)
        spot = static_cast<std::uint16_t>(index);
    }
    const Addressing addressing = addressing_of(event, wording);
    if (event.position) {
      const std::size_t bound = size_bound(told);
      by_row_.emplace_back(event.position->y, placed_.size());
      placed_.push_back({std::move(told), addressing, bound, spot});
      continue;
    }
    if (addressing != run_addressing || run.events.size() == max_events_per_message)
      post(run_addressing, run);
    run_addressing = addressing;
    run.events.push_back(std::move(told));
  }
  post(run_addressing, run);
  std::sort(personal_.begin(), personal_.end());
  std::sort(by_row_.begin(), by_row_.end());
}

void News::post(const Addressing& addressing, Events& run) {
  if (run.events.empty()) return;
  if (addressing.audience.who != Audience::Who::owner) general_.push_back(letters_.size());
  for (const std::optional<PlayerNumber> owner : addressing.owners) {
    if (owner) personal_.emplace_back(*owner, letters_.size());
  }
  letters_.push_back({addressing, encode(std::exchange(run, {}))});
}

void News::end_frame() {
  letters_.clear();
  personal_.clear();
  general_.clear();
  placed_.clear();
  by_row_.clear();
}

void News::send_certain(const World& world, EntityId seat, net::Connection& connection) const {
  if (letters_.empty()) return;
  const auto number = seat ? std::optional(world.player(seat).number) : std::nullopt;
  auto own = number ? std::lower_bound(personal_.begin(), personal_.end(),
                                       std::pair(*number, std::size_t{0}))
                    : personal_.end();
  const auto send_own_before = [&](std::size_t index) {
    for (; own != personal_.end() && own->first == number && own->second < index; ++own)
      connection.send_message(letters_[own->second].message);
  };
  for (const std::size_t index : general_) {
    send_own_before(index);
    if (reaches(letters_[index].addressing, world, seat))
      connection.send_message(letters_[index].message);
  }
  send_own_before(letters_.size());
}

void News::find_placed(const World& world, const Outlook& outlook,
                       std::vector<const Placed*>& found) const {
  found.clear();
  auto row = std::lower_bound(by_row_.begin(), by_row_.end(),
                              std::pair(outlook.eye.y - outlook.sight, std::size_t{0}));
  for (; row != by_row_.end() && row->first <= outlook.eye.y + outlook.sight; ++row) {
    const Placed& placed = placed_[row->second];
    if (outlook.sees(*placed.event.position, outlook.sight, world.map()) &&
        reaches(placed.addressing, world, outlook.seat))
      found.push_back(&placed);
  }
  std::sort(found.begin(), found.end());
}

}  // namespace sametick::replication
