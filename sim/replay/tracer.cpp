#include "sim/replay/tracer.hpp"

#include <algorithm>
#include <utility>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "sim/core/values/structure.hpp"
#include "sim/script/sandbox/sandbox.hpp"

namespace sametick::replay {
namespace {

constexpr std::string_view exists_field = "exists";

const SavedField* field_named(const std::vector<SavedField>& fields, const std::string& name,
                              std::size_t likely_place) {
  if (likely_place < fields.size() && fields[likely_place].name == name)
    return &fields[likely_place];
  const auto found = std::ranges::find(fields, name, &SavedField::name);
  return found != fields.end() ? &*found : nullptr;
}

}  // namespace

std::string to_string(const Change& change, const Wording& wording) {
  std::string text = join_text("tick ", change.tick.count, ": ");
  if (change.entity) text += wording.entity(change.entity, change.kind) + ": ";
  if (change.field == exists_field) {
    text += change.after.flag() ? (change.kind == "seat" ? "joined" : "spawned")
                                : (change.kind == "seat" ? "left" : "destroyed");
  } else if (!change.entity && change.field.starts_with("event.")) {
    text += "event " + change.after.text();
  } else {
    const std::size_t start = text.size();
    for_each_changed_part(Wording::field(change.field, change.kind), change.before, change.after,
                          [&](const std::string& path, const Value& before, const Value& after) {
                            text +=
                                join_text(text.size() > start ? "; " : "", path, " ",
                                          wording.value(before, change.field, change.tick), " -> ",
                                          wording.value(after, change.field, change.tick));
                          });
  }
  if (change.line != 0) text += join_text(" at ", printable(change.file), ":", change.line);
  return text.append(", ").append(change.cause);
}

Tracer::Tracer(const Header& header, TraceFilter filter, Sink sink)
    : filter_(std::move(filter)),
      sink_(std::move(sink)),
      wants_motion_(is_within("position", filter_.field) || is_within("velocity", filter_.field) ||
                    is_within("contact.shove", filter_.field)),
      wording_(header) {}

MatchHost Tracer::observing(MatchHost host) {
  host.world_observer = this;
  host.script_observer = this;
  return host;
}

void Tracer::follow(Match& match) {
  world_ = &match.world();
  lua_ = match.sandbox().lua();
  causes_.follow(*world_);
  copies_.clear();
  const Tick from = std::exchange(filter_.from, world_->tick() + 1);
  for (const EntityId id : world_->entities()) compare(id);
  filter_.from = from;
  wording_.learn(*world_, std::span<const Difference>());
}

void Tracer::end_tick(const Report& report) {
  compare_written();
  // A shove is forgotten without a write.
  if (wants_motion_ && !filter_.field.empty()) {
    for (const EntityId id : report.moved) compare(id);
  }
  causes_.end_tick(report);
  for (const EntityId id : report.removed) wording_.forget(id);
}

void Tracer::compare_loaded(const std::string& cause) {
  given_cause_ = [&] { return cause; };
  for (Copy& copy : copies_) {
    if (!world_->alive(copy.id) && std::exchange(copy.alive, false))
      tell(copy.id, copy.kind, exists_field, true, false);
  }
  for (const EntityId id : world_->entities()) compare(id);
  given_cause_ = nullptr;
}

// ---- What the world and the scripts tell

void Tracer::begin_phase(TickPhase phase) {
  compare_written();
  causes_.begin_phase(phase);
}

void Tracer::begin_command(const Command& command) {
  compare_written();
  if (const auto* leave = std::get_if<Leave>(&command))
    wording_.learn(*world_, world_->seat(leave->player));
  causes_.begin_command(command);
}

void Tracer::begin_call(std::string_view function, EntityId self, Ticket ticket) {
  compare_written();
  causes_.begin_call(function, self, ticket);
}

void Tracer::end_call() {
  compare_written();
  causes_.end_call();
}

Tracer::Ticket Tracer::action_queued() { return causes_.action_queued(running_line()); }

void Tracer::action_delayed(EntityId target, const Name& action, Tick due) {
  if (world_ != nullptr) causes_.action_delayed(target, action, due, running_line());
}

Tracer::Ticket Tracer::delayed_action_due(EntityId target, const Name& action, Tick due) {
  return causes_.delayed_action_due(target, action, due);
}

void Tracer::timer_started(EntityId id, const Name& timer) {
  if (world_ != nullptr) causes_.timer_started(id, timer, running_line());
}

Tracer::Ticket Tracer::timer_due(EntityId id, const Name& timer) {
  return causes_.timer_due(id, timer);
}

void Tracer::moved(EntityId id, std::optional<Cell> wall, std::span<const EntityId> bodies) {
  if (!wants_motion_ || !wants(id)) return;
  const auto cause = [&]() -> std::string {
    if (wall) return join_text("by the wall at (", wall->x, ", ", wall->y, ")");
    if (bodies.empty()) return "by its own motion";
    std::vector<std::string> names;
    for (const EntityId body : bodies) {
      wording_.learn(*world_, body);
      names.push_back(wording_.entity(body));
    }
    return "by a collision with " + comma_list(names);
  };
  given_cause_ = std::cref(cause);
  compare(id);
  given_cause_ = nullptr;
}

void Tracer::drew(const Name& stream, std::uint64_t draws) {
  if (!is_within(filter_.field, "random")) return;
  const std::string field = join_text("random.", stream.view());
  if (wants_of_world(field, false)) tell({}, {}, field, draws - 1, draws);
}

void Tracer::tile_replaced(Cell cell, const Name& before, const Name& after) {
  const std::string field = join_text("tile(", cell.x, ", ", cell.y, ")");
  if (wants_of_world(field, true)) tell({}, {}, field, before, after);
}

void Tracer::map_replaced(Cell size_before) {
  // A new map replaces every tile.
  if (!wants_of_world(is_within(filter_.field, "tile") ? filter_.field : "map.size", true)) return;
  tell({}, {}, "map.size", List{size_before.x, size_before.y},
       List{world_->map().width(), world_->map().height()});
}

void Tracer::emitted(const Event& event) {
  if (!is_within(filter_.field, "event")) return;
  const std::string field = join_text("event.", event.name.view());
  if (!wants_of_world(field, false)) return;
  for (const Field& each : event.fields) wording_.learn_within(*world_, each.value);
  tell({}, {}, field, {}, wording_.event(event));
}

// ---- Comparing

bool Tracer::wants(EntityId id) const {
  if (filter_.entity) return id == filter_.entity;
  if (!filter_.kind.empty() && world_->kind(id).name != filter_.kind) return false;
  // An entity that its player has let go of is followed to its end.
  const bool is_followed = id.slot() < copies_.size() && copies_[id.slot()].id == id;
  return filter_.player.empty() || is_followed || player_name_of(*world_, id) == filter_.player;
}

bool Tracer::wants_of_world(std::string_view field, bool unasked) const {
  return world_ != nullptr && !filter_.entity && filter_.player.empty() && filter_.kind.empty() &&
         (filter_.field.empty() ? unasked : is_within(field, filter_.field));
}

std::string Tracer::running_line() const {
  const std::optional<ScriptFrame> frame = running_frame(lua_);
  return frame ? join_text(printable(frame->script), ":", frame->line) : "";
}

void Tracer::compare_written() {
  if (world_ == nullptr) return;
  written_.clear();
  WorldProbe::take_written(*world_, written_);
  for (const EntityId id : written_) compare(id);
}

void Tracer::compare(EntityId id) {
  if (!wants(id)) return;
  if (id.slot() >= copies_.size()) copies_.resize(id.slot() + std::size_t{1});
  Copy& copy = copies_[id.slot()];
  const bool is_new = copy.id != id;
  if (is_new) copy = {id, world_->kind(id).name};
  const bool alive = world_->alive(id);
  if (std::exchange(copy.alive, alive) != alive) tell(id, copy.kind, exists_field, !alive, alive);

  read_.clear();
  WorldProbe::read_fields(*world_, id, filter_.field, WorldProbe::Usual::included, read_);
  // Of a new entity, the fields that its kind gave it would hide what is worth knowing.
  if (is_new && filter_.field.empty()) {
    copy.fields = read_;
    std::erase_if(copy.fields, [&](const SavedField& field) {
      if (field.name == "position") return copy.kind != "seat" && copy.kind != "match";
      const bool may_be_state = field.name.size() <= Name::max_bytes;
      const StateSpec* state = may_be_state ? world_->state_spec(id, field.name) : nullptr;
      return state != nullptr && state->initial != field.value;
    });
  }
  compare_fields(copy);
  copy.fields.swap(read_);
}

void Tracer::compare_fields(const Copy& copy) {
  static const Value absent;
  std::size_t matched = 0;
  for (const SavedField& now : read_) {
    const SavedField* before = field_named(copy.fields, now.name, matched);
    matched += before != nullptr ? 1 : 0;
    const Value& old = before != nullptr ? before->value : absent;
    if (old != now.value) tell(copy.id, copy.kind, now.name, old, now.value);
  }
  if (matched == copy.fields.size()) return;
  for (const SavedField& before : copy.fields) {
    if (field_named(read_, before.name, 0) == nullptr)
      tell(copy.id, copy.kind, before.name, before.value, absent);
  }
}

void Tracer::tell(EntityId id, const Name& kind, std::string_view field, const Value& before,
                  const Value& after) {
  if (world_->tick() < filter_.from) return;
  if (filter_.field.empty() ? is_bookkeeping(field) : id && !is_within(field, filter_.field))
    return;
  // Any entity may have room for a player's fields, but they mean something only for a seat.
  if (kind != "seat" && field.starts_with("player.") && field != "player.partner") return;
  wording_.learn(*world_, id);
  wording_.learn_within(*world_, before);
  wording_.learn_within(*world_, after);
  Change change{world_->tick(), id, kind, std::string(field), before, after};
  if (const std::optional<ScriptFrame> frame = running_frame(lua_)) {
    change.file = frame->script;
    change.line = frame->line;
  }
  change.cause = given_cause_ ? given_cause_() : causes_.cause(id);
  sink_(change);
}

}  // namespace sametick::replay
