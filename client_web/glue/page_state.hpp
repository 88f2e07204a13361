#pragma once

#include <nlohmann/json_fwd.hpp>

#include "client/controls/controls.hpp"

// What the page shows as HTML, and not on its canvas. page/state.ts has the same shapes.

namespace sametick::web {

using Json = nlohmann::ordered_json;

Json status_json(const client::Client& client);
/// The role, the keys' hints, and what a finger needs a button for.
Json controls_json(const client::Client& client, controls::Controls& controls);
/// Which dialog is open.
Json overlays_json(const display::Overlays& overlays);
Json menu_json(const shown::Menu& menu);
Json chat_json(const std::deque<display::Feed::Line>& lines, client::Time now);
/// What stands across the map, for a screen reader to announce: banners, results and scores.
std::string headline(const client::Client& client, const display::Overlays& overlays);

}  // namespace sametick::web
