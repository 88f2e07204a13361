---@meta sametick
-- Sametick's Lua API, version 1, for the Lua language server. This file is never run.
-- Distances are in tiles, durations in seconds, and angles in turns: 0.25 points down the map.

---@alias Place Vec|Entity A point, or an entity for its position.
---@alias Value nil|boolean|number|string|Vec|Entity|(boolean|number|string|Vec|Entity)[]
---@alias Color
---| "black"|"blue"|"brown"|"cyan"|"gray"|"green"|"magenta"|"orange"|"purple"|"red"|"white"|"yellow"
---| string # "#rrggbb"
---@alias Audience
---| "everyone"|"owner"|"team"|"nobody"
---| string # A team, or a boolean state of the players.
---@alias StateType "integer"|"number"|"boolean"|"entity"|"player"|"vec"|"name"|"string"|"list"
---@alias Reference string As in "match.red", "player.name", "entity.hp" or "match.timer.clock".
---@alias Hook fun(self: Entity)|string|false

---------------------------------------------------------------------------------------------------
-- Vectors

---A pair of numbers that cannot be changed.
---@class Vec
---@field x number
---@field y number
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---@return number
function Vec:length() end

---Of length 1, or zero for zero.
---@return Vec
function Vec:unit() end

---@param other Vec
---@return number
function Vec:dot(other) end

---@return number turns From 0 up to 1.
function Vec:angle() end

---@param turns number
---@return Vec
function Vec:rotated(turns) end

---@return Vec
function Vec:floor() end

---@class vec
---@overload fun(x: number, y: number): Vec
vec = {}

---@param turns number
---@return Vec
function vec.from_angle(turns) end

---------------------------------------------------------------------------------------------------
-- Entities

---@class Look
---@field glyph? string|string[] One or two characters; in a kind, also one for each facing.
---@field ascii? string Stands in where only ASCII can be shown.
---@field color? Color
---@field label? string
---@field layer? integer Higher is drawn over lower.
---@field animation? string

---@class Body
---@field radius? number
---@field size? Vec A box, in place of a circle.
---@field type? "solid"|"static"|"trigger"
---@field mass? number
---@field bounce? number From 0 to 1.
---@field drag? number
---@field top_speed? number
---@field hits_walls? boolean
---@field ignores_owner? boolean

---@class Controller
---@field mode? "free"|"tiles"|"off"
---@field top_speed? number
---@field acceleration? number
---@field drag? number

---Its states are fields too.
---@class Entity
---@field id integer
---@field kind string
---@field alive boolean
---@field position Vec Setting it teleports.
---@field velocity Vec
---@field force Vec Acts in every tick until it is set to zero.
---@field facing number
---@field forward Vec The facing, as a unit vector.
---@field move Vec? The push of its input. Setting it steers.
---@field aim Vec?
---@field owner Entity?
---@field player Player? Who controls it.
---@field team string?
---@field visible boolean
---@field active boolean
---@field collidable boolean
---@field asleep boolean
---@field waking_radius number
---@field look Look
---@field body Body?
---@field controller Controller
---@field [string] any
local Entity = {}

---Whether it is of that kind, or of one that extends it.
---@param kind string
---@return boolean
function Entity:is(kind) end

---@param state string
---@return boolean
function Entity:has(state) end

---@param place Place
---@return number
function Entity:distance(place) end

---@return boolean destroyed False if it was not alive.
function Entity:destroy() end

---Adds `impulse / mass` to its velocity.
---@param impulse Vec
function Entity:push(impulse) end

function Entity:sleep() end

function Entity:wake() end

---@param action string
---@param ... Value
---@return boolean queued False if it is not alive, or its kind lacks the action.
function Entity:send(action, ...) end

---@param seconds number
---@param action string
---@param ... Value
---@return boolean queued
function Entity:send_in(seconds, action, ...) end

---When it is due, the entity wakes and performs the action of that name, if it has one.
---@param name string
---@param seconds number
function Entity:start_timer(name, seconds) end

---@param name string
---@param seconds number
function Entity:repeat_timer(name, seconds) end

---@param name string
function Entity:stop_timer(name) end

---@param name string
---@return number? seconds What is left, if it is running.
function Entity:timer(name) end

---@param name string? A thinker, or a kind for its own `think`. Nil for none.
---@param every? number|false Every tick if left out; once with false.
function Entity:set_thinker(name, every) end

---Moves its thinker's next call.
---@param seconds number
function Entity:think_in(seconds) end

---@param button string
---@return boolean
function Entity:held(button) end

---@param button string
---@return boolean
function Entity:pressed(button) end

---@param button string
---@return boolean
function Entity:released(button) end

---@param button string
---@param down? any True if left out.
function Entity:hold(button, down) end

---@param button string
function Entity:tap(button) end

