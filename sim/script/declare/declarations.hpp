#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/script/declare/load_game.hpp"
#include "sim/script/sandbox/copied_value.hpp"

// The load-time half of the Lua API. A call of `game.kind` or the like only notes its table. All
// are read once the scripts have run, so that their order does not matter.

namespace sametick {

struct Declaration {
  /// The function's own name, such as "kind".
  std::string what;
  /// Empty for those that have none, such as `game.hud`.
  std::string name;
  CopiedValue table;
  /// `file:line`.
  std::string place;
};

/// Makes the table that `game.settings` returns, on top of the stack. Takes out of `overrides`
/// those that it uses, and adds the names of its settings to `known`.
void push_settings(lua_State* lua, const CopiedValue& table,
                   std::map<std::string, std::string>& overrides, std::vector<std::string>& known);

inline constexpr std::size_t max_label_characters = 64;
inline constexpr std::size_t max_line_characters = 256;

/// The name of a key on the keyboard.
std::string read_key(const CopiedValue& key);
/// Reads the type, bounds and default of a state or an argument. With `typed`, the spec has a type
/// already. Returns whether it is declared to be a player.
bool read_spec(StateSpec& spec, const CopiedValue& given, Fields& fields, bool typed);

/// A reference, with what is declared of the value that it leads to.
struct Referred {
  Reference reference;
  StateSpec spec;
};
/// Throws Error unless there is such a state that somebody may see.
const StateSpec& referred_state(const Rules& rules, Reference::Of of, std::string_view name);
/// Of the items of a list or a map.
StateSpec item_spec(const StateSpec& items);

/// Turns declarations into a game. Each `declare_` function throws Error for a mistake.
class GameBuilder {
 public:
  GameBuilder(Sandbox& sandbox, const MatchSetup& setup, const MatchHost& host);

  /// Adds what is wrong to `problems`, each with its file and line.
  LoadedGame build(const std::vector<Declaration>& declarations,
                   std::vector<std::string>& problems);

  // declare_match.cpp
  void declare_about(const Declaration& declaration);
  void declare_team(const Declaration& declaration);
  void declare_button(const Declaration& declaration);
  void declare_tile(const Declaration& declaration);
  void declare_map(const Declaration& declaration);
  void declare_leaderboard(const Declaration& declaration);
  void declare_migration(const Declaration& declaration);
  void declare_choice(const Declaration& declaration);

  // declare_kinds.cpp
  void declare_thinker(const Declaration& declaration);
  void declare_player(const Declaration& declaration);
  void declare_match(const Declaration& declaration);
  void declare_kind(const Declaration& declaration);

  // declare_screen.cpp
  void declare_event(const Declaration& declaration);
  void declare_hud(const Declaration& declaration);
  void declare_scoreboard(const Declaration& declaration);

  // declare_menus.cpp
  void declare_menu(const Declaration& declaration);

 private:
  enum class Arguments : bool { plain, touch };
  enum class Braces : bool { are_blanks, may_be_text };

  /// Makes a Function of a Lua function, or of the name of one of the host's.
  Function function(const CopiedValue& given, Arguments arguments = Arguments::plain);
  /// Registers it, and returns the name. For `false`, there is none.
  std::string add_function(std::string name, const CopiedValue& given,
                           Arguments arguments = Arguments::plain);
  std::int64_t ticks(const CopiedValue& seconds) const;
  Audience audience(const CopiedValue& given) const;
  void read_saved(StateSpec& spec, const Kind& kind, const CopiedValue& given) const;
  void read_states(Kind& kind, Fields& fields);
  void read_behaviour(Kind& kind, Fields& fields);
  void read_appearance(Kind& kind, Fields& fields) const;
  /// The kind that another extends, declared first if need be.
  const Kind& parent(const CopiedValue& name);
  void read_audiences(StateSpec& spec, const CopiedValue& given) const;
  void read_kind_display(const Kind& kind, Fields& fields);
  void read_pointing(const Choice& choice, Fields& fields);
  // In these four, `items` is the list or map that `item` and `key` are of, if there is one.
  Referred reference(const CopiedValue& given, std::string_view text,
                     const StateSpec* items = nullptr) const;
  Template text_template(const CopiedValue& given, const StateSpec* items = nullptr,
                         Braces braces = Braces::are_blanks) const;
  Condition condition(Fields& fields, const StateSpec* items = nullptr) const;
  void add_tests(Condition& condition, const CopiedValue& given, bool negated,
                 const StateSpec* items) const;
  HudItem hud_item(const CopiedValue& given) const;
  MenuEntry menu_entry(const CopiedValue& given) const;
  void order_buttons();
  void choose_rotation();

  void declare(const Declaration& declaration);
  std::string place_of(const Declaration& declaration, std::string_view path) const;

  Sandbox& sandbox_;
  const MatchSetup& setup_;
  const MatchHost& host_;
  LoadedGame loaded_;
  Game& game_ = loaded_.game;
  Rules& rules_ = loaded_.rules;
  const std::vector<Declaration>* declarations_ = nullptr;
  std::vector<std::string>* problems_ = nullptr;
  std::set<const Declaration*> begun_;
  /// How many kinds are waiting for the one that they extend.
  int extending_ = 0;
};

}  // namespace sametick
