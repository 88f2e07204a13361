#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/cli/exit_status.hpp"
#include "base/json/json_text.hpp"
#include "base/text/utf8.hpp"
#include "server/commands/console_host.hpp"
#include "server/commands/progress_line.hpp"
#include "server/commands/replay_input.hpp"
#include "sim/json/value_json.hpp"

namespace sametick {
namespace {

using DumpJson = nlohmann::ordered_json;

DumpJson entity_json(const World& world, const SavedEntity& entity, bool on_map) {
  DumpJson json{{"id", entity.id.value}, {"kind", entity.kind.str()}};
  if (on_map) {
    json["x"] = world.position(entity.id).x.to_double();
    json["y"] = world.position(entity.id).y.to_double();
  }
  // A save has the states last.
  const std::size_t engine_fields = entity.fields.size() - world.states(entity.id).size();
  json["states"] = json["fields"] = DumpJson::object();
  for (std::size_t i = 0; i < entity.fields.size(); ++i) {
    json[i < engine_fields ? "fields" : "states"][entity.fields[i].name] =
        json_of(entity.fields[i].value);
  }
  return json;
}

void print_state_json(const World& world, const SavedWorld& saved) {
  DumpJson json{{"tick", saved.tick.count},     {"checksum", checksum_text(saved.checksum)},
                {"width", saved.width},         {"height", saved.height},
                {"fields", DumpJson::object()}, {"match", nullptr},
                {"players", DumpJson::array()}, {"entities", DumpJson::array()}};
  for (const SavedField& field : saved.fields) json["fields"][field.name] = json_of(field.value);
  json["fields"]["seed"] = static_cast<std::uint64_t>(saved.fields.front().value.integer());
  for (const SavedEntity& entity : saved.entities) {
    if (entity.id == world.match()) {
      json["match"] = entity_json(world, entity, false);
    } else if (entity.kind == world.rules().seat.name) {
      json["players"].push_back(entity_json(world, entity, false));
    } else {
      json["entities"].push_back(entity_json(world, entity, true));
    }
  }
  print_json(json);
}

void print_state_text(const SavedWorld& saved) {
  const auto print_fields = [](const std::vector<SavedField>& fields) {
    for (const SavedField& field : fields)
      fmt::print("  {} = {}\n", printable(field.name), to_string(field.value));
  };
  fmt::print("tick {}, checksum {}, {} x {} tiles\n", saved.tick.count,
             checksum_text(saved.checksum), saved.width, saved.height);
  print_fields(saved.fields);
  for (const SavedEntity& entity : saved.entities) {
    fmt::print("{} {}\n", printable(entity.kind.view()), entity.id.value);
    print_fields(entity.fields);
  }
}

DumpJson saved_json(const std::vector<Field>& saved) {
  DumpJson states = DumpJson::object();
  for (const Field& state : saved) states[state.name.str()] = json_of(state.value);
  return states;
}

void add_command_fields(DumpJson& json, const Command& command, const MatchSetup& setup) {
  const auto button_names = [&](unsigned bits) {
    DumpJson names = DumpJson::array();
    for (std::size_t bit = 0; bit < setup.buttons.size() && bit < Input::max_buttons; ++bit) {
      if ((bits >> bit & 1) != 0) names.push_back(setup.buttons[bit]);
    }
    return names;
  };
  if (const auto* set = std::get_if<SetInput>(&command)) {
    json.update({{"type", "input"},
                 {"player", set->player},
                 {"move", json_of(set->input.move())},
                 {"aim", json_of(set->input.aim())},
                 {"buttons", button_names(set->input.buttons)},
                 {"taps", button_names(set->input.taps)}});
  } else if (const auto* join = std::get_if<Join>(&command)) {
    json.update({{"type", "join"},
                 {"player", join->player},
                 {"name", join->name},
                 {"identity", join->identity},
                 {"bot", join->bot}});
    if (!join->saved.empty()) json["saved"] = saved_json(join->saved);
  } else if (const auto* load = std::get_if<LoadSaved>(&command)) {
    json.update({{"type", "reload"}, {"player", load->player}, {"saved", saved_json(load->saved)}});
  } else if (const auto* page = std::get_if<SetRanks>(&command)) {
    json.update({{"type", "ranks"}, {"name", page->board.str()}, {"ranks", DumpJson::array()}});
    if (page->player) json["player"] = *page->player;
    for (const Rank& rank : page->ranks)
      json["ranks"].push_back(
          {{"place", rank.place}, {"name", rank.name}, {"value", json_of(rank.value)}});
  } else if (const auto* late = std::get_if<SetLag>(&command)) {
    json.update({{"type", "lag"}, {"player", late->player}, {"ticks", json_of(Value(late->lag))}});
  } else if (const auto* leave = std::get_if<Leave>(&command)) {
    json.update({{"type", "leave"}, {"player", leave->player}});
  } else if (const auto* choose = std::get_if<Choose>(&command)) {
    json.update({{"type", "choice"},
                 {"player", choose->player},
                 {"name", choose->choice.str()},
                 {"arguments", json_of(choose->arguments)}});
  } else {
    const auto& operate = std::get<Operate>(command);
    json.update({{"type", "operator"},
                 {"name", operate.action.str()},
                 {"arguments", json_of(operate.arguments)}});
  }
}

void print_commands(const replay::Cursor& cursor) {
  for (const Command& command : cursor.commands()) {
    DumpJson json{{"tick", cursor.tick().count}};
    add_command_fields(json, command, cursor.recording().header().setup);
    print_json(json);
  }
}

void print_events(const Report& report) {
  for (const Event& event : report.events) {
    DumpJson json{{"tick", report.tick.count}, {"type", "event"}, {"name", event.name.str()}};
    if (event.position)
      json.update({{"x", event.position->x.to_double()}, {"y", event.position->y.to_double()}});
    json["fields"] = DumpJson::object();
    for (const Field& field : event.fields) json["fields"][field.name.str()] = json_of(field.value);
    print_json(json);
  }
  for (const Fault& fault : report.faults) {
    print_json({{"tick", report.tick.count},
                {"type", "error"},
                {"entity", json_of(fault.entity)},
                {"kind", fault.kind.str()},
                {"message", fault.message}});
  }
}

int dump_lines(const ReplayDumpOptions& options) {
  const bool one_tick = options.tick != TickRange::unset;
  const RecordingPart part =
      open_part(options.file, one_tick ? TickRange{options.tick, options.tick} : options.range);
  // What happened in the range's first tick is part of it.
  const Tick before = part.first + -1;
  if (!options.events) {
    replay::Cursor cursor(part.recording, before);
    for (cursor.advance_to(before); cursor.tick() < part.last;) {
      cursor.advance();
      print_commands(cursor);
    }
    return exit_status::success;
  }
  replay::Playback playback(part.recording, {.host = quiet_host(options.functions)});
  playback.seek(before);
  ProgressLine progress("playing", part.first, part.last);
  const replay::Progress tell = progress.reporter();
  while (runs_as_recorded(playback)) {
    if (playback.tick() == part.last) return exit_status::success;
    const Report& report = playback.step();
    if (options.commands) print_commands(playback.recorded());
    if (!playback.first_difference()) print_events(report);
    tell(report.tick);
  }
  return exit_status::failure;
}

}  // namespace

int run_replay_dump(const ReplayDumpOptions& options) {
  if (options.events || options.commands) return dump_lines(options);
  if (options.range.from != TickRange::unset || options.range.to != TickRange::unset)
    throw Error("--from and --to go with --events or --commands; for the state, give --tick");
  const RecordingPart part = open_part(options.file, {.to = options.tick});
  replay::Playback playback(part.recording, {.host = quiet_host(options.functions)});
  playback.seek(part.last, ProgressLine("playing", part.first, part.last).reporter());
  if (!runs_as_recorded(playback)) return exit_status::failure;
  const SavedWorld saved = playback.world().save();
  if (options.json) {
    print_state_json(playback.world(), saved);
  } else {
    print_state_text(saved);
  }
  return exit_status::success;
}

}  // namespace sametick
