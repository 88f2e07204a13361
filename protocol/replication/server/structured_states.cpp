#include "protocol/replication/server/structured_states.hpp"

#include <algorithm>
#include <utility>

namespace sametick::replication {

bool StructuredStates::update(const ReplicationCache& cache, const ReplicationCache::Record& record,
                              std::size_t state, Handle handle, EntityId seat) {
  const ReplicationCache::SentState& sent = cache.kind(record).states[state];
  const Value& value = record.states[state].value;
  const auto may_see = [&](const Audience& audience) {
    return cache.world().in_audience(seat, audience, record.id);
  };
  std::vector<bool> rights;
  rights.reserve(sent.field_audiences.size());
  for (const Audience& audience : sent.field_audiences) rights.push_back(may_see(audience));

  Followed& followed = at(handle, state);
  const bool same_rights = std::exchange(followed.rights, rights) == rights;
  const Value visible =
      std::ranges::count(rights, false) == 0
          ? value
          : screen::visible_part(value, *sent.structure, may_see,
                                 same_rights ? followed.sighting : screen::Sighting{});
  return std::exchange(followed.sighting, {value, visible}).visible != visible;
}

}  // namespace sametick::replication
