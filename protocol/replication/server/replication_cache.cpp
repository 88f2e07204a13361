#include "protocol/replication/server/replication_cache.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "protocol/messages/limits.hpp"
#include "protocol/replication/server/describe_game.hpp"
#include "sim/screen/visible_part.hpp"

namespace sametick::replication {

ReplicationCache::ReplicationCache(const World& world, const Presentation& presentation)
    : world_(&world),
      tick_(world.tick()),
      tick_rate_(world.rules().tick_rate),
      columns_(static_cast<std::uint32_t>(Fixed(world.map().width()).raw >> cell_shift) + 1),
      rows_(static_cast<std::uint32_t>(Fixed(world.map().height()).raw >> cell_shift) + 1),
      cells_(std::size_t{columns_} * rows_) {
  const auto guards = [&](const Audience& audience) {
    if (audience.who == Audience::Who::group &&
        std::find(groups_.begin(), groups_.end(), audience.name) == groups_.end())
      groups_.push_back(audience.name);
    return !is_public(audience);
  };
  for (const Kind* kind : world.kinds()) {
    SentKind& sent = kinds_.emplace_back(SentKind{kind->audience, {}, guards(kind->audience)});
    for (std::size_t index = 0; index < kind->states.size(); ++index) {
      const StateSpec& spec = kind->states[index];
      if (!is_sent(spec)) continue;
      const std::vector<Audience> of_fields = screen::field_audiences(spec);
      bool guarded = guards(spec.audience);
      for (const Audience& audience : of_fields) guarded |= guards(audience);
      sent.guarded |= guarded;
      sent.states.push_back({index, spec.audience, guarded ? Value{} : spec.initial,
                             spec.item || !spec.fields.empty() ? &spec : nullptr, of_fields});
    }
    const auto display = std::ranges::find(presentation.kinds, kind->name, &KindDisplay::name);
    if (display != presentation.kinds.end()) sent.sight = display->sight;
  }
  for (const EntityId id : world.entities()) read(id);
  list_eyes();
}

void ReplicationCache::list_eyes() {
  eyes_.clear();
  std::erase_if(sight_givers_, [&](EntityId id) { return find(id) == nullptr; });
  for (const EntityId id : sight_givers_) {
    if (const EntityId seat = screen::owning_seat(*world_, id))
      eyes_.push_back({seat, {marks_[id.slot()].position, kind(records_[id.slot()]).sight}});
  }
  std::ranges::sort(eyes_, {}, [](const auto& eye) { return eye.first; });
}

void ReplicationCache::find_eyes(EntityId seat, std::vector<screen::Eye>& eyes) const {
  eyes.clear();
  for (const auto& owned :
       std::ranges::equal_range(eyes_, seat, {}, [](const auto& eye) { return eye.first; }))
    eyes.push_back(owned.second);
}

void ReplicationCache::update(const Report& report) {
  tick_ = report.tick;
  ++updates_;
  last_movers_.swap(movers_);
  movers_.clear();
  tiles_changed_ |= !report.changed_tiles.empty();

  for (const EntityId id : report.removed) {
    count_edit(id);
    remove(id);
  }
  for (const EntityId id : report.spawned) read(id);
  auto only_input = report.only_input.begin();
  for (const EntityId id : report.changed) {
    if (only_input == report.only_input.end() || *only_input != id) {
      read(id);
      continue;
    }
    ++only_input;
    if (const Record* record = find(id); record != nullptr && record->kind > seat_kind_index)
      follow(id.slot());
  }
  for (const EntityId id : report.moved) {
    if (find(id) != nullptr) follow(id.slot());
  }
  for (const Slot slot : last_movers_) {
    if (records_[slot].id) follow(slot);
  }
  list_eyes();
}

void ReplicationCache::end_frame() {
  ++frame_;
  changed_players_.clear();
  tiles_changed_ = false;
}

const ReplicationCache::Record* ReplicationCache::find(EntityId id) const {
  const Slot slot = id.slot();
  return id && slot < records_.size() && records_[slot].id == id ? &records_[slot] : nullptr;
}

void ReplicationCache::count_edit(EntityId id) {
  if (id.slot() >= edits_.size()) edits_.resize(id.slot() + std::size_t{1});
  ++edits_[id.slot()];
}

void ReplicationCache::read(EntityId id) {
  count_edit(id);
  const bool alive = world_->alive(id);
  const bool on_map = alive && world_->kind_index(id) > seat_kind_index;
  if (!alive || (on_map && world_->look(id) == nullptr)) {
    remove(id);
    return;
  }
  const Slot slot = id.slot();
  if (slot >= records_.size()) {
    records_.resize(slot + std::size_t{1});
    marks_.resize(records_.size());
    coarse_positions_.resize(records_.size());
    followed_in_.resize(records_.size());
  }
  Record& record = records_[slot];
  Mark& mark = marks_[slot];
  Revision& revision = coarse_positions_[slot].revision;
  bool changed = record.id != id;
  if (changed) {
    remove(record.id);
    record = {.id = id,
              .kind = static_cast<std::uint16_t>(world_->kind_index(id)),
              .entry_revision = revision,
              .look_revision = revision};
    record.states.resize(kind(record).states.size(), {{}, revision});
    mark.guarded = kind(record).guarded;
    if (kind(record).sight > 0) sight_givers_.push_back(id);
    place(slot, world_->position(id));
    followed_in_[slot] = 0;
    set_trajectory(
        slot, Trajectory::of(tick_, {mark.position, world_->velocity(id)}, world_->facing(id)));
  }
  const Revision next = revision + 1;
  changed |= read_entry(record, next);
  changed |= read_states(record, next);
  if (on_map) {
    changed |= read_look(record, next);
    changed |= mark.listed != world_->visible(id);
    list(slot, world_->visible(id));
  }
  if (changed) {
    revision = mark.detail_revision = next;
    if (mark.listed) cells_[record.cell].changed_in = frame_;
    note_player(record);
  }
  if (on_map) follow(slot);
}

bool ReplicationCache::read_entry(Record& record, Revision next) {
  const EntityId seat = record.kind == seat_kind_index ? record.id : world_->seat_of(record.id);
  const auto player = seat ? std::optional(world_->player(seat).number) : std::nullopt;
  const std::vector<Name>& teams = world_->rules().teams;
  const auto place = std::find(teams.begin(), teams.end(), world_->team(record.id));
  const auto team = static_cast<std::uint8_t>(place == teams.end() ? 0 : place - teams.begin() + 1);
  // The owner is never sent, but it decides who may see what.
  const bool new_owner =
      std::exchange(record.owner, world_->owner(record.id)) != world_->owner(record.id);
  if (player == record.player && team == record.team) return new_owner;
  record.player = player;
  record.team = team;
  record.entry_revision = next;
  return true;
}

bool ReplicationCache::read_look(Record& record, Revision next) {
  static const Look none;
  const Look& look = *world_->look(record.id);
  const std::optional<Look>& own = world_->kind(record.id).look;
  const Look& usual = own ? *own : none;
  const Look& last = record.look ? *record.look : usual;
  if (&look == &last || look == last) return false;
  if (look.animation != last.animation) record.animation_start = tick_;
  record.look = look == usual ? nullptr : std::make_unique<Look>(look);
  record.look_revision = next;
  return true;
}

bool ReplicationCache::read_states(Record& record, Revision next) {
  const std::span<const Value> values = world_->states(record.id);
  const std::vector<SentState>& sent = kind(record).states;
  bool changed = false;
  for (std::size_t state = 0; state < sent.size(); ++state) {
    const Value& value = values[sent[state].index];
    if (value == record.states[state].value) continue;
    record.states[state] = {value, next};
    changed = true;
  }
  return changed;
}

void ReplicationCache::place(Slot slot, Vec position) {
  marks_[slot].position = position;
  coarse_positions_[slot].x = static_cast<std::int16_t>(position.x.raw >> CoarsePosition::shift);
  coarse_positions_[slot].y = static_cast<std::int16_t>(position.y.raw >> CoarsePosition::shift);
}

void ReplicationCache::follow(Slot slot) {
  if (std::exchange(followed_in_[slot], updates_) == updates_) return;
  Record& record = records_[slot];
  Mark& mark = marks_[slot];
  const EntityId id = record.id;
  const Vec position = world_->position(id);
  const bool moved = mark.position != position;
  place(slot, position);
  if (moved && mark.listed) {
    cells_[record.cell].changed_in = frame_;
    if (cell_at(position) != record.cell) {
      list(slot, false);
      list(slot, true);
    }
  }

  const Trajectory& trajectory = record.trajectory;
  const Vec velocity = world_->active(id) ? world_->velocity(id) : Vec{};
  const auto turn =
      static_cast<std::int8_t>(Trajectory::facing_of(world_->facing(id)) - trajectory.facing);
  if (!within(trajectory.position(tick_, tick_rate_) - position, Trajectory::max_error) ||
      std::abs(turn) > Trajectory::max_facing_error ||
      (trajectory.moves() &&
       (velocity == Vec{} || tick_ - trajectory.base >= Trajectory::max_age_ticks)))
    set_trajectory(slot, Trajectory::of(tick_, {position, velocity}, world_->facing(id)));
  if (mark.moving) movers_.push_back(slot);
}

void ReplicationCache::set_trajectory(Slot slot, const Trajectory& trajectory) {
  Record& record = records_[slot];
  Mark& mark = marks_[slot];
  record.trajectory = trajectory;
  record.trajectory_revision = ++coarse_positions_[slot].revision;
  mark.moving = trajectory.moves();
  if (mark.listed) cells_[record.cell].changed_in = frame_;
}

void ReplicationCache::list(Slot slot, bool listed) {
  if (std::exchange(marks_[slot].listed, listed) == listed) return;
  Record& record = records_[slot];
  if (listed) record.cell = cell_at(marks_[slot].position);
  GridCell& cell = cells_[record.cell];
  cell.changed_in = frame_;
  if (listed) {
    record.place_in_cell = cell.count++;
    if (cell.count > cell.members.size()) cell.members.resize(cell.members.size() + block_slots);
    cell.members[record.place_in_cell] = slot;
  } else {
    assert(cell.count > 0 && cell.members[record.place_in_cell] == slot);
    const Slot last = cell.members[--cell.count];
    records_[last].place_in_cell = record.place_in_cell;
    cell.members[record.place_in_cell] = last;
  }
}

void ReplicationCache::remove(EntityId id) {
  if (find(id) == nullptr) return;
  const Slot slot = id.slot();
  list(slot, false);
  note_player(records_[slot]);
  records_[slot] = {};
  marks_[slot].detail_revision = ++coarse_positions_[slot].revision;
}

void ReplicationCache::note_player(const Record& record) {
  if (record.kind != seat_kind_index) return;
  changed_players_.push_back(*record.player);
  ++seats_revision_;
}

std::uint32_t ReplicationCache::cell_at(Vec position) const {
  const Area area = area_around(position, {});
  return area.top * columns_ + area.left;
}

ReplicationCache::Area ReplicationCache::area_around(Vec middle, Fixed reach) const {
  const auto line = [](Fixed part, std::uint32_t count) {
    return std::min(static_cast<std::uint32_t>(std::max(part.raw, 0) >> cell_shift), count - 1);
  };
  return {line(middle.x - reach, columns_), line(middle.y - reach, rows_),
          line(middle.x + reach, columns_), line(middle.y + reach, rows_)};
}

// How many a cell holds cannot be predicted, so whole blocks are copied whatever they hold.
std::span<Slot> ReplicationCache::near(Vec middle, Fixed reach, std::vector<Slot>& room) const {
  static constexpr std::array<Slot, block_slots> empty_block{};
  if (room.size() < slots() + block_slots) room.resize(slots() + block_slots);
  Slot* end = room.data();
  const Area area = area_around(middle, reach);
  for (std::uint32_t row = area.top; row <= area.bottom; ++row) {
    for (const GridCell& cell :
         std::span(cells_).subspan(row * columns_ + area.left, area.right - area.left + 1)) {
      const Slot* const members = cell.members.empty() ? empty_block.data() : cell.members.data();
      std::size_t copied = 0;
      do {
        std::memcpy(end + copied, members + copied, sizeof empty_block);
        copied += block_slots;
      } while (copied < cell.count);
      end += cell.count;
    }
  }
  return {room.data(), end};
}

bool ReplicationCache::changed_near(Vec middle, Fixed reach) const {
  const Area area = area_around(middle, reach);
  for (std::uint32_t row = area.top; row <= area.bottom; ++row) {
    for (std::uint32_t column = area.left; column <= area.right; ++column) {
      if (cells_[row * columns_ + column].changed_in == frame_) return true;
    }
  }
  return false;
}

}  // namespace sametick::replication
