-- A map of open blocks that grows with the room: two players to a block, so that a thousand fit.

local side = 12

-- Every block has floor all round its edge, so all floor is connected.
local blocks = {
  {
    "@...........",
    "............",
    "..###..###..",
    "..#......#..",
    "..#..?...#..",
    "......o.....",
    "............",
    "..#...+..#..",
    "..#......#..",
    "..###..###..",
    "..........@.",
    "............",
  },
  {
    "............",
    ".@..........",
    ".....%%.....",
    "..o..%%..?..",
    "............",
    "..%%....%%..",
    "..%%.!..%%..",
    "............",
    ".....%%..o..",
    "..+..%%.....",
    "..........@.",
    "............",
  },
  {
    "............",
    ".....@......",
    "..########..",
    "............",
    "..:::?::::..",
    "..::::::::..",
    "..::::+:::..",
    "............",
    "..###..###..",
    "...o........",
    ".......@....",
    "............",
  },
  {
    "............",
    "..@..#......",
    ".....#...+..",
    ".....#......",
    "............",
    ".###.?..###.",
    "............",
    "......#.....",
    "..A...#..o..",
    "......#.....",
    ".........@..",
    "............",
  },
}

local legend = {
  "legend",
  "% = crate",
  ": = grate",
  "o = barrel",
  "+ = health",
  "A = armour",
  "3 = triple",
  "> = haste",
  "D = discs",
  "L = railgun",
  "R = rockets",
  "S = shotgun",
}
local any = { ["?"] = { "D", "L", "R", "S" }, ["!"] = { "A", "A", "A", ">", ">", "3" } }

local function one_of(symbol) return world.pick("map", any[symbol]) end

game.map("sprawl", function()
  local count = math.max(3, math.ceil(math.sqrt(world.max_players / 2)))
  local edge = ("#"):rep(count * side + 2)
  local lines = { edge }
  for _ = 1, count do
    local chosen = {}
    for column = 1, count do
      chosen[column] = world.pick("map", blocks)
    end
    for row = 1, side do
      local pieces = {}
      for column, block in ipairs(chosen) do
        pieces[column] = block[row]
      end
      lines[#lines + 1] = "#" .. table.concat(pieces):gsub("[?!]", one_of) .. "#"
    end
  end
  lines[#lines + 1] = edge
  return table.move(legend, 1, #legend, #lines + 1, lines)
end)
