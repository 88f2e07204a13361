---@meta _
-- Entities, players and the match.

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
---@field identity string The same at each visit, whatever the name. Empty for a bot.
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
