-- What lies on the floor, and comes back a while after it is taken.

local marine = require "marine"
local weapons = require "weapons"

game.kind("pickup", {
  body = { radius = 0.45, type = "trigger", layer = "pickups" },
  actions = {
    restock = function(self)
      self.active, self.visible = true, true
    end,
  },
})
game.kind("weapon", { extends = "pickup" })

--- `give` returns whether the marine had any use for it.
local function pickup(name, parent, glyph, color, seconds, give)
  game.kind(name, {
    extends = parent,
    look = { glyph = glyph, color = color },
    on_touch = function(self, other)
      if other:is("marine") and give(other) then
        self.active, self.visible = false, false
        self:start_timer("restock", seconds)
      end
    end,
  })
end

local function top_up(self, state, amount, most)
  local before = self[state]
  self[state] = math.min(before + amount, most)
  return before < most
end

pickup(
  "health",
  "pickup",
  "++",
  "green",
  12,
  function(self) return top_up(self, "hp", 40, 100) end
)

pickup(
  "armour",
  "pickup",
  "[]",
  "cyan",
  20,
  function(self) return top_up(self, "armour", 60, 100) end
)

pickup("triple", "pickup", "x3", "magenta", 45, function(self)
  self:start_timer("triple", 12)
  world.announce(self.player.name .. " has triple damage")
  return true
end)

pickup("haste", "pickup", ">>", "orange", 30, function(self)
  self.controller.top_speed = marine.speed * 1.45
  self:start_timer("haste", 10)
  return true
end)

for name, glyph in pairs { discs = "Dc", railgun = "Rl", rockets = "Rk", shotgun = "Sg" } do
  local weapon = weapons[name]
  pickup(name, "weapon", glyph, "yellow", 10, function(self)
    local new = self[name] == 0
    local taken = top_up(self, name, weapon.clip, weapon.clip * 2)
    marine.wield(self, new and weapon or weapons[self.weapon])
    return taken
  end)
end
