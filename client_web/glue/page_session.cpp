#include "client_web/glue/page_session.hpp"

#include <cmath>
#include <utility>

namespace sametick::web {
namespace {

using controls::InputEvent;

Vec vec_of(const Json& pair) {
  return {Fixed::from_double(pair.at(0).get<double>()),
          Fixed::from_double(pair.at(1).get<double>())};
}

InputEvent::Type event_type(const Json& phase) {
  if (phase == "press") return InputEvent::Type::press;
  if (phase == "repeat") return InputEvent::Type::repeat;
  return phase == "release" ? InputEvent::Type::release : InputEvent::Type::mouse_move;
}

}  // namespace

// A WebSocket leads to one server, so the address is never used. page/messages.ts keeps it out of
// what the player reads.
PageSession::PageSession(client::Time now, const client::Options& options)
    : client_(now, options, {{"0.0.0.0", 0}}) {}

void PageSession::perform(const Json& command, client::Time now) {
  const Json& type = command.at("type");
  display::Overlays& overlays = controls_.overlays();
  // Without play, esc would leave the match.
  const bool plays = client_.status().state == client::State::playing;
  if (type == "input") {
    handle_input(command, now);
  } else if (type == "sticks") {
    controls_.set_sticks(vec_of(command.at("move")), vec_of(command.at("aim")));
  } else if (type == "release_all") {
    controls_.handle({.type = InputEvent::Type::focus_lost}, now);
  } else if (type == "select" || type == "pick") {
    overlays.menu_entry = command.at("entry").get<std::size_t>();
    if (type == "pick" && overlays.page == display::Overlays::Page::menu) press("enter", now);
  } else if (type == "close") {
    if (plays && (overlays.page != display::Overlays::Page::none || overlays.cursor ||
                  client_.inspection().entity))
      press("esc", now);
  } else if (type == "start_chat") {
    controls_.handle({.type = InputEvent::Type::focus_lost}, now);
    overlays.typing.emplace();
    overlays.to_team = false;
  } else if (type == "end_chat") {
    const auto text = command.at("text").get<std::string>();
    if (!text.empty() && !client_.chat(text, command.at("toTeam").get<bool>()))
      throw Error("there is no connection");
    overlays.typing.reset();
  } else if (type == "open") {
    const Json& page = command.at("page");
    if (plays && overlays.page == display::Overlays::Page::menu) press("esc", now);
    overlays.page = page == "help"     ? display::Overlays::Page::help
                    : page == "scores" ? display::Overlays::Page::scores
                                       : display::Overlays::Page::leave;
  } else if (type == "toggle_minimap") {
    overlays.minimap_toggled = !overlays.minimap_toggled;
  } else if (type == "leave") {
    client_.leave();
  }
}

void PageSession::handle_input(const Json& command, client::Time now) {
  InputEvent event{.type = event_type(command.at("phase")),
                   .key = command.at("key").get<std::string>(),
                   .bare_key = command.at("bareKey").get<std::string>()};
  if (const auto place = command.find("place"); place != command.end()) {
    const double column = place->at(0).get<double>();
    const double row = place->at(1).get<double>();
    event.point = {static_cast<int>(std::floor(column)), static_cast<int>(std::floor(row))};
    layer_.set_pointer({column - event.point->column, row - event.point->row});
    // A drag scrubs along the timeline, and is otherwise a move.
    if (event.type == InputEvent::Type::repeat && !screen_.timeline_share_under(*event.point))
      event.type = InputEvent::Type::mouse_move;
  }
  controls_.handle(event, now);
}

void PageSession::press(const char* key, client::Time now) {
  controls_.handle({.key = key, .bare_key = key}, now);
  controls_.handle({.type = InputEvent::Type::release, .key = key, .bare_key = key}, now);
}

const std::int32_t* PageSession::frame(display::Size size, int cell, client::Time now) {
  controls_.update(true, now);
  const shown::View& view = client_.frame(now);
  screen_.update(client_, view, now);
  for (Json& line : chat_json(screen_.take_chat(), now))
    changes_["chat"].push_back(std::move(line));
  const bool plays = client_.status().state == client::State::playing;
  const bool draws = plays && size.columns > 0 && size.rows > 0;
  layer_.set_screen_cell(cell);
  if (draws) draw(view, size, now);
  controls_.observe(view, now);
  if (controls_.wants_to_leave()) client_.leave();

  publish("overlays", overlays_json(controls_.overlays()));
  if (plays) {
    publish("controls", controls_json(client_, controls_));
    publish("headline", headline(client_, controls_.overlays()));
    publish_menu();
  }
  return draws ? picture_.encode(canvas_, size.rows, layer_) : nullptr;
}

void PageSession::draw(const shown::View& view, display::Size size, client::Time now) {
  // The page has its own dialogs and mouse pointer, and its own bar in place of the last row.
  display::Overlays drawn = controls_.overlays();
  if (drawn.page != display::Overlays::Page::scores) drawn.page = display::Overlays::Page::none;
  drawn.crosshair.reset();
  canvas_ = display::Canvas({size.columns, size.rows + 1}, false);
  screen_.draw(canvas_, client_, view, drawn, now);
  display::Pane(canvas_).part({0, size.rows}, canvas_.size()).fill(display::theme::panel);
  controls_.overlays().inspector_scroll = drawn.inspector_scroll;
}

void PageSession::publish(const char* part, Json value) {
  if (published_[part] == value) return;
  published_[part] = value;
  changes_[part] = std::move(value);
}

void PageSession::publish_menu() {
  const display::Overlays& overlays = controls_.overlays();
  if (overlays.page != display::Overlays::Page::menu) return;
  for (const shown::Menu& menu : client_.menus()) {
    if (menu.name != overlays.menu || menu == published_menu_) continue;
    published_menu_ = menu;
    changes_["menu"] = menu_json(menu);
  }
}

Json PageSession::take_changes() {
  publish("status", status_json(client_));
  return std::exchange(changes_, Json::object());
}

}  // namespace sametick::web
