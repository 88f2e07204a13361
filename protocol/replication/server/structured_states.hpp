#pragma once

#include <map>

#include "protocol/messages/limits.hpp"
#include "protocol/replication/server/replication_cache.hpp"
#include "sim/screen/visible_part.hpp"

namespace sametick::replication {

/// What one client sees of the states in its view that are maps, records or lists of those, and
/// what it was last sent of them reliably. The values share their items with the world's.
class StructuredStates {
 public:
  struct Followed {
    screen::Sighting sighting;
    /// For each audience of a field, whether the client is in it.
    std::vector<bool> rights;
    /// Unset until the client has been sent the whole.
    Value baseline;
  };

  /// Returns whether what the client may see has changed.
  bool update(const ReplicationCache& cache, const ReplicationCache::Record& record,
              std::size_t state, Handle handle, EntityId seat);
  Followed& at(Handle handle, std::size_t state) { return followed_[{handle, state}]; }
  void forget(Handle handle) {
    if (!followed_.empty())
      followed_.erase(followed_.lower_bound({handle, 0}),
                      followed_.lower_bound({handle, max_states}));
  }

 private:
  std::map<std::pair<Handle, std::size_t>, Followed> followed_;
};

}  // namespace sametick::replication
