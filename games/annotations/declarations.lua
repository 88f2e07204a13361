---@meta _
-- What a game declares as it loads.

game = {}

---@class About
---@field api integer
---@field id? string What the game is known by, whatever its folder and title.
---@field title? string
---@field help? string|string[]
---@field tick_rate? integer
---@field sight? number
---@field line_of_sight? boolean
---@field max_rewind? number The most seconds that `seen_by` goes back: 0.4, and at most 1.
---@field spectators? boolean Whether it may be watched. By default, only without line of sight.
---@field maps? string|string[] The maps to play in turn.

---@param about About
function game.about(about) end

---@class OldEntity
---@field id integer
---@field kind string? Set it to nil to drop the entity.
---@field states table<string, any>

---Changes an entity of older scripts that does not fit these.
---@param migrate fun(entity: OldEntity)
function game.migrate(migrate) end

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
---@field of? StateType|Typed The items of a list or a map.
---@field keys? StateType Makes it a map.
---@field fields? table<string, boolean|number|string|Vec|State> Makes it a record.
---@field optional? boolean A record, list or map starts as nil.
---@field default? Value
---@field min? integer
---@field max? integer
---@field max_length? integer

---@class State: Typed
---@field audience? Audience
---@field saved? boolean A state of a player that lasts from one visit to the next.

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
---@field looks? table<string, Look> By boolean state, for those who see that it is true.
---@field gives_sight? number How far its owner sees from it.
---@field blocks_walkers? boolean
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
---@field on_reload? fun(player: Player)|string After the host has replaced the saved states.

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
---@field point? "cell"|"entity"|"box" The player points at its last arguments.
---@field keys? string|string[] They start the pointing.
---@field label? string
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
---@field item? string Words each item of the list, as in "{item.name}".
---@field countdown? Reference
---@field label? string
---@field color? Color

---@param items HudItem[]
function game.hud(items) end

---@class MenuEntry: Shown
---@field choice? string Without one, the entry only informs.
---@field each? Reference A list or map, with an entry for each item.
---@field pass? Reference The first argument, in place of the key.
---@field enabled? Reference|Reference[]
---@field label? string
---@field arguments? Value
---@field each_player? boolean
---@field where? string A state that those players must have.

---@class Menu: Shown
---@field entries MenuEntry[]
---@field title? string
---@field key? string Without one, it opens by itself.
---@field text? string|(string|HudItem)[] The paragraphs above the entries.
---@field position? "center"|"top"|"bottom"|"left"|"right"
---@field stays_open? boolean
---@field on_close? string A choice.

---@param name string
---@param menu Menu
function game.menu(name, menu) end

---@class Column
---@field state string
---@field label? string

---@param columns Column[]
function game.scoreboard(columns) end

---@class Leaderboard
---@field state string A saved state of the player that is a number.
---@field size? integer
---@field lowest_first? boolean

---The match gets a list state of this name with the top, and each player one with the places
---nearby.
---@param name string
---@param leaderboard Leaderboard
function game.leaderboard(name, leaderboard) end
