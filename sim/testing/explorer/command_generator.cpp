#include "sim/testing/explorer/command_generator.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text/message.hpp"

namespace sametick::explorer {
namespace {

constexpr std::size_t most_explored_seats = 8;
constexpr std::int64_t longest_walk_ms = 40'000;
/// A walker that stays in one cell for this long has arrived, or is stuck.
constexpr std::int64_t walk_patience_ms = 1200;
constexpr std::array<Cell, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

std::optional<PlayerNumber> player_of(const Command& command) {
  return std::visit(
      [](const auto& each) -> std::optional<PlayerNumber> {
        if constexpr (requires { each.player; }) {
          return each.player;
        } else {
          return std::nullopt;
        }
      },
      command);
}

}  // namespace

CommandGenerator::CommandGenerator(Sources sources, Random& random)
    : sources_(std::move(sources)), world_(sources_.match.world()), random_(random) {
  constexpr std::array<std::size_t, move_count> usual{24, 14, 8, 22, 36, 10, 3, 5, 1};
  for (std::size_t move = 0; move < move_count; ++move)
    weights_.at(move) = random_.percent(65) ? usual.at(move) : 0;
  // Whoever has just got somewhere is the likeliest to get further.
  for (const Play::Timed& timed : sources_.history.part.commands)
    player_ = player_of(timed.command).value_or(player_);
}

std::vector<PlayerNumber> CommandGenerator::people() const {
  std::vector<PlayerNumber> numbers;
  for (const EntityId seat : world_.seats()) {
    if (!world_.player(seat).bot) numbers.push_back(world_.player(seat).number);
  }
  return numbers;
}

EntityId CommandGenerator::entity_of_player() const {
  const EntityId seat = world_.seat(player_);
  return seat ? world_.controlled_by(seat) : EntityId{};
}

std::int64_t CommandGenerator::ticks_in_ms(std::int64_t ms) const {
  return std::max<std::int64_t>(ms * world_.rules().tick_rate / 1000, 1);
}

CommandGenerator::Move CommandGenerator::draw_move(bool has_people) {
  if (!has_people) return has_moved_ && random_.percent(30) ? Move::wait : Move::join;
  std::array<std::size_t, move_count> weights = weights_;
  const auto rule_out = [&](Move move, bool is_impossible) {
    if (is_impossible) weights.at(static_cast<std::size_t>(move)) = 0;
  };
  rule_out(Move::tap, sources_.match.presentation().buttons.empty());
  rule_out(Move::walk, !entity_of_player());
  rule_out(Move::choose, world_.rules().choices.empty());
  rule_out(Move::wait, has_moved_ && move_ == Move::wait);
  const std::size_t total = std::accumulate(weights.begin(), weights.end(), std::size_t{0});
  // Where only the rarest moves are left, they must not take over.
  std::size_t drawn = random_.below(std::max<std::size_t>(total, 20));
  for (std::size_t move = 0; move < move_count; drawn -= weights.at(move++)) {
    if (drawn < weights.at(move)) return static_cast<Move>(move);
  }
  return Move::wait;
}

std::int64_t CommandGenerator::draw_wait() {
  const std::size_t way = random_.below(100);
  const std::int64_t longest_ms = way < 25 ? 400 : way < 85 ? 3000 : way < 98 ? 12'000 : 90'000;
  return random_.between(1, ticks_in_ms(longest_ms));
}

std::uint16_t CommandGenerator::draw_buttons() {
  const std::size_t count = sources_.match.presentation().buttons.size();
  if (count == 0) return 0;
  const std::uint64_t one = std::uint64_t{1} << random_.below(count);
  return static_cast<std::uint16_t>(random_.percent(85) ? one : random_.below(1U << count));
}

void CommandGenerator::begin_move() {
  const std::vector<PlayerNumber> present = people();
  if (!present.empty() && (std::ranges::find(present, player_) == present.end() ||
                           random_.percent(has_moved_ ? 40 : 25)))
    player_ = random_.pick(present);
  move_ = draw_move(!present.empty());
  has_moved_ = true;
  planned_ = {1};
  ticks_done_ = 0;
  commands_done_ = 0;
  const auto give = [&](Command command) { planned_.commands.push_back({1, std::move(command)}); };
  if (move_ == Move::walk && !plan_walk()) move_ = Move::steer;
  switch (move_) {
    case Move::wait: planned_.ticks = draw_wait(); break;
    case Move::steer: plan_steering(); break;
    case Move::tap: {
      Input input = world_.input(world_.seat(player_)).held;
      input.taps = draw_buttons();
      if (world_.rules().lag_compensation && random_.percent(30))
        give(SetLag{player_, static_cast<int>(random_.between(0, ticks_in_ms(500)))});
      give(SetInput{player_, input});
      planned_.ticks = random_.between(2, ticks_in_ms(300) + 2);
      break;
    }
    case Move::walk: break;
    case Move::choose: give(sources_.arguments.choose(player_, random_)); break;
    case Move::repeat: plan_repeat(); break;
    case Move::join: plan_joins(world_.seats().empty()); break;
    case Move::leave: give(Leave{world_.player(random_.pick(world_.seats())).number}); break;
    case Move::change_map:
      if (sources_.match.setup().map.empty())
        give(change_map_command(random_.pick(sources_.match.map_names())));
      break;
  }
}

void CommandGenerator::plan_steering() {
  Input input;
  if (random_.percent(75)) {
    input.move_x = static_cast<std::int8_t>(127 * random_.between(-1, 1));
    input.move_y = static_cast<std::int8_t>(127 * random_.between(-1, 1));
  }
  if (random_.percent(50)) input.buttons = draw_buttons();
  if (input.buttons != 0 && random_.percent(50))
    input.aim_angle = static_cast<std::uint16_t>(random_.bits());
  if (const EntityId own = entity_of_player(); own && input.buttons != 0 && input.aim_angle == 0) {
    const std::vector<EntityId> near = world_.in_circle(world_.position(own), 10, {.except = own});
    if (!near.empty()) input.set_aim(world_.position(random_.pick(near)) - world_.position(own));
  }
  planned_ = {random_.between(1, ticks_in_ms(1500)), {{1, SetInput{player_, input}}}};
}

/// What has worked once is done again: the last few commands, with the waits between them.
void CommandGenerator::plan_repeat() {
  constexpr std::int64_t most_commands = 6;
  Play recent = sources_.history.last(ticks_in_ms(20'000));
  recent.append(sources_.played);
  const std::int64_t count = std::ssize(recent.commands);
  if (count == 0) return;
  const std::int64_t first = count - random_.between(1, std::min(count, most_commands));
  const auto tick_of = [&](std::int64_t index) {
    return index >= 0 ? recent.commands[static_cast<std::size_t>(index)].tick : 0;
  };
  const std::int64_t after =
      random_.percent(50) ? std::min(tick_of(first - 1), tick_of(first) - 1) : tick_of(first) - 1;
  planned_ = recent.part(after, recent.ticks);
}

void CommandGenerator::plan_joins(bool is_opening) {
  const std::size_t seats = world_.rules().limits.players;
  std::int64_t persons = is_opening ? random_.pick(std::array{1, 2, 2, 2, 3, 4}) : 0;
  std::int64_t bots = is_opening && random_.percent(35) ? random_.between(1, 4) : 0;
  if (!is_opening) ++(random_.percent(75) ? persons : bots);
  if (!is_opening && world_.seats().size() >= most_explored_seats) return;
  for (std::size_t seat = 0; seat < seats && persons + bots > 0; ++seat) {
    const auto number = static_cast<PlayerNumber>(seat);
    if (world_.seat(number)) continue;
    const bool is_person = persons > 0;
    --(is_person ? persons : bots);
    planned_.commands.push_back(
        {1, is_person ? Join{number, join_text("Player ", seat + 1), join_text("explorer-", seat)}
                      : bot_join(number)});
  }
  if (is_opening && sources_.match.setup().map.empty() && random_.percent(40))
    planned_.commands.push_back({1, change_map_command(random_.pick(sources_.match.map_names()))});
}

// ---- Walking

std::optional<PathStep> CommandGenerator::way_to(EntityId walker, Vec goal) const {
  const std::optional<Body> body = world_.body(walker);
  const Fixed half_size = body ? std::max(body->half_size.x, body->half_size.y) : 0;
  return world_.find_path(world_.position(walker), goal, half_size, Limits::path_steps);
}

/// Every sort of tile is as likely as any other, so that one door is found among a thousand walls.
std::optional<CommandGenerator::Walk> CommandGenerator::walk_to_tile() {
  const TileMap& map = world_.map();
  const auto tile = static_cast<TileIndex>(random_.below(world_.rules().tiles.size()));
  const std::span<const TileIndex> cells = map.cells();
  const auto start = cells.begin() + static_cast<std::ptrdiff_t>(random_.below(cells.size()));
  auto found = std::find(start, cells.end(), tile);
  if (found == cells.end()) found = std::find(cells.begin(), cells.end(), tile);
  if (found == cells.end()) return std::nullopt;
  const auto index = static_cast<int>(found - cells.begin());
  const Cell cell{index % map.width(), index / map.width()};
  if (!map.blocks(cell, Blocks::movement)) return Walk{cell.middle(), {}, cell.middle()};
  const Cell side = random_.pick(sides);
  return Walk{Cell{cell.x + side.x, cell.y + side.y}.middle(), {}, cell.middle()};
}

std::optional<CommandGenerator::Walk> CommandGenerator::draw_walk(EntityId walker) {
  const std::size_t way = random_.below(100);
  if (way < 15) return walk_to_tile();
  if (way < 50) {
    const Kind& kind = *random_.pick(world_.kinds().subspan(2));
    const std::vector<EntityId> ids = world_.entities(kind.name);
    const EntityId target = ids.empty() ? walker : random_.pick(ids);
    if (target == walker) return std::nullopt;
    return Walk{world_.position(target), target, world_.position(target)};
  }
  return walk_to_new_place(Cell::at(world_.position(walker)), way < 70 ? 10 : TileMap::max_side);
}

/// Any open cell will do where all that are looked at have been visited.
std::optional<CommandGenerator::Walk> CommandGenerator::walk_to_new_place(Cell here, int reach) {
  constexpr int most_cells_looked_at = 4096;
  const TileMap& map = world_.map();
  const Cell first{std::max(here.x - reach, 0), std::max(here.y - reach, 0)};
  const int width = std::min(here.x + reach + 1, map.width()) - first.x;
  const int cells = width * (std::min(here.y + reach + 1, map.height()) - first.y);
  const auto start = static_cast<int>(random_.between(0, cells - 1));
  const std::uint32_t area = world_.open_area(here).number;
  std::optional<Walk> walk;
  for (int count = 0; count < std::min(cells, most_cells_looked_at); ++count) {
    const int index = (start + count) % cells;
    const Cell cell{first.x + index % width, first.y + index / width};
    if (world_.open_area(cell).number != area) continue;
    const bool is_unvisited = sources_.is_unvisited(cell);
    if (!walk || is_unvisited) walk = {cell.middle(), {}, cell.middle()};
    if (is_unvisited) break;
  }
  return walk;
}

bool CommandGenerator::plan_walk() {
  constexpr int tries = 6;
  const EntityId walker = entity_of_player();
  for (int left = tries; left > 0; --left) {
    const std::optional<Walk> walk = draw_walk(walker);
    if (!walk || !world_.map().contains(Cell::at(walk->goal)) || !way_to(walker, walk->goal))
      continue;
    walk_ = *walk;
    walk_input_ = {.buttons = random_.percent(30) ? draw_buttons() : std::uint16_t{0}};
    return true;
  }
  return false;
}

bool CommandGenerator::walk_on(std::vector<Command>& commands) {
  // A push that is within 14 degrees of the way is kept, so that a walk takes few commands.
  constexpr Fixed near_enough = 0.97_fx;
  const EntityId walker = entity_of_player();
  if (!walker || ticks_done_ < 0) return false;
  if (world_.alive(walk_.target)) walk_.goal = walk_.beyond = world_.position(walk_.target);
  const Vec at = world_.position(walker);
  walk_.ticks_in_cell =
      std::exchange(walk_.last_cell, Cell::at(at)) == Cell::at(at) ? walk_.ticks_in_cell + 1 : 0;
  const bool is_there = Cell::at(at) == Cell::at(walk_.goal);
  const std::optional<PathStep> step = is_there || !world_.map().contains(Cell::at(walk_.goal))
                                           ? PathStep{walk_.beyond}
                                           : way_to(walker, walk_.goal);
  if (!step || within(walk_.beyond - at, 0.25_fx) || ++ticks_done_ > ticks_in_ms(longest_walk_ms) ||
      walk_.ticks_in_cell > ticks_in_ms(walk_patience_ms)) {
    commands.emplace_back(
        SetInput{player_, {.taps = random_.percent(40) ? draw_buttons() : std::uint16_t{0}}});
    ticks_done_ = -1;
    return true;
  }
  const Vec way = normalized(step->next - at);
  if (ticks_done_ > 1 && dot(way, normalized(walk_input_.move())) >= near_enough) return true;
  walk_input_.set_move(way);
  commands.emplace_back(SetInput{player_, walk_input_});
  return true;
}

bool CommandGenerator::next(std::vector<Command>& commands) {
  if (move_ == Move::walk) return walk_on(commands);
  if (ticks_done_ == planned_.ticks) return false;
  ++ticks_done_;
  for (; commands_done_ < planned_.commands.size() &&
         planned_.commands[commands_done_].tick == ticks_done_;
       ++commands_done_)
    commands.push_back(planned_.commands[commands_done_].command);
  return true;
}

}  // namespace sametick::explorer
