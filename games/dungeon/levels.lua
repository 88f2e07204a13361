-- Draws each level from the seed.
--
-- Rooms lie on a grid and are joined as a tree, so there is exactly one way to each. Doors stand on
-- the way to the last room, and each key lies in the part before its door. So every level can
-- be done.

local settings = require "settings"
local things = require "things"

local plot = vec(15, 11)
local ways = { vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }

local legend = {
  "legend", "$ = gold", "! = potion", "/ = arrows", "^ = spikes", "> = stairs", "r = rat",
  "g = goblin", "a = archer", "O = ogre", "L = lich", "M = merchant",
}
for number, color in ipairs(things.colors) do
  legend[#legend + 1] = ("%d = keycard color=%s"):format(number, color)
  legend[#legend + 1] = ("%d = door on %s_door color=%s"):format(number + 5, color, color)
end

local function random(...) return world.random("levels", ...) end

--- Returns the rooms, each after its parent.
local function grow_tree(columns, rows)
  local rooms, taken = {}, {}
  local function grow(place, parent)
    local name = tostring(place)
    local inside = place.x >= 0 and place.y >= 0 and place.x < columns and place.y < rows
    if taken[name] or not inside then return end
    taken[name] = true
    local room = {
      middle = vec(place.x * plot.x + 7, place.y * plot.y + 5),
      reach = vec(random(3, 5), random(2, 3)),
      parent = parent,
      distance = parent and parent.distance + 1 or 0,
    }
    rooms[#rooms + 1] = room
    local left = { table.unpack(ways) }
    while #left > 0 do
      grow(place + table.remove(left, random(#left)), room)
    end
  end
  grow(vec(random(columns) - 1, random(rows) - 1))
  return rooms
end

local function new_canvas(size)
  local canvas = {}
  for y = 1, size.y do
    canvas[y] = {}
    for x = 1, size.x do
      canvas[y][x] = "#"
    end
  end
  return canvas
end

local function fill(canvas, from, to, symbol)
  for y = math.min(from.y, to.y), math.max(from.y, to.y) do
    for x = math.min(from.x, to.x), math.max(from.x, to.x) do
      canvas[y + 1][x + 1] = symbol
    end
  end
end

--- Puts a symbol on free floor. There are far fewer of them than a room has cells.
local function scatter(canvas, room, symbol)
  local x, y
  repeat
    x = room.middle.x + random(-room.reach.x, room.reach.x) + 1
    y = room.middle.y + random(-room.reach.y, room.reach.y) + 1
  until canvas[y][x] == "."
  canvas[y][x] = symbol
end

local function dig(canvas, room)
  fill(canvas, room.middle - room.reach, room.middle + room.reach, ".")
  if not room.parent then return end
  -- Corridors are two cells wide.
  local across = room.middle.y == room.parent.middle.y and vec(0, 1) or vec(1, 0)
  fill(canvas, room.middle, room.parent.middle + across, ".")
  room.gate = ((room.middle + room.parent.middle) / 2):floor()
  room.across = across
end

local function lock(canvas, rooms, last, count)
  local room = last
  for number = count, 1, -1 do
    while room.distance > last.distance * number // count do
      room = room.parent
    end
    room.door = number
    fill(canvas, room.gate, room.gate + room.across, tostring(number + 5))
  end
  -- A key goes to the room that is furthest out of the way, in the part just before its door.
  local hiding_places = {}
  for _, each in ipairs(rooms) do
    each.part = each.door or each.parent and each.parent.part or 0
    each.detour = each.on_the_way and 0 or each.parent.detour + 1
    local best = hiding_places[each.part + 1]
    if not best or each.detour >= best.detour then hiding_places[each.part + 1] = each end
  end
  for number = 1, count do
    scatter(canvas, hiding_places[number], tostring(number))
  end
end

local function furnish(canvas, room, depth)
  local dwellers = { "r", "r", "g", "g", "a", "a", "O" }
  for _ = 1, random(1, 3) + math.min(depth // 2 + #world.players() // 3, 6) do
    scatter(canvas, room, dwellers[random(math.min(3 + 2 * depth, #dwellers))])
  end
  for _ = 1, random(1, 3) do
    scatter(canvas, room, world.pick("levels", { "$", "$", "!", "!", "/", "^", "^" }))
  end
end

game.map("depths", function()
  local depth = match.next_depth
  local columns, rows = math.min(3 + depth // 2, 6), math.min(3 + depth // 3, 5)
  local rooms = grow_tree(columns, rows)
  local canvas = new_canvas(vec(columns * plot.x, rows * plot.y))
  local last = rooms[1]
  for _, room in ipairs(rooms) do
    if room.distance > last.distance then last = room end
  end
  last.reach = vec(5, 3)
  for _, room in ipairs(rooms) do
    dig(canvas, room)
  end
  local step = last
  while step do
    step.on_the_way, step = true, step.parent
  end

  fill(canvas, rooms[1].middle - vec(1, 1), rooms[1].middle + vec(1, 1), "@")
  fill(canvas, rooms[1].middle - vec(3, 2), rooms[1].middle - vec(3, 2), "M")
  fill(canvas, last.middle, last.middle, depth < settings.levels and ">" or "L")
  lock(canvas, rooms, last, math.min(depth, #things.colors, last.distance))
  for number = 2, #rooms do
    furnish(canvas, rooms[number], depth)
  end

  for y, row in ipairs(canvas) do
    canvas[y] = table.concat(row)
  end
  return table.move(legend, 1, #legend, #canvas + 1, canvas)
end)
