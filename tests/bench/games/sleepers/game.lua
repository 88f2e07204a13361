-- Ten thousand sleepers, and a player in their midst who sees about 800 of them.

local side = 200

game.about { api = 1, title = "Sleepers", sight = 32, maps = { "field" } }

game.map("field", function()
  local lines = {}
  for row = 1, side do
    lines[row] = ("."):rep(side)
  end
  return lines
end)

game.kind("sleeper", { look = { glyph = "z" }, body = { radius = 0.4 }, states = { hp = 100 } })
game.kind("walker", { look = { glyph = "@" }, body = { radius = 0.4 }, controller = {} })

game.match {
  on_round = function()
    for y = 0, side - 1, 2 do
      for x = 0, side - 1, 2 do
        world.spawn("sleeper", vec(x + 0.5, y + 0.5))
      end
    end
  end,
}
game.player {
  on_round = function(player) player:spawn("walker", vec(side / 2 + 1.5, side / 2 + 1.5)) end,
}