---@class Player: Entity
---@field name string
---@field bot boolean
---@field sight number
---@field entity Entity? What the player controls.
local Player = {}

---Spawns an entity for the player to control, and destroys the last.
---@param kind string
---@param place? Place A spawn point of the player's team if left out.
---@param fields? table<string, any>
---@return Entity
function Player:spawn(kind, place, fields) end

---@class Match: Entity
---@field round integer
---@field map string
---@field next_map string
---@field winner string? Set between two rounds; empty after a draw.
---@field result string?
match = {}

---------------------------------------------------------------------------------------------------
-- The world

---@class Filter
---@field kind? string
---@field team? string
---@field except_team? string
---@field except? Entity
---@field in_sight? boolean

---@class RoundResult
---@field winner? string|Entity A team, a player, or any text. A draw if left out.
---@field text? string
---@field pause? number

---@class world
---@field tick integer
---@field time number
---@field size Vec
---@field max_players integer
world = {}

---@param kind string
---@param place? Place
---@param fields? table<string, any> Fields and states to set.
---@return Entity
function world.spawn(kind, place, fields) end

---Destroys all but the match and the players, with no hooks.
function world.clear() end

---@param kind string
---@return Entity[]
function world.all(kind) end

---@param kind string
---@return integer
function world.count(kind) end

---@return Player[]
function world.players() end

---@param place Place
---@param radius number
---@param filter? string|Filter
---@return Entity[]
function world.near(place, radius, filter) end

---@param middle Place
---@param size Vec
---@param filter? string|Filter
---@return Entity[]
function world.in_box(middle, size, filter) end

---@param place Place
---@param radius number
---@param filter? string|Filter
---@return Entity?
function world.nearest(place, radius, filter) end

---@param from Place
---@param to Place
---@param filter? string|Filter
---@return Vec? point Nil if nothing is in the way.
---@return Entity? entity Nil if it is a tile.
function world.ray(from, to, filter) end

---@param from Place
---@param to Place
---@return boolean
function world.in_sight(from, to) end

---@param from Place
---@param to Place
---@param most_steps? integer 256 if left out; at most 1,024.
---@return Vec? next The point to head for, if there is a way.
---@return integer? steps
function world.path(from, to, most_steps) end

---@param place Place
---@return string? tile Nil outside the map.
function world.tile(place) end

---@param place Place
---@return boolean
function world.solid(place) end

---@param place Place
---@param tile string
function world.set_tile(place, tile) end

---@param team? string
---@return Vec
function world.spawn_point(team) end

---@return Vec
function world.free_spot() end

---As `math.random`, from a stream that no other affects.
---@param stream string
---@param m? integer
---@param n? integer
---@return number
function world.random(stream, m, n) end

---@generic T
---@param stream string
---@param list T[]
---@return T?
function world.pick(stream, list) end

---@param event string
---@param fields? table<string, Value> `at` gives it a place, and `to` an audience.
function world.emit(event, fields) end

---@param text string
---@param to? Entity|Audience
function world.announce(text, to) end

---@param result? RoundResult
---@return boolean ended False if the round was over already.
function world.end_round(result) end

---------------------------------------------------------------------------------------------------
-- Declarations

game = {}

---@class About
---@field api integer
---@field title? string
---@field help? string|string[]
---@field tick_rate? integer
---@field sight? number
---@field line_of_sight? boolean
---@field maps? string|string[] The maps to play in turn.

---@param about About
function game.about(about) end

---@class Setting
---@field default boolean|number|string
---@field min? number
---@field max? number
---@field one_of? string[]

---@param settings table<string, boolean|number|string|Setting>
---@return table<string, any> values With the host's overrides.
function game.settings(settings) end

---@class Team
---@field color? Color
---@field open? boolean Whether new players are put on it.

---@param name string
---@param team? Team
function game.team(name, team) end

---@class Button
---@field keys string|string[]
---@field label? string

---@param name string
---@param button Button
function game.button(name, button) end

---@class Tile
---@field solid? boolean
---@field opaque? boolean As `solid` if left out.
---@field glyph? string
---@field ascii? string
---@field color? Color
---@field background? Color

---@param name string
---@param tile Tile
function game.tile(name, tile) end

---@param name string
---@param draw fun(): string|string[] Returns a text map, whole or line by line.
function game.map(name, draw) end

---@class Typed
---@field type? StateType
---@field of? StateType The type of a list's items.
---@field default? Value
---@field min? integer
---@field max? integer
---@field max_length? integer

---@class State: Typed
---@field audience? Audience

---@class Behaviour
---@field states? table<string, boolean|number|string|Vec|State>
---@field actions? table<string, fun(self: Entity, ...: any): any|string|false>
---@field think? Hook
---@field think_every? number|false

---@class Animation
---@field frames (string|string[])[] Each is a glyph, or one for each facing.
---@field frame_time? number
---@field loops? boolean

