-- Those who walk the ship, and what they find there.

game.button("use", { label = "Mend, report or ring", keys = { "e", "space" } })
game.button("strike", { label = "Strike (impostors)", keys = "q" })

-- Whatever has the action `use`.
game.kind("usable", {})

game.kind("console", {
  extends = "usable",
  look = { glyph = "[]", color = "red" },
  states = { broken = true },
  actions = {
    -- It looks the same whoever works on it, but an impostor's work does not count.
    use = function(self, player)
      if not self.broken then return end
      self.broken, self.look.color = false, "green"
      self:start_timer("fail", 20)
      if not player.impostor then match.repairs = match.repairs + 1 end
      match:send("judge")
    end,
    fail = function(self)
      self.broken, self.look.color = true, "red"
    end,
  },
})

game.kind("bell", {
  extends = "usable",
  look = { glyph = "()", color = "yellow" },
  actions = { use = function(_, player) match:send("meet", player.name .. " rings the bell") end },
})

game.kind("corpse", {
  extends = "usable",
  look = { glyph = "x_", color = "red" },
  actions = {
    use = function(_, player) match:send("meet", player.name .. " has found a body") end,
  },
})

local function strike(self)
  local victim = world.nearest(self, 1.6, { kind = "sailor", in_sight = true })
  if victim and not victim.player.impostor then
    self.player:start_timer("strike", 20)
    world.spawn("corpse", victim)
    victim.player:send("die")
  end
end

--- Bots go from console to console, report what they see, and strike with no witness near.
local function act_as_bot(self)
  local corpse = not self.player.impostor
    and world.nearest(self, 8, { kind = "corpse", in_sight = true })
  self.errand = corpse or self.errand or world.pick("bots", world.all("console"))
  local way = self.errand and world.path(self, self.errand)
  self.move = way and (way - self.position):unit() * 0.6
  if not way or self:distance(self.errand) < 1 then
    self:tap("use")
    self.errand = nil
  end
  if #world.near(self, 9, { kind = "sailor", in_sight = true }) == 1 then self:tap("strike") end
end

game.kind("sailor", {
  look = { glyph = "@", color = "cyan", layer = 1 },
  body = { radius = 0.4, type = "trigger" },
  controller = { top_speed = 6 },
  states = { errand = { type = "entity", audience = "nobody" } },
  think = function(self)
    local player = self.player
    if not match.playing or match.meeting or match.winner then return end
    if player.bot then act_as_bot(self) end
    local thing = self:pressed("use")
      and world.nearest(self, 1.5, { kind = "usable", in_sight = true })
    if thing then thing:send("use", player) end
    if self:pressed("strike") and player.impostor and not player:timer("strike") then
      strike(self)
    end
  end,
})

game.kind("ghost", {
  look = { glyph = "&", color = "gray" },
  body = { radius = 0.4, type = "trigger", hits_walls = false },
  controller = { top_speed = 8 },
  audience = "ghost",
})
