#pragma once

#include <set>

#include <sametick/sim/world.hpp>

#include "sim/content/map/map.hpp"
#include "sim/script/game/match_setup.hpp"

namespace sametick {

/// What a map means in a game: its tiles, and the entities to spawn on them.
class Placement {
 public:
  /// Both must outlive it.
  Placement(const Map& map, const Rules& rules);

  const MapFindings& findings() const { return findings_; }
  /// Clears the world, and lays the map out in it. There must be no problem among the findings.
  void apply(World& world) const;
  /// Makes, in a world that was laid out from an earlier version of the map, the edits since. With
  /// no such version, the world's tiles stand in for it, and its entities stay as they are.
  void apply_edits(const Placement* earlier, World& world) const;

 private:
  /// An entity to spawn, or with no kind, none.
  struct Recipe {
    Name kind;
    Name team;
    Fixed facing;
    std::vector<Field> states;

    friend bool operator==(const Recipe&, const Recipe&) = default;
  };

  const Kind* find_kind(std::string_view name) const;
  std::optional<TileIndex> find_tile(std::string_view name) const;
  void add_symbol(const MapSymbol& symbol);
  /// With `strict`, a property that the kind lacks is a problem, and otherwise a warning.
  Recipe recipe(const Kind& kind, const std::vector<MapProperty>& properties,
                const std::string& place, bool strict);
  /// The spawn point that a name stands for, as "Spawn Point" or "red_start" does, if any.
  std::optional<Recipe> spawn_point_named(std::string_view name,
                                          const std::vector<MapProperty>& properties,
                                          const std::string& place);
  void add_objects();
  void report_what_is_left_out();
  std::vector<TileIndex> cells() const;
  const Name& tile_at(std::size_t cell) const;
  /// In the order in which they are spawned.
  std::vector<std::pair<Recipe, Vec>> entities() const;
  static void spawn(World& world, const Recipe& recipe, Vec position);

  const Map& map_;
  const Rules& rules_;
  MapFindings findings_;
  /// These two have an item for each of the map's symbols.
  std::vector<TileIndex> tiles_;
  std::vector<Recipe> recipes_;
  std::vector<std::pair<Recipe, Vec>> objects_;
  std::set<std::string> ignored_properties_;
  std::set<std::string> ignored_classes_;
};

/// The message for a map in which no cell is solid.
std::string has_no_walls(const Map& map);
std::string has_no_floor(const Map& map);

}  // namespace sametick
