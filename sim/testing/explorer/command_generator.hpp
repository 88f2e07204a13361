#pragma once

#include <array>
#include <functional>

#include "sim/testing/explorer/argument_picker.hpp"
#include "sim/testing/explorer/play.hpp"

namespace sametick::explorer {

/// Makes up the commands of one job, as a series of moves that each take some ticks. It knows what
/// any player can do, and nothing of the game.
class CommandGenerator {
 public:
  struct Sources {
    const Match& match;
    const ArgumentPicker& arguments;
    /// What led to the job's start, and what it has played since.
    const History& history;
    const Play& played;
    /// Whether no player has been in a cell yet.
    std::function<bool(Cell cell)> is_unvisited;
  };

  CommandGenerator(Sources sources, Random& random);

  /// Begins the next move.
  void begin_move();
  /// Adds the commands of the move's next tick. Returns false, and adds none, once it is over.
  bool next(std::vector<Command>& commands);
  /// Whether the move has a choice in it.
  bool has_chosen() const { return move_ == Move::choose || move_ == Move::repeat; }

 private:
  enum class Move : std::uint8_t {
    wait,
    steer,
    tap,
    walk,
    choose,
    repeat,
    join,
    leave,
    change_map
  };
  static constexpr std::size_t move_count = 9;

  struct Walk {
    Vec goal;
    /// It follows this entity, if there is one.
    EntityId target;
    /// Where it pushes once it is there, which may be into a wall.
    Vec beyond;
    Cell last_cell;
    std::int64_t ticks_in_cell = 0;
  };

  std::vector<PlayerNumber> people() const;
  Move draw_move(bool has_people);
  std::int64_t draw_wait();
  std::int64_t ticks_in_ms(std::int64_t ms) const;
  std::uint16_t draw_buttons();
  EntityId entity_of_player() const;
  void plan_steering();
  void plan_repeat();
  void plan_joins(bool is_opening);
  bool plan_walk();
  std::optional<Walk> draw_walk(EntityId walker);
  std::optional<Walk> walk_to_tile();
  std::optional<Walk> walk_to_new_place(Cell here, int reach);
  std::optional<PathStep> way_to(EntityId walker, Vec goal) const;
  bool walk_on(std::vector<Command>& commands);

  Sources sources_;
  const World& world_;
  Random& random_;
  /// Each job leaves out some sorts of move, as in swarm testing (Groce and others, 2012).
  std::array<std::size_t, move_count> weights_{};
  PlayerNumber player_{};
  Move move_ = Move::wait;
  bool has_moved_ = false;
  Play planned_;
  std::int64_t ticks_done_ = 0;
  std::size_t commands_done_ = 0;
  Walk walk_;
  Input walk_input_;
};

}  // namespace sametick::explorer