---@class KindBody: Body
---@field layer? string
---@field touches? string|string[]
---@field ignores? string|string[]

---@class Kind: Behaviour
---@field extends? string
---@field look? Look|false
---@field animations? table<string, Animation>
---@field audience? Audience
---@field body? KindBody|false
---@field controller? Controller|false
---@field can_sleep? boolean
---@field waking_radius? number
---@field on_spawn? Hook
---@field on_touch? fun(self: Entity, other: Entity, point: Vec)|string|false
---@field on_wall? fun(self: Entity, cell: Vec, normal: Vec)|string|false
---@field on_sleep? Hook
---@field on_wake? Hook
---@field on_destroy? Hook

---@param name string
---@param kind Kind
function game.kind(name, kind) end

---@param name string
---@param think fun(self: Entity)|string
function game.thinker(name, think) end

---@class PlayerRules: Behaviour
---@field actions? table<string, fun(player: Player, ...: any): any|string>
---@field on_join? fun(player: Player)|string
---@field on_round? fun(player: Player)|string On joining, and when each round starts.
---@field on_leave? fun(player: Player)|string

---@param rules PlayerRules
function game.player(rules) end

---@class MatchRules: Behaviour
---@field on_round? fun(match: Match)|string

---@param rules MatchRules
function game.match(rules) end

---@class Argument: Typed
---@field name string

---@class Choice
---@field arguments? Argument[]
---@field run fun(player: Player, ...: any)|string

---@param name string
---@param choice Choice
function game.choice(name, choice) end

---@class Event
---@field audience? Audience
---@field text? string A line for the feed, in which `{field}` is filled in.
---@field color? Color
---@field frames? string|string[]
---@field frame_time? number
---@field radius? number

---@param name string
---@param event? Event
function game.event(name, event) end

---@class Shown
---@field when? Reference|Reference[]
---@field unless? Reference|Reference[]
---@field audience? Audience

---@class HudItem: Shown
---@field text? string With blanks, as in "Ammo {entity.ammo}".
---@field banner? string
---@field bar? Reference
---@field full? integer|Reference
---@field list? Reference
---@field countdown? Reference
---@field label? string
---@field color? Color

---@param items HudItem[]
function game.hud(items) end

---@class MenuEntry: Shown
---@field choice string
---@field label? string
---@field arguments? Value
---@field each_player? boolean
---@field where? string A state that those players must have.

---@class Menu: Shown
---@field entries MenuEntry[]
---@field title? string
---@field key? string Without one, it opens by itself.

---@param name string
---@param menu Menu
function game.menu(name, menu) end

---@class Column
---@field state string
---@field label? string

---@param columns Column[]
function game.scoreboard(columns) end

---------------------------------------------------------------------------------------------------
-- Scenarios: only in the folder `tests`

---@class ScenarioOptions
---@field map? string A map's name, or its rows.
---@field settings? table<string, boolean|number|string>
---@field seed? integer

---@param name string
---@param options ScenarioOptions
---@param play fun()
---@overload fun(name: string, play: fun())
function scenario(name, options, play) end

---@class JoinOptions
---@field bot? boolean
---@field at? Vec

---Takes a tick.
---@param name string
---@param options? JoinOptions
---@return Player
function join(name, options) end

---Takes a tick.
---@param player Player
function leave(player) end

---@class Input
---@field move? Vec
---@field aim? Vec
---@field hold? string|string[]
---@field tap? string|string[]

---Holds from the next tick until the next call.
---@param player Player
---@param held Input
function input(player, held) end

---Takes a tick.
---@param player Player
---@param choice string
---@param ... Value
function choose(player, choice, ...) end

---@param seconds number
function wait(seconds) end

---@generic T
---@param seconds number
---@param condition fun(): T?
---@return T
function wait_for(seconds, condition) end

---@param ticks? integer
function step(ticks) end

---@class PastEvent
---@field tick integer
---@field at? Vec
---@field [string] any

---@param name string
---@param player? Player Only those whose audience has this player.
---@return PastEvent[]
function events(name, player) end

---@param actual any
---@param expected? any If left out, `actual` must be true.
---@param tolerance? number
function expect(actual, expected, tolerance) end

---------------------------------------------------------------------------------------------------
-- Expectations: only in `tests/NAME.expect.lua`, beside a recording

---@class Compared
---@field fields? string|string[]
---@field events? string|string[]

---Holds the match to the recording in these alone.
---@param parts Compared
function compare(parts) end

---@class ExpectationOptions
---@field tick? integer When it must hold. The default is the end.

---@param name string
---@param options ExpectationOptions
---@param check fun(): any Fails by `expect`, or by returning false or nil.
---@overload fun(name: string, check: fun(): any)
function expectation(name, options, check) end
