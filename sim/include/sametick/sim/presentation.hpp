#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sametick/sim/look.hpp>
#include <sametick/sim/value.hpp>

// How a game is shown and played, as plain data. None of it affects the simulation.

namespace sametick {

/// Something of the world's that a player's screen shows, as in `player.score`. It is looked up for
/// each viewer, and is unset if there is no such entity or the viewer is not in the state's
/// audience.
struct Reference {
  enum class Of : std::uint8_t {
    match,
    /// The viewer's seat.
    player,
    /// The entity that the viewer controls.
    entity,
    /// Of the list or map that a line or an entry is made for. A list's keys count from 1.
    item,
    key,
  };
  enum class What : std::uint8_t {
    state,
    /// When the timer `name` is due. Unset if it is not running.
    timer,
    player_name,
    team,
  };

  Of of = Of::match;
  What what = What::state;
  Name name;
  /// Further steps, as Value::at takes them. From an entity, a text leads to that state of its own.
  List path;
  /// Whether the path goes through an entity.
  bool leaves_viewer = false;

  friend bool operator==(const Reference&, const Reference&) = default;
};

/// A text with blanks, as in `Ammo {entity.ammo}`: each piece is its `text` and then its `blank`.
struct TextPiece {
  std::string text;
  std::optional<Reference> blank;

  friend bool operator==(const TextPiece&, const TextPiece&) = default;
};
using Template = std::vector<TextPiece>;

/// Whether something is shown to a viewer. A reference holds if it is set, and is not false, zero,
/// empty or a null entity.
struct Condition {
  /// Of `left` with `right` or, without that, with `constant`. Only numbers are less or greater.
  struct Comparison {
    Reference left;
    std::optional<Reference> right;
    Value constant;
    bool if_less = false;
    bool if_equal = false;
    bool if_greater = false;
    bool negated = false;

    friend bool operator==(const Comparison&, const Comparison&) = default;
  };

  std::vector<Reference> when;
  std::vector<Reference> unless;
  /// About the viewer's own seat.
  Audience audience;
  std::vector<Comparison> comparisons;

  friend bool operator==(const Condition&, const Condition&) = default;
};

struct HudItem {
  static constexpr std::size_t max_items = 64;

  enum class Type : std::uint8_t { text, bar, list, banner, countdown };

  Type type = Type::text;
  /// May be empty.
  std::string label;
  /// For a text or a banner. The item is hidden while one of its blanks is unset, or it is empty.
  /// For a list, it words each item, if it is given.
  Template text;
  /// A bar's number, a list's list, or a countdown's timer. The item is hidden while this is unset.
  Reference value;
  /// When a bar is full: at `full_at` if that is given, and otherwise at `full`.
  std::int64_t full = 100;
  std::optional<Reference> full_at;
  Color color = 0xffffff;
  Condition shown;

  friend bool operator==(const HudItem&, const HudItem&) = default;
};

struct Button {
  Name name;
  std::string label;
  /// Default keys: a printable character, or `space`, `enter`, `tab`, `backspace`, `mouse_left` or
  /// `mouse_right`.
  std::vector<std::string> keys;

  friend bool operator==(const Button&, const Button&) = default;
};

struct MenuEntry {
  std::string label;
  /// One of Rules::choices, or empty for an entry that only informs.
  Name choice;
  List arguments;
  /// Stands for one entry per player, labelled with the player's name. That player's seat goes
  /// before the other arguments.
  bool each_player = false;
  /// If not empty, only for the players whose state of this name holds, as far as the viewer may
  /// see.
  Name where;
  Condition shown;
  /// If not empty, this stands in for `label`.
  Template label_blanks;
  /// Stands for one entry per item of a list or map. The item's key goes before the other
  /// arguments.
  std::optional<Reference> each;
  /// Goes before the other arguments, in place of such a key or seat.
  std::optional<Reference> pass;
  Condition enabled;

  friend bool operator==(const MenuEntry&, const MenuEntry&) = default;
};

struct Menu {
  static constexpr std::size_t max_menus = 16;
  static constexpr std::size_t max_entries = 64;

  enum class Position : std::uint8_t { center, top, bottom, left, right };

  Name name;
  std::string title;
  /// The key that opens it. Without one, it opens by itself whenever it comes to be shown.
  std::string key;
  Condition shown;
  std::vector<MenuEntry> entries;
  /// If not empty, this stands in for `title`.
  Template title_blanks;
  /// The paragraphs above the entries.
  std::vector<HudItem> text;
  Position position = Position::center;
  /// Otherwise it closes when an entry is picked.
  bool stays_open = false;
  /// The choice that is sent when the player closes it, or empty.
  Name on_close;

  friend bool operator==(const Menu&, const Menu&) = default;
};

/// A choice whose last arguments the player gives with the mouse, or with a cursor.
struct Pointing {
  /// The middle of a cell; an entity; or the top left and the bottom right corner of some cells.
  enum class Target : std::uint8_t { cell, entity, box };

  Name choice;
  Target target = Target::cell;
  std::string label;
  /// Those that start it, as a button has them. A menu's entry can start it too.
  std::vector<std::string> keys;

  friend bool operator==(const Pointing&, const Pointing&) = default;
};

/// How an entity looks to those who see that one of its flag states is true.
struct StateLook {
  Name state;
  Look look;

  friend bool operator==(const StateLook&, const StateLook&) = default;
};

struct KindDisplay {
  Name name;
  /// How far the player who owns such an entity sees from it.
  Fixed sight;
  /// The first that holds counts.
  std::vector<StateLook> looks;

  friend bool operator==(const KindDisplay&, const KindDisplay&) = default;
};

/// A state of the players'. The scoreboard is sorted by its first column, highest first.
struct ScoreColumn {
  std::string label;
  Name state;

  friend bool operator==(const ScoreColumn&, const ScoreColumn&) = default;
};

struct TeamLook {
  Name name;
  Color color = 0xffffff;

  friend bool operator==(const TeamLook&, const TeamLook&) = default;
};

/// How the events of one name are shown.
struct EventLook {
  Name name;
  /// A line for the feed, in which `{field}` stands for a field of the event: for a seat, or an
  /// entity that a seat controls, the player's name. Empty for none.
  std::string text;
  Color color = 0xffffff;
  /// Glyphs shown one after another at the event's place. Empty for none.
  std::vector<std::string> frames;
  int ticks_per_frame = 2;
  /// They fill a circle this large. An event's own field `radius` overrides it. If the event has a
  /// vector field `from`, they fill the line from there to its place instead.
  Fixed radius;

  friend bool operator==(const EventLook&, const EventLook&) = default;
};

struct Presentation {
  std::string title;
  /// A few lines on how to play.
  std::string help;
  /// Whether walls hide entities, and events that have a place, from players.
  bool line_of_sight = false;
  /// In the order of their bits in Input::buttons. One with an empty name is a bit that is not
  /// used.
  std::vector<Button> buttons;
  std::vector<TeamLook> teams;
  std::vector<HudItem> hud;
  std::vector<Menu> menus;
  std::vector<ScoreColumn> scoreboard;
  std::vector<EventLook> events;
  /// Whether a room of this game takes spectators, unless its host says otherwise.
  bool spectators = true;
  std::vector<Pointing> pointings;
  /// Only for the kinds that need one.
  std::vector<KindDisplay> kinds;

  friend bool operator==(const Presentation&, const Presentation&) = default;
};

}  // namespace sametick
