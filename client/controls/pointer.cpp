#include "client/controls/pointer.hpp"

#include <algorithm>

namespace sametick::controls {

bool Pointer::start(const Name& choice, List arguments) {
  const std::vector<Pointing>& pointings = client_.game().pointings;
  const auto found = std::ranges::find(pointings, choice, &Pointing::choice);
  if (found == pointings.end()) return false;
  pointing_ = *found;
  arguments_ = std::move(arguments);
  cursor_ = display::Cursor{.label = found->label,
                            .place = Cell::at(client_.map().clamp(eye_)).middle(),
                            .picks_entity = found->target == Pointing::Target::entity};
  return true;
}

void Pointer::observe(const shown::View& view) {
  eye_ = view.eye;
  targets_.clear();
  if (client_.game().pointings.empty()) return;
  for (const shown::Entity& entity : view.entities)
    targets_.push_back({entity.id, entity.position, entity.kind->half_size});
}

bool Pointer::handle(const InputEvent& event, const std::optional<Action>& action,
                     client::Time now) {
  if (!cursor_) return false;
  display::Cursor& cursor = *cursor_;
  const bool is_press = event.type == InputEvent::Type::press;
  if (event.point) {
    const bool is_on_map = screen_.is_on_map(*event.point);
    if (is_on_map) cursor.place = client_.map().clamp(screen_.place_under(*event.point));
    cursor.leads_camera = false;
    if (event.type == InputEvent::Type::release ? cursor.corner.has_value()
                                                : is_press && is_on_map) {
      confirm(now);
    } else if (is_press) {
      cursor_.reset();
    }
    return true;
  }
  if (!event.is_down()) return false;
  if (event.key == "esc") {
    cursor_.reset();
  } else if (event.key == "enter" || event.key == "space") {
    if (is_press) confirm(now);
  } else if (event.key == "tab") {
    go_to_next_entity();
  } else if (action && action->type <= Action::Type::aim) {
    // The keys that aim take long steps.
    const int cells = action->type == Action::Type::aim ? 5 : 1;
    const Vec step{action->direction.x * cells, action->direction.y * cells};
    cursor.place = Cell::at(client_.map().clamp(cursor.place + step)).middle();
    cursor.leads_camera = true;
  }
  return true;
}

void Pointer::go_to_next_entity() {
  if (!cursor_ || targets_.empty()) return;
  const Target* current = entity_at(cursor_->place);
  const auto index =
      current != nullptr ? static_cast<std::size_t>(current - targets_.data()) + 1 : 0;
  for (std::size_t tried = 0; tried < targets_.size(); ++tried) {
    const Target& next = targets_[(index + tried) % targets_.size()];
    if (entity_at(next.position) != &next) continue;
    cursor_->place = next.position;
    cursor_->leads_camera = true;
    return;
  }
}

/// The nearest of those that are drawn there or right beside it.
const Pointer::Target* Pointer::entity_at(Vec place) const {
  const Target* nearest = nullptr;
  const auto distance = [&](const Target& target) {
    return wide_dot(target.position - place, target.position - place);
  };
  for (const Target& target : targets_) {
    const Vec offset = target.position - place;
    if (abs(offset.x) <= target.half_size.x + 0.6_fx &&
        abs(offset.y) <= target.half_size.y + 0.6_fx &&
        (nearest == nullptr || distance(target) < distance(*nearest)))
      nearest = &target;
  }
  return nearest;
}

void Pointer::confirm(client::Time now) {
  if (!cursor_) return;
  const Vec cell = Cell::at(cursor_->place).middle();
  List arguments = arguments_;
  const auto choice =
      std::ranges::find(client_.game().choices, pointing_.choice, &shown::Choice::name);
  // The game may have been replaced since the cursor appeared.
  if (choice == client_.game().choices.end()) return cursor_.reset();
  List pointed{cell};
  if (pointing_.target == Pointing::Target::entity) {
    const Target* target = entity_at(cursor_->place);
    if (target == nullptr) {
      if (!cursor_->leads_camera) cursor_.reset();
      return screen_.notify("There is nothing there.", now);
    }
    pointed = {target->id};
  } else if (pointing_.target == Pointing::Target::box) {
    if (!cursor_->corner) {
      cursor_->corner = cell;
      return;
    }
    const Vec other = *cursor_->corner;
    const Vec half{0.5_fx, 0.5_fx};
    pointed = {Vec{std::min(cell.x, other.x), std::min(cell.y, other.y)} - half,
               Vec{std::max(cell.x, other.x), std::max(cell.y, other.y)} + half};
  }
  // The arguments between the menu's and these have their defaults.
  arguments.resize(choice->arguments.size() - std::min(pointed.size(), choice->arguments.size()));
  arguments.insert(arguments.end(), pointed.begin(), pointed.end());
  cursor_.reset();
  try {
    if (!client_.choose(pointing_.choice, arguments))
      screen_.notify("Not sent: there is no connection.", now);
  } catch (const Error& error) {
    screen_.notify(error.what(), now);
  }
}

}  // namespace sametick::controls
