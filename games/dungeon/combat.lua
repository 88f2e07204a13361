-- What heroes and monsters fight with. Each has the action `hurt`, which takes the damage, where it
-- came from, and the player to thank if there is one.

local combat = {}

game.event("hit", { frames = { "*", "+" }, color = "red" })
game.event("swing", { frames = { "//", "\\\\" }, color = "white" })

--- Wakes the monsters in earshot, and sends them to look.
function combat.make_noise(place, radius)
  for _, monster in ipairs(world.near(place, radius, "monster")) do
    monster:send("hear", place)
  end
end

--- Takes the damage and the blow. Returns whether that was the end of it.
function combat.suffer(self, damage, from)
  self.hp = math.max(self.hp - damage, 0)
  self:push((self.position - from):unit() * 7)
  world.emit("hit", { at = self.position })
  return self.hp == 0
end

function combat.shoot(kind, shooter, way, speed, damage)
  local fields = { owner = shooter.player, velocity = way * speed, forward = way, damage = damage }
  world.spawn(kind, shooter, fields):start_timer("fall", 14 / speed)
end

local function fall(self) self:destroy() end

local function missile(name, victim, look)
  game.kind(name, {
    look = look,
    body = {
      radius = 0.3, type = "trigger", layer = "missiles", ignores = { "missiles", "floor" },
    },
    states = { damage = { default = 0, audience = "nobody" } },
    actions = { fall = fall },
    on_wall = fall,
    on_touch = function(self, other, point)
      if not other:is(victim) then return end
      other:send("hurt", self.damage, point - self.velocity:unit(), self.owner)
      self:destroy()
    end,
  })
end

local shaft = { "-", "\\", "|", "/", "-", "\\", "|", "/" }
missile("arrow", "monster", { glyph = shaft, color = "white", layer = 2 })
missile("dart", "hero", { glyph = shaft, color = "red", layer = 2 })
missile("curse", "hero", { glyph = "*", color = "magenta", layer = 2 })

return combat
