---@meta _
-- The values of Sametick's Lua API, version 1. The files of this folder are for the Lua language
-- server, and are never run.
-- Distances are in tiles, durations in seconds, and angles in turns: 0.25 points down the map.

---@alias Place Vec|Entity A point, or an entity for its position.
---@alias Value nil|boolean|number|string|Vec|Entity|table
---@alias Color
---| "black"|"blue"|"brown"|"cyan"|"gray"|"green"|"magenta"|"orange"|"purple"|"red"|"white"|"yellow"
---| string # "#rrggbb"
---@alias Audience
---| "everyone"|"owner"|"team"|"nobody"
---| string # A team, or a boolean state of the players.
---@alias StateType "integer"|"number"|"boolean"|"entity"|"player"|"vec"|"name"|"string"|"list"
---@alias Reference string As in "match.red", "player.name", "entity.hp" or "match.timer.clock".
---@alias Hook fun(self: Entity)|string|false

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
