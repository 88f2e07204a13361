-- The weapons, what they fire, and what explodes.

game.event("hit", { frames = { "*", "+" }, color = "red" })
game.event("spark", { frames = { "'", "." }, color = "gray" })
game.event("beam", { frames = { "==", "--", ".." }, color = "cyan" })
game.event("blast", { frames = { "##", "**", "::", ".." }, color = "orange" })

--- Hurts and throws back all that stands in the open near a point.
local function explode(point, radius, damage, player, weapon)
  world.emit("blast", { at = point, radius = radius })
  for _, target in ipairs(world.near(point, radius, { kind = "target", in_sight = true })) do
    local way = target.position - point
    local force = math.max(1 - way:length() / (radius + 0.5), 0.2)
    target:send("hurt", math.ceil(damage * force), player, weapon, way:unit() * 22 * force)
  end
end

-- Whatever can be shot. Its action `hurt` takes the damage, the player to blame, the weapon's name
-- and a push.
game.kind("target", { body = { radius = 0.4 } })

game.kind("barrel", {
  extends = "target",
  look = { glyph = "()", color = "orange", layer = 1 },
  body = { mass = 2, drag = 6 },
  states = { hp = 25, home = { type = "vec", audience = "nobody" } },
  on_spawn = function(self) self.home = self.position end,
  actions = {
    hurt = function(self, damage, player, _, push)
      if self.hp <= 0 then return end
      self.hp = self.hp - damage
      self:push(push)
      -- The short fuse makes a row of barrels go off one after another.
      if self.hp <= 0 then self:send_in(0.15, "burst", player) end
    end,
    burst = function(self, player)
      self.active, self.visible = false, false
      explode(self.position, 3, 110, player, "barrel")
      self:start_timer("restock", 25)
    end,
    restock = function(self)
      self.hp, self.position, self.velocity = 25, self.home, vec(0, 0)
      self.active, self.visible = true, true
    end,
  },
})

local function vanish(self) self:destroy() end

game.kind("shot", {
  look = { layer = 2 },
  body = {
    radius = 0.25,
    type = "trigger",
    ignores_owner = true,
    layer = "shots",
    touches = "default",
  },
  states = {
    damage = { default = 0, audience = "nobody" },
    weapon = { type = "name", audience = "nobody" },
  },
  actions = { spent = vanish },
  on_touch = function(self, other)
    if other:is("target") and not (self.team and other.team == self.team) then
      local push = self.velocity:unit() * self.damage / 5
      other:send("hurt", self.damage, self.owner, self.weapon, push)
      self:destroy()
    end
  end,
  on_wall = function(self)
    world.emit("spark", { at = self.position })
    self:destroy()
  end,
})

game.kind("bolt", {
  extends = "shot",
  look = { glyph = { "-", "\\", "|", "/", "-", "\\", "|", "/" }, color = "yellow" },
})

game.kind("pellet", { extends = "shot", look = { glyph = "•", ascii = "." } })

game.kind("disc", {
  extends = "shot",
  look = { glyph = "o", color = "green", animation = "spin" },
  animations = { spin = { frames = { "o", "O" } } },
  body = { bounce = 1 },
  on_wall = false,
})

local function detonate(self, point)
  self:destroy()
  explode(point, 2.5, self.damage, self.owner, self.weapon)
end

game.kind("rocket", {
  extends = "shot",
  look = { glyph = { "=>", "\\.", "v", "./", "<=", "'\\", "^", "/'" }, color = "orange" },
  actions = { spent = function(self) detonate(self, self.position) end },
  on_touch = function(self, other, point)
    if other:is("target") then detonate(self, point) end
  end,
  on_wall = function(self) detonate(self, self.position) end,
})

local function launch(weapon, marine, way, damage)
  for _ = 1, weapon.count or 1 do
    local stray = weapon.spread and (world.random("spread") - 0.5) * weapon.spread
    local heading = way:rotated(stray or 0)
    local shot = world.spawn(weapon.shot, marine, {
      owner = marine.player,
      team = marine.team,
      velocity = heading * weapon.speed,
      forward = heading,
      damage = damage,
      weapon = weapon.name,
    })
    shot:start_timer("spent", weapon.range / weapon.speed)
  end
end

local function beam(weapon, marine, way, damage)
  local far = marine.position + way * weapon.range
  local point, target = world.ray(marine, far, { except_team = marine.team, seen_by = marine })
  world.emit("beam", { at = point or far, from = marine.position + way })
  if target then target:send("hurt", damage, marine.player, weapon.name, way * 14) end
end

-- From the weakest up. `clip` is what a pickup holds, and `best` the distance that a bot likes.
local weapons = {
  {
    name = "blaster",
    fire = launch,
    shot = "bolt",
    damage = 17,
    reload = 0.27,
    speed = 22,
    range = 18,
    best = 6,
  },
  {
    name = "discs",
    fire = launch,
    shot = "disc",
    damage = 26,
    reload = 0.2,
    speed = 17,
    range = 36,
    best = 6,
    clip = 20,
  },
  {
    name = "shotgun",
    fire = launch,
    shot = "pellet",
    count = 7,
    spread = 0.09,
    damage = 13,
    reload = 0.8,
    speed = 30,
    range = 8,
    best = 3,
    clip = 8,
  },
  {
    name = "rockets",
    fire = launch,
    shot = "rocket",
    damage = 105,
    reload = 0.9,
    speed = 15,
    range = 24,
    best = 7,
    clip = 5,
  },
  {
    name = "railgun",
    fire = beam,
    damage = 75,
    reload = 1.3,
    range = 26,
    best = 11,
    clip = 5,
  },
}

for rank, weapon in ipairs(weapons) do
  weapon.rank = rank
  weapons[weapon.name] = weapon
end

return weapons
