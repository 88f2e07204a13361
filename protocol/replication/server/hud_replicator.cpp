#include "protocol/replication/server/hud_replicator.hpp"

#include <algorithm>

#include "protocol/replication/server/describe_game.hpp"
#include "sim/screen/resolve.hpp"

namespace sametick::replication {
namespace {

using screen::Viewer;

/// Null if the column is for everyone, and so in the roster.
const StateSpec* private_column(const World& world, const ScoreColumn& column) {
  for (const StateSpec& spec : world.kinds()[seat_kind_index]->states) {
    if (spec.name == column.state && !is_public(spec.audience)) return &spec;
  }
  return nullptr;
}

std::vector<PrivateScores::Score> resolve_scores(const Presentation& presentation,
                                                 const Viewer& lookup, const World& world,
                                                 EntityId own_seat) {
  std::vector<PrivateScores::Score> scores;
  for (std::size_t column = 0; own_seat && column < presentation.scoreboard.size(); ++column) {
    const StateSpec* spec = private_column(world, presentation.scoreboard[column]);
    if (spec == nullptr) continue;
    const bool only_own = spec->audience.who == Audience::Who::owner;
    for (const EntityId seat : only_own ? std::span<const EntityId>(&own_seat, 1) : world.seats()) {
      if (Value value = lookup.state(seat, spec->name); value.is_set())
        scores.push_back({world.player(seat).number, static_cast<std::uint16_t>(column), value});
    }
  }
  return scores;
}

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

}  // namespace

HudSources::HudSources(const World& world, const Presentation& presentation) {
  const auto add_reference = [&](const Reference& reference) {
    const bool of_item = reference.of >= Reference::Of::item;
    if (!of_item) add_once(references, reference);
    reads_others |= reference.leaves_viewer;
    lists_others |= reference.leaves_viewer && of_item;
  };
  const auto add_audience = [&](const Audience& audience) {
    if (!is_public(audience)) add_once(audiences, audience);
  };
  const auto add_seconds = [&](const Template& text, const Condition& condition) {
    add_audience(condition.audience);
    for (const TextPiece& piece : text)
      counts_seconds |= piece.blank && piece.blank->what == Reference::What::timer;
    for (const Condition::Comparison& comparison : condition.comparisons) {
      counts_seconds |= comparison.left.what == Reference::What::timer ||
                        (comparison.right && comparison.right->what == Reference::What::timer);
    }
  };
  for (const HudItem& item : presentation.hud) {
    screen::for_each_reference(item, add_reference);
    add_seconds(item.text, item.shown);
  }
  for (const Menu& menu : presentation.menus) {
    screen::for_each_reference(menu, add_reference);
    add_seconds(menu.title_blanks, menu.shown);
    for (const HudItem& paragraph : menu.text) add_seconds(paragraph.text, paragraph.shown);
    for (const MenuEntry& entry : menu.entries) {
      add_seconds(entry.label_blanks, entry.shown);
      add_seconds({}, entry.enabled);
      reads_seats |= entry.each_player;
    }
  }
  for (const ScoreColumn& column : presentation.scoreboard)
    reads_seats |= private_column(world, column) != nullptr;
  if (!reads_seats) return;
  // A client may join a group through a state that is never sent, and so see more of the others.
  for (const StateSpec& spec : world.kinds()[seat_kind_index]->states) add_audience(spec.audience);
}

bool HudReplicator::note_changes(const HudSources& sources, const ReplicationCache& cache,
                                 const screen::Observer& observer) {
  const Viewer lookup{cache.world(), observer.seat, observer.entity};
  bool changed = false;
  std::size_t count = 0;
  const auto stamp = [&](Value value) {
    if (count == readings_.size()) {
      readings_.emplace_back();
      changed = true;
    }
    if (Value& last = readings_[count++]; last != value) {
      last = std::move(value);
      changed = true;
    }
  };
  stamp(observer.seat);
  if (sources.reads_seats) stamp(cache.seats_revision());
  for (const Audience& audience : sources.audiences) stamp(lookup.includes(audience));
  for (const Reference& reference : sources.references) {
    if (reference.what == Reference::What::state && !reference.leaves_viewer) continue;
    stamp(lookup.read(reference));
    if (sources.counts_seconds && reference.what == Reference::What::timer)
      stamp(lookup.read_blank(reference));
  }

  // The cache knows whether any state that can be shown has changed, or who may see it.
  const bool anyhow = std::exchange(changed, false) || sources.lists_others;
  bool unknown = false;
  for (const EntityId id : {cache.world().match(), observer.seat, observer.entity}) {
    const bool known = cache.find(id) != nullptr;
    unknown |= id && !known;
    stamp(id);
    stamp(known ? cache.mark(id.slot()).detail_revision : 0);
  }
  for (const Name& group : cache.groups()) stamp(lookup.includes({Audience::Who::group, group}));
  if (!std::exchange(changed, false) && !unknown) return anyhow;
  for (const Reference& reference : sources.references) {
    if (reference.what == Reference::What::state) stamp(lookup.read(reference));
  }
  return anyhow || changed;
}

void HudReplicator::update(const Presentation& presentation, const HudSources& sources,
                           const ValueFormatter& formatter, const screen::Observer& observer,
                           net::Connection& connection) {
  if (!note_changes(sources, formatter.cache, observer)) return;
  const World& world = formatter.cache.world();
  const Viewer lookup{world, observer.seat, observer.entity};
  const screen::EntityNamer namer = [&](EntityId id) { return formatter.words(id); };

  HudChange change;
  hud_.resize(std::min(presentation.hud.size(), HudItem::max_items));
  for (std::size_t index = 0; index < hud_.size(); ++index) {
    std::optional<shown::HudItem> item = screen::resolve(presentation.hud[index], lookup, namer);
    if (item) item->due.count = std::clamp<std::int64_t>(item->due.count, 0, max_tick);
    if (item == hud_[index]) continue;
    hud_[index] = item;
    change.items.push_back({static_cast<std::uint8_t>(index), std::move(item)});
  }
  if (!change.items.empty()) connection.send_message(encode(std::move(change)));

  if (auto menus = screen::resolve(presentation.menus, lookup, namer); menus != menus_) {
    menus_ = menus;
    connection.send_message(encode(Menus{std::move(menus)}));
  }
  if (auto scores = resolve_scores(presentation, lookup, world, observer.seat); scores != scores_) {
    scores_ = scores;
    connection.send_message(encode(PrivateScores{std::move(scores)}));
  }
}

}  // namespace sametick::replication
