---@meta _
-- Scenarios: only in the folder `tests`.

---@class ScenarioOptions
---@field map? string A map's name, or its rows.
---@field settings? table<string, boolean|number|string>
---@field seed? integer

---@param name string
---@param options ScenarioOptions
---@param play fun()
---@overload fun(name: string, play: fun())
function scenario(name, options, play) end

---Must hold after every tick of the game's recordings, and of all that `explore` plays.
---@param name string
---@param check fun(): any Fails by `expect`, or by returning false or nil. It may only look.
function invariant(name, check) end

---@class JoinOptions
---@field bot? boolean
---@field identity? string
---@field saved? table<string, Value> What an earlier visit has saved.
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

---From the next tick on, the player sees the world so many seconds late.
---@param player Player
---@param seconds number
function lag(player, seconds) end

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

---@class ShownMenu
---@field title string
---@field text string[]
---@field entries string[] The labels of those that can be picked.
---@field disabled string[]

---@class Screen
---@field hud string[]
---@field banners string[]
---@field menus table<string, ShownMenu>
---@field entities Entity[]

---What the player is shown now.
---@param player Player
---@return Screen
function screen(player) end

---Takes a tick. Fails unless the entry is shown and enabled.
---@param player Player
---@param menu string
---@param label string
---@param ... Value What the player points at.
function pick(player, menu, label, ...) end
