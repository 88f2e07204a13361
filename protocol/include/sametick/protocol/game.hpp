#pragma once

#include <string>
#include <vector>

#include <sametick/sim/presentation.hpp>

/// What a server shows a client. Every text and name in it is UTF-8 without control characters, so
/// it is safe to print. The one exception is Game::help, which may hold line feeds.
namespace sametick::shown {

struct Kind {
  Name name;
  Look look;
  std::vector<Animation> animations;
  /// Half of its body's width and height. Zero if it has no body.
  Vec half_size;
  /// Those that some player may see. Only the name, the types and `initial` are filled in, and
  /// `initial` only if everyone may see the state.
  std::vector<StateSpec> states;
  /// Entity::look is the first of these whose state is true, if there is one.
  std::vector<StateLook> looks;
};

struct Choice {
  Name name;
  std::vector<StateSpec> arguments;
};

/// All that a client knows of a game's rules.
struct Game {
  std::string title;
  std::string help;
  int tick_rate = 30;
  /// Whether walls hide entities from players. Tiles are never hidden.
  bool line_of_sight = false;
  /// The first two are the match's and the seats', which are never on the map.
  std::vector<Kind> kinds;
  /// Indexed by a map's cells.
  std::vector<TileType> tiles;
  std::vector<TeamLook> teams;
  /// In the order of their bits in Input::buttons. One with an empty name is not used.
  std::vector<Button> buttons;
  std::vector<EventLook> events;
  std::vector<Choice> choices;
  /// The columns of Player::scores.
  std::vector<ScoreColumn> scoreboard;
  std::vector<Pointing> pointings;
  /// Whether the server is to be told which moment the player saw.
  bool compensates_lag = false;

  // Each gives null for a name that the game does not list.
  const EventLook* event_look(const Name& event) const;
  const TeamLook* team_look(const Name& team) const;
};

}  // namespace sametick::shown
