#include "protocol/replication/server/event_router.hpp"

#include <algorithm>

#include "protocol/messages/codec.hpp"
#include "protocol/replication/server/describe_game.hpp"

namespace sametick::replication {

bool EventRouter::reaches(const Addressing& addressing, EntityId seat) const {
  return !addressing || std::ranges::binary_search(seats_in(*addressing), seat);
}

void EventRouter::gather(const Report& report, const Presentation& presentation,
                         const ValueFormatter& formatter) {
  Events run;
  Addressing run_addressing;
  const std::size_t earlier_recipients = recipients_.size();
  recipients_.insert(recipients_.end(), report.recipients.begin(), report.recipients.end());
  for (std::size_t number = 0; number < report.events.size(); ++number) {
    const Event& event = report.events[number];
    Addressing addressing;
    if (!is_public(event.audience)) {
      const auto [first, count] = report.recipient_ranges[number];
      if (count == 0) continue;
      addressing = Report::Range{earlier_recipients + first, count};
    }
    shown::Event told{report.tick, event.name, event.fields, event.position};
    std::optional<std::uint16_t> spot;
    for (std::size_t index = 0; index < presentation.events.size(); ++index) {
      const EventLook& look = presentation.events[index];
      if (look.name != event.name) continue;
      told.text = formatter.fill(look.text, event.fields);
      if (told.text.empty() && told.fields.empty() && index <= UINT16_MAX)
        spot = static_cast<std::uint16_t>(index);
    }
    if (event.position) {
      const std::size_t bound = size_bound(told);
      by_row_.emplace_back(event.position->y, placed_.size());
      placed_.push_back({std::move(told), addressing, bound, spot});
      continue;
    }
    const bool same_seats = addressing == run_addressing ||
                            (addressing && run_addressing &&
                             std::ranges::equal(seats_in(*addressing), seats_in(*run_addressing)));
    if (!same_seats || run.events.size() == max_events_per_message) post(run_addressing, run);
    run_addressing = addressing;
    run.events.push_back(std::move(told));
  }
  post(run_addressing, run);
  std::sort(personal_.begin(), personal_.end());
  std::sort(by_row_.begin(), by_row_.end());
}

void EventRouter::post(const Addressing& addressing, Events& run) {
  if (run.events.empty()) return;
  if (addressing && addressing->count <= 2) {
    for (const EntityId seat : seats_in(*addressing)) personal_.emplace_back(seat, batches_.size());
  } else {
    general_.push_back(batches_.size());
  }
  batches_.push_back({addressing, encode(std::exchange(run, {}))});
}

void EventRouter::end_frame() {
  batches_.clear();
  recipients_.clear();
  personal_.clear();
  general_.clear();
  placed_.clear();
  by_row_.clear();
}

void EventRouter::send_unplaced(EntityId seat, net::Connection& connection) const {
  if (batches_.empty()) return;
  auto own = std::lower_bound(personal_.begin(), personal_.end(), std::pair(seat, std::size_t{0}));
  const auto send_own_before = [&](std::size_t index) {
    for (; own != personal_.end() && own->first == seat && own->second < index; ++own)
      connection.send_message(batches_[own->second].message);
  };
  for (const std::size_t index : general_) {
    send_own_before(index);
    if (reaches(batches_[index].addressing, seat)) connection.send_message(batches_[index].message);
  }
  send_own_before(batches_.size());
}

void EventRouter::find_placed(const World& world, const screen::Observer& observer,
                              std::vector<const Placed*>& found) const {
  found.clear();
  Fixed top = observer.eye.y - observer.sight;
  Fixed bottom = observer.eye.y + observer.sight;
  for (const screen::Eye& eye : observer.more_eyes) {
    top = std::min(top, eye.place.y - eye.sight);
    bottom = std::max(bottom, eye.place.y + eye.sight);
  }
  auto row = std::lower_bound(by_row_.begin(), by_row_.end(), std::pair(top, std::size_t{0}));
  for (; row != by_row_.end() && row->first <= bottom; ++row) {
    const Placed& placed = placed_[row->second];
    if (observer.sees(*placed.event.position, observer.sight, world.map()) &&
        reaches(placed.addressing, observer.seat))
      found.push_back(&placed);
  }
  std::sort(found.begin(), found.end());
}

}  // namespace sametick::replication
