#pragma once

#include "client/controls/actions.hpp"
#include "client/controls/input_event.hpp"
#include "client/display/screen.hpp"

namespace sametick::controls {

/// Has the player point at a cell, an entity or a box, and sends the choice that asked for it.
class Pointer {
 public:
  Pointer(client::Client& client, display::Screen& screen, std::optional<display::Cursor>& cursor)
      : client_(client), screen_(screen), cursor_(cursor) {}

  /// Returns false, and does nothing, if the choice does not point.
  bool start(const Name& choice, List arguments);
  /// While the cursor is shown. `action` is what the key would do otherwise. Returns whether it has
  /// taken the event.
  bool handle(const InputEvent& event, const std::optional<Action>& action, client::Time now);
  void observe(const shown::View& view);

 private:
  struct Target {
    EntityId id;
    Vec position;
    Vec half_size;
  };

  void confirm(client::Time now);
  void go_to_next_entity();
  const Target* entity_at(Vec place) const;

  client::Client& client_;
  display::Screen& screen_;
  std::optional<display::Cursor>& cursor_;
  Pointing pointing_;
  List arguments_;
  /// From the last frame, which is what the player saw.
  std::vector<Target> targets_;
  Vec eye_;
};

}  // namespace sametick::controls
