-- A thousand elastic circles at 4 tiles a second, each of which turns about once a second. Players
-- steer some of them, and the others steer themselves.

local count, side, speed = 1000, 170, 4

game.about { api = 1, title = "Crowd", sight = 32, maps = { "square" } }

game.map("square", function()
  local lines = { ("#"):rep(side + 2) }
  for row = 1, side do
    lines[row + 1] = "#" .. ("."):rep(side) .. "#"
  end
  lines[side + 2] = lines[1]
  return lines
end)

game.kind("circle", { look = { glyph = "o" }, body = { radius = 0.4, bounce = 1 } })
game.kind("walker", { extends = "circle", controller = { top_speed = speed } })
game.kind("drifter", {
  extends = "circle",
  think = function(self)
    self.velocity = vec.from_angle(world.random("turns")) * speed
    self:think_in(0.5 + world.random("turns"))
  end,
})

game.match {
  on_round = function()
    for _ = 1, count - world.max_players do
      world.spawn("drifter", world.free_spot())
    end
  end,
}
game.player { on_round = function(player) player:spawn("walker", world.free_spot()) end }
