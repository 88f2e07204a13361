---@meta _
-- The running world.

---@class Filter
---@field kind? string
---@field team? string
---@field except_team? string
---@field except? Entity
---@field in_sight? boolean
---@field seen_by? Entity A player, or its entity. Entities count where that player saw them.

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

---Where a player saw an entity, as `seen_by` in a filter has it.
---@param entity Entity
---@param player Entity A player, or its entity.
---@return Vec
function world.position_seen_by(entity, player) end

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
