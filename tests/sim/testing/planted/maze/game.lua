-- The bug lies in the far end of a maze, which nothing marks, behind a key and a door.
game.about { api = 1 }
game.tile("door", { glyph = "++", solid = true })

game.kind("key", {
  body = { radius = 0.3, type = "trigger" },
  on_touch = function(self, other)
    other.has_key = true
    self:destroy()
  end,
})

game.kind("walker", {
  body = { radius = 0.4 },
  controller = { top_speed = 6 },
  states = { has_key = false },
  on_wall = function(self, cell)
    if self.has_key and world.tile(cell) == "door" then world.set_tile(cell, "floor") end
  end,
  think = function(self) assert(self.position:floor() ~= vec(57, 9), "planted") end,
})

game.player { on_round = function(player) player:spawn("walker") end }
