-- Tower defence. Players point to build, select and sell, and their towers see for them.

game.about {
  api = 1,
  id = "sametick.tower-defence",
  title = "Tower defence",
  help = "Build towers beside the road, and keep the creeps from the keep.",
  sight = 12,
}

local settings = game.settings { waves = 8, wave_time = 20, lives = 10 }

local Design = { fields = { name = "", glyph = "", cost = 0, damage = 0, reach = 0, pause = 1.0 } }
local designs = {
  { name = "Archer", glyph = "Ar", cost = 20, damage = 3, reach = 4, pause = 0.5 },
  { name = "Cannon", glyph = "Ca", cost = 50, damage = 20, reach = 5, pause = 1.5 },
}

-- Creeps find their way along the road, since all else is solid to them.
game.tile("floor", { glyph = "::", color = "#87755f" })
game.tile("grass", { glyph = "  ", solid = true, opaque = false, background = "#102010" })
game.event("shot", { frames = { "*" }, color = "yellow" })

game.kind("lair", { look = { glyph = "()", color = "red" } })
game.kind("keep", { look = { glyph = "[]", color = "cyan" } })

game.kind("builder", {
  look = { glyph = "@", layer = 2 },
  body = { radius = 0.4, hits_walls = false, layer = "grounds", touches = "grounds" },
  controller = { mode = "tiles", top_speed = 10 },
})

game.kind("creep", {
  look = { glyph = "oo", color = "red", layer = 1 },
  body = { radius = 0.3, type = "trigger" },
  controller = { top_speed = 3 },
  states = { hp = 1 },
  think_every = 0.1,
  think = function(self)
    local keep = world.all("keep")[1]
    if self:distance(keep) > 0.6 then
      self.move = ((world.path(self, keep, 200) or keep.position) - self.position):unit()
      return
    end
    self:destroy()
    match.lives = math.max(match.lives - 1, 0)
    if match.lives == 0 then world.end_round { winner = "creeps", text = "The keep has fallen" } end
  end,
})

game.kind("tower", {
  look = { color = "green" },
  looks = { selected = { glyph = "<>", color = "yellow" } },
  body = { size = vec(0.9, 0.9), type = "static", layer = "grounds", touches = "grounds" },
  blocks_walkers = true,
  gives_sight = 6,
  states = { design = Design, level = 1, selected = { default = false, audience = "owner" } },
  think_every = 0.1,
  think = function(self)
    local creep = not self:timer("reload") and world.nearest(self, self.design.reach, "creep")
    if not creep then return end
    self:start_timer("reload", self.design.pause)
    world.emit("shot", { at = creep.position })
    creep.hp = creep.hp - self.design.damage * self.level
    if creep.hp > 0 then return end
    creep:destroy()
    if self.owner then self.owner.gold = self.owner.gold + 3 end
  end,
})

local function towers_of(player)
  local towers = {}
  for _, tower in ipairs(world.all("tower")) do
    if tower.owner == player then towers[#towers + 1] = tower end
  end
  return towers
end

local function pay(player, cost)
  if player.gold < cost then return world.announce("You cannot afford that", player) end
  player.gold = player.gold - cost
  return true
end

game.choice("build", {
  label = "Build",
  point = "cell",
  arguments = {
    { name = "design", type = "integer", min = 1, max = #designs },
    { name = "at", type = "vec" },
  },
  run = function(player, number, at)
    local design, cell = designs[number], at:floor() + vec(0.5, 0.5)
    local in_the_way = world.nearest(cell, 0.4, "tower") or world.nearest(cell, 0.4, "builder")
    if world.tile(cell) ~= "grass" or in_the_way then
      return world.announce("A tower needs free grass", player)
    end
    if not pay(player, design.cost) then return end
    world.spawn("tower", cell, { owner = player, design = design, look = { glyph = design.glyph } })
  end,
})

game.choice("select", {
  label = "Select",
  point = "box",
  keys = { "v", "mouse_left" },
  arguments = { { name = "from", type = "vec" }, { name = "to", type = "vec" } },
  run = function(player, from, to)
    player.chosen = nil
    for _, tower in ipairs(towers_of(player)) do
      local at = tower.position
      tower.selected = at.x > from.x and at.x < to.x and at.y > from.y and at.y < to.y
      if tower.selected then player.chosen = tower end
    end
  end,
})

game.choice("upgrade", {
  run = function(player)
    for _, tower in ipairs(towers_of(player)) do
      if tower.selected and pay(player, tower.design.cost) then tower.level = tower.level + 1 end
    end
  end,
})

game.choice("sell", {
  label = "Sell",
  point = "entity",
  keys = { "r", "mouse_right" },
  arguments = { { name = "tower", type = "entity" } },
  run = function(player, tower)
    if not (tower and tower.alive and tower:is("tower") and tower.owner == player) then return end
    player.gold = player.gold + tower.design.cost * tower.level // 2
    tower:destroy()
  end,
})

game.player {
  states = { gold = { default = 0, min = 0 }, chosen = { type = "entity", audience = "owner" } },
  on_round = function(player)
    player.gold = 60
    player:spawn("builder")
  end,
}

game.match {
  states = { wave = 0, lives = 0, waiting = 0, designs = { of = Design, default = designs } },
  on_round = function()
    match.wave, match.lives, match.waiting = 0, settings.lives, 0
    match:repeat_timer("next_wave", settings.wave_time)
    match:repeat_timer("release", 0.7)
  end,
  actions = {
    next_wave = function()
      match.wave = match.wave + 1
      match.waiting = match.waiting + 3 + match.wave
      if match.wave == settings.waves then match:stop_timer("next_wave") end
    end,
    release = function()
      if match.waiting > 0 then
        match.waiting = match.waiting - 1
        world.spawn("creep", world.all("lair")[1], { hp = 4 + 2 * match.wave * match.wave })
      elseif match.wave == settings.waves and world.count("creep") == 0 then
        world.end_round { winner = "builders", text = "The keep stands" }
      end
    end,
  },
}

game.menu("towers", {
  title = "Towers",
  key = "b",
  position = "bottom",
  entries = {
    {
      each = "match.designs", choice = "build", enabled = "player.gold >= item.cost",
      label = "{item.name}: {item.damage} damage, {item.cost} gold",
    },
    { label = "Upgrade the selection", choice = "upgrade", enabled = "player.chosen.selected" },
  },
})

game.hud {
  { text = "${player.gold}", color = "yellow" },
  { text = "Lives {match.lives}", color = "cyan" },
  { text = "Wave {match.wave}/" .. settings.waves },
  { countdown = "match.timer.next_wave", label = "Next" },
  { text = "{player.chosen.design.name}, level {player.chosen.level}", color = "green" },
}

game.scoreboard { { state = "gold", label = "Gold" } }
