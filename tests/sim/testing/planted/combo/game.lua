-- The bug needs eight presses in the right order, each within a second of the last.
game.about { api = 1 }

local buttons = { "a", "b", "c", "d" }
local combo = { "a", "c", "c", "d", "b", "a", "d", "b" }
for _, name in ipairs(buttons) do
  game.button(name, { keys = name })
end

game.kind("fighter", {
  states = { hits = 0 },
  actions = { lapse = function(self) self.hits = 0 end },
  think = function(self)
    local pressed
    for _, name in ipairs(buttons) do
      if self:pressed(name) then pressed = pressed and "several" or name end
    end
    if not pressed then return end
    self.hits = pressed == combo[self.hits + 1] and self.hits + 1 or 0
    self:start_timer("lapse", 1)
    assert(self.hits < #combo, "planted")
  end,
})

game.player { on_round = function(player) player:spawn("fighter") end }
