#include "client/display/screen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/utf8.hpp"
#include "client/display/inspector.hpp"
#include "client/display/minimap.hpp"
#include "client/display/scoreboard.hpp"
#include "client/display/status_page.hpp"
#include "client/display/timeline.hpp"

namespace sametick::display {
namespace {

using namespace std::chrono_literals;

constexpr client::Duration event_life = 4s;
constexpr client::Duration chat_life = 12s;
constexpr client::Duration brief_load = 300ms;
constexpr int sidebar_columns = 30;
/// The sidebar appears where it leaves the map this much.
constexpr int min_map_columns = 80;
constexpr int feed_rows = 3;
constexpr int chat_rows = 5;
constexpr Size floating_minimap{24, 8};

Feed::Line chat_entry(const client::Client& client, const shown::ChatLine& line, client::Time now) {
  if (line.sender.empty()) return {line.text, {theme::faint}, now + event_life};
  const shown::Player* player = line.player ? client.player(*line.player) : nullptr;
  const TeamLook* team = player != nullptr ? client.game().team_look(player->team) : nullptr;
  const char* tag = line.team_only ? " (team)" : line.player ? "" : " (watching)";
  return {fmt::format("{}{}: {}", line.sender, tag, line.text),
          {team != nullptr ? team->color : theme::bright},
          now + chat_life};
}

bool concerns(const shown::Event& event, const client::Client& client, EntityId you) {
  const shown::Player* own =
      client.player_number() ? client.player(*client.player_number()) : nullptr;
  return own != nullptr &&
         std::any_of(event.fields.begin(), event.fields.end(), [&](const Field& field) {
           return field.value == Value(own->seat) || (you && field.value == Value(you));
         });
}

/// What the title bar says after the title. What matters most comes last.
std::vector<std::string> title_facts(const client::Client& client) {
  const shown::Timeline& timeline = client.timeline();
  std::vector<std::string> facts;
  if (std::string map = match_word(client, "map"); !map.empty()) facts.push_back(std::move(map));
  if (const std::string round = match_word(client, "round"); !round.empty())
    facts.push_back("round " + round);
  if (!client.player_number()) {
    const shown::Player* followed = client.followed() ? client.player(*client.followed()) : nullptr;
    facts.push_back(followed != nullptr ? "following " + followed->name : "roaming");
  }
  if (timeline.paused && !timeline.recording)
    facts.emplace_back(timeline.halted ? "halted by an error" : "paused");
  if (timeline.scripts != shown::Timeline::Scripts::only) {
    facts.emplace_back(timeline.scripts == shown::Timeline::Scripts::edited ? "edited game"
                                                                            : "as recorded");
  }
  return facts;
}

void draw_title_bar(const Pane& pane, const client::Client& client) {
  pane.fill(theme::panel);
  const client::Statistics statistics = client.statistics();
  const bool poor = statistics.round_trip > 200ms || statistics.loss > 0.05;
  const std::string delay = fmt::format(" {:>3} ms ", statistics.round_trip / 1ms);
  const std::string_view separator = pane.either(" · ", " - ");
  int column = pane.write({1, 0}, client.game().title, {.color = theme::accent, .bold = true});
  const std::vector<std::string> facts = title_facts(client);
  int excess = column + pane.width(delay) - pane.columns();
  for (const std::string& fact : facts) excess += pane.width(separator) + pane.width(fact);
  for (const std::string& fact : facts) {
    if (excess > 0 && &fact != &facts.back()) {
      excess -= pane.width(separator) + pane.width(fact);
      continue;
    }
    column = pane.write({column, 0}, separator, {theme::edge});
    column = pane.write({column, 0}, fact);
  }
  if (excess <= 0) pane.write_right(0, delay, {poor ? theme::alarm : theme::faint});
  const std::string standing = Scoreboard(client).standing();
  const int start = pane.columns() - pane.width(delay) - pane.width(standing) - 1;
  if (start > column) pane.write({start, 0}, standing, {.color = theme::bright, .bold = true});
}

void draw_typing(const Pane& pane, std::string_view text, bool to_team) {
  const int start = pane.write({1, 0}, to_team ? "Team: " : "Say: ", {theme::accent});
  while (pane.width(text) > pane.columns() - start - 1) take_character(text);
  pane.write({pane.write({start, 0}, text, {theme::bright}), 0}, " ", {.reverse = true});
}

std::vector<Hint> cursor_hints(const Cursor& cursor) {
  std::vector<Hint> hints{{cursor.label + ":", cursor.corner ? "the other corner" : "point"},
                          {"enter", "or click"},
                          {"esc", "cancel"},
                          {"arrows", "move"}};
  if (cursor.picks_entity) hints.push_back({"tab", "next"});
  return hints;
}

void draw_scores(const Pane& pane, const client::Client& client) {
  const Scoreboard scoreboard(client);
  const std::string result = match_word(client, "result");
  const std::string next = match_word(client, "next_map");
  scoreboard.draw(pane.box(scoreboard.size(pane),
                           result.empty() ? "Scores" : "Round over: " + result,
                           result.empty() || next.empty() ? "" : "next: " + next));
}

void draw_page(const Pane& pane, const client::Client& client, Overlays& overlays) {
  using Page = Overlays::Page;
  if (overlays.page == Page::help) {
    const int most =
        draw_help(pane, client.game(), overlays.all_hints, overlays.advice, overlays.help_scroll);
    overlays.help_scroll = std::min(overlays.help_scroll, most);
  } else if (overlays.page == Page::leave) {
    draw_message(pane, "Leave the match?", "y or enter leaves. Any other key stays.", "");
  } else if (overlays.page == Page::menu && !overlays.cursor) {
    const int top = draw_banners(pane, client.hud(), 0);
    for (const shown::Menu& menu : client.menus()) {
      if (menu.name == overlays.menu)
        draw_menu(pane.part({0, std::min(top, pane.rows() / 2)}, pane.size()), menu,
                  overlays.menu_entry);
    }
  } else if (overlays.page == Page::scores || !match_word(client, "result").empty()) {
    draw_scores(pane, client);
  } else {
    draw_banners(pane, client.hud(), pane.rows() / 4);
  }
}

}  // namespace

void Screen::update(client::Client& client, const shown::View& view, client::Time now) {
  if (!state_since_ || state_ != client.status().state) state_since_ = now;
  state_ = client.status().state;
  for (const shown::ChatLine& line : client.take_chat()) chat_.add(chat_entry(client, line, now));
  // The map has these already.
  client.take_tile_changes();
  if (state_ != client::State::playing) return;
  world_.update(client, view);
  for (const shown::Event& event : client.take_events()) {
    const EventLook* look = client.game().event_look(event.name);
    if (look != nullptr) world_.add_effect(event, *look, view.tick);
    if (event.text.empty()) continue;
    const Color color = look != nullptr && look->color != theme::bright ? look->color : theme::text;
    const bool own = concerns(event, client, view.you);
    events_.add(
        {event.text, {.color = own ? theme::accent : color, .bold = own}, now + event_life});
  }
}

void Screen::notify(std::string text, client::Time now) {
  chat_.add({std::move(text), {theme::accent}, now + chat_life});
}

std::optional<double> Screen::timeline_share_under(Point point) const {
  const int along = point.column - timeline_start_.column;
  if (point.row != timeline_start_.row || along < 0 || along >= timeline_columns_)
    return std::nullopt;
  return static_cast<double>(along) / std::max(timeline_columns_ - 1, 1);
}

void Screen::draw_sidebar(const Pane& pane, const client::Client& client, const shown::View& view,
                          bool minimap) const {
  pane.fill(theme::panel);
  const int columns = pane.columns() - 2;
  int row = 0;
  if (minimap) {
    const Size size = minimap_size(client.map(), {columns, pane.rows() * 2 / 5});
    draw_minimap(pane.part({1 + (columns - size.columns) / 2, 0}, size), client, view,
                 world_.fog());
    row = size.rows + 1;
  }
  const Scoreboard scoreboard(client);
  const int rows = std::min(scoreboard.size(pane).rows, pane.rows() - row - feed_rows - 1);
  scoreboard.draw(pane.part({1, row}, {columns, rows}));
  events_.draw(pane.part({0, row + rows + 1}, pane.size()), Feed::Corner::bottom_left, {});
}

void Screen::draw_match(const Pane& whole, const client::Client& client, const shown::View& view,
                        Overlays& overlays, client::Time now) {
  hud_.update(whole, client.hud(), view.tick, client.game().tick_rate);
  const int columns = whole.columns();
  const int bar_rows = client.timeline().recording ? 3 : 2;
  const Pane middle = whole.part({0, 1}, {columns, whole.rows() - hud_.rows() - bar_rows});
  const bool wide = columns >= min_map_columns + sidebar_columns;
  const bool inspects = static_cast<bool>(client.inspection().entity);
  const int side_columns = inspects ? inspector_columns(columns) : wide ? sidebar_columns : 0;
  const Pane field = middle.part({}, {columns - side_columns, middle.rows()});
  const bool minimap = !inspects && wide != overlays.minimap_toggled;

  draw_title_bar(whole.part({}, {columns, 1}), client);
  world_.draw(field, client, view, overlays.cursor);
  if (overlays.crosshair) {
    field.write({overlays.crosshair->column, overlays.crosshair->row - field.origin().row}, "+",
                {.color = theme::accent, .bold = true});
  }
  if (inspects) {
    const int most = draw_inspector(middle.part({field.columns(), 0}, middle.size()),
                                    client.inspection(), overlays.inspector_scroll);
    overlays.inspector_scroll = std::min(overlays.inspector_scroll, most);
  } else if (wide) {
    draw_sidebar(middle.part({field.columns(), 0}, middle.size()), client, view, minimap);
  } else {
    events_.draw(field.part({}, {columns, feed_rows}), Feed::Corner::top_right, now);
  }
  if (minimap && !wide) {
    const Size size = minimap_size(client.map(), floating_minimap);
    draw_minimap(field.part({columns - size.columns, field.rows() - size.rows}, size), client, view,
                 world_.fog());
  }
  const int lines = overlays.typing ? field.rows() / 2 : chat_rows;
  chat_.draw(field.part({0, field.rows() - lines}, field.size()), Feed::Corner::bottom_left,
             overlays.typing ? std::nullopt : std::optional(now));
  if (overlays.network) draw_network(field, client.statistics());

  hud_.draw(whole.part({0, 1 + middle.rows()}, {columns, hud_.rows()}));
  if (client.timeline().recording) {
    const Pane bar = draw_timeline(whole.part({0, whole.rows() - 2}, {columns, 1}),
                                   client.timeline(), view.tick, client.game().tick_rate);
    timeline_start_ = bar.origin();
    timeline_columns_ = bar.columns();
  }
  const Pane bottom = whole.part({0, whole.rows() - 1}, {columns, 1});
  bottom.fill(theme::panel);
  if (overlays.typing) {
    draw_typing(bottom, *overlays.typing, overlays.to_team);
  } else if (overlays.cursor) {
    draw_hints(bottom, cursor_hints(*overlays.cursor));
  } else {
    draw_hints(bottom, overlays.brief_hints);
  }
  if (state_ == client::State::playing)
    draw_page(overlays.page == Overlays::Page::help ? whole : field, client, overlays);
}

void Screen::draw(Canvas& canvas, const client::Client& client, const shown::View& view,
                  Overlays& overlays, client::Time now) {
  const Pane whole(canvas);
  if (whole.columns() < min_size.columns || whole.rows() < min_size.rows) {
    draw_too_small(whole, min_size);
    return;
  }
  if (state_ == client::State::playing) {
    draw_match(whole, client, view, overlays, now);
    last_match_ = canvas;
    return;
  }
  const client::Duration waited = now - state_since_.value_or(now);
  if (last_match_ && last_match_->size() == canvas.size()) {
    canvas = *last_match_;
    if (state_ == client::State::loading && waited < brief_load) return;
  }
  draw_status(whole, client.status(), server_, waited);
}

}  // namespace sametick::display
