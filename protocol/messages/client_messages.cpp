#include "protocol/messages/client_messages.hpp"

#include <messages_generated.h>

#include "base/text/message.hpp"
#include "base/text/utf8.hpp"
#include "protocol/messages/codec.hpp"

namespace sametick::replication {

net::Bytes encode_join_request(const JoinRequest& request) {
  Builder builder;
  const auto room = write_text(builder, request.room);
  const auto name = write_text(builder, request.name);
  const auto password = write_text(builder, request.password);
  return finish(builder, wire::CreateJoinRequest(builder, room, name, password, request.spectate,
                                                 request.list_rooms));
}

JoinRequest read_join_request(net::ByteView bytes) {
  Reader reader(bytes);
  const auto& table = reader.root<wire::JoinRequest>();
  return {reader.text(table.room()), std::string(reader.raw_text(table.name())),
          std::string(reader.raw_text(table.password())), table.spectate(), table.list_rooms()};
}

std::optional<std::string> name_problem(std::string_view name) {
  if (name.empty() || character_count(name) > max_name_characters)
    return join_text("a name has 1 to ", max_name_characters, " characters");
  if (printable(name) != name) return "a name must be UTF-8, with no control characters";
  if (name.front() == ' ' || name.back() == ' ') return "a name cannot start or end with a space";
  return std::nullopt;
}

net::Bytes encode_client_message(const ClientMessage& message) {
  Builder builder;
  const auto wrap = [&]<typename Table>(Offset<Table> body) {
    return finish(builder, wire::CreateClientMessage(
                               builder, wire::ClientBodyTraits<Table>::enum_value, body.Union()));
  };
  if (const auto* say = std::get_if<Say>(&message))
    return wrap(wire::CreateSay(builder, write_text(builder, say->text), say->team_only));
  if (const auto* chosen = std::get_if<Chosen>(&message)) {
    const auto choice = write_text(builder, chosen->choice.view());
    return wrap(wire::CreateChoose(builder, choice, write_values(builder, chosen->arguments)));
  }
  if (const auto* playback = std::get_if<shown::PlaybackRequest>(&message)) {
    return wrap(wire::CreatePlayback(builder, static_cast<wire::PlaybackAction>(playback->action),
                                     playback->ticks, playback->speed));
  }
  if (const auto* inspect = std::get_if<shown::InspectRequest>(&message)) {
    const wire::Point place = point_of(inspect->place);
    return wrap(wire::CreateInspect(builder, static_cast<wire::InspectAction>(inspect->action),
                                    inspect->entity.value, &place));
  }
  return finish(builder, wire::CreateClientMessage(builder));
}

ClientMessage read_client_message(net::ByteView bytes) {
  Reader reader(bytes);
  const auto& message = reader.root<wire::ClientMessage>();
  if (const wire::Say* say = message.body_as_Say()) {
    const std::string text = reader.text(say->text());
    return Say{std::string(first_characters(text, shown::ChatLine::max_characters)),
               say->team_only()};
  }
  if (const wire::Choose* choose = message.body_as_Choose())
    return Chosen{reader.name(choose->choice()), reader.values(choose->arguments())};
  if (const wire::Playback* playback = message.body_as_Playback()) {
    if (playback->action() > wire::PlaybackAction::MAX) return {};
    require(playback->speed() > 0 && playback->speed() <= shown::Timeline::max_speed,
            "the speed is out of range");
    require(playback->ticks() >= -max_tick && playback->ticks() <= max_tick,
            "a tick is out of range");
    return shown::PlaybackRequest{static_cast<shown::PlaybackRequest::Action>(playback->action()),
                                  playback->ticks(), playback->speed()};
  }
  if (const wire::Inspect* inspect = message.body_as_Inspect();
      inspect != nullptr && inspect->action() <= wire::InspectAction::MAX) {
    return shown::InspectRequest{
        static_cast<shown::InspectRequest::Action>(inspect->action()),
        {inspect->entity()},
        inspect->place() != nullptr ? vector_of(*inspect->place()) : Vec{}};
  }
  return {};
}

}  // namespace sametick::replication
