-- Monsters are rows of a table. Asleep they cost nothing: a hero who comes near, a noise or a blow
-- wakes them.

local combat = require "combat"

local monsters = {}

local waking_radius = 7
local drops = { "gold", "gold", "arrows", "potion" }

local function bite(self, hero, breed) hero:send("hurt", breed.damage, self.position) end

local function throw_dart(self, hero, breed)
  combat.shoot("dart", self, (hero.position - self.position):unit(), 10, breed.damage)
end

local function cast_curses(self, hero, breed)
  local way = (hero.position - self.position):unit()
  for number = 1, 12 do
    combat.shoot("curse", self, way:rotated(number / 12), 7, breed.damage)
  end
  if world.random("monsters", 3) == 1 then world.spawn("rat", self, { goal = hero.position }) end
end

local breeds = {
  rat = {
    glyph = "r", color = "brown", radius = 0.3, speed = 5, hp = 12, xp = 3,
    attack = bite, reach = 1, damage = 4, pause = 0.7,
  },
  goblin = {
    glyph = "g", color = "green", radius = 0.4, speed = 4, hp = 30, xp = 7,
    attack = bite, reach = 1.2, damage = 9, pause = 0.9,
  },
  archer = {
    glyph = "a", color = "orange", radius = 0.4, speed = 3.5, hp = 22, xp = 8,
    attack = throw_dart, reach = 7, damage = 8, pause = 1.6,
  },
  ogre = {
    glyph = "Og", color = "red", radius = 0.5, speed = 2.8, hp = 90, xp = 20, mass = 5,
    attack = bite, reach = 1.4, damage = 22, pause = 1.4,
  },
  lich = {
    glyph = "L&", color = "magenta", radius = 0.5, speed = 2.5, hp = 900, xp = 100, mass = 30,
    attack = cast_curses, reach = 8, damage = 14, pause = 1.3,
  },
}

local function hunt(self)
  local breed = breeds[self.kind]
  local hero = world.nearest(self, 12, { kind = "hero", in_sight = true })
  if hero and self:distance(hero) <= breed.reach then
    self.move, self.goal = nil, hero.position
    if not self:timer("pause") then
      breed.attack(self, hero, breed)
      self:start_timer("pause", breed.pause)
    end
    return
  end

  self.goal = hero and hero.position or self.goal
  local way = self.goal and self:distance(self.goal) > 1 and world.path(self, self.goal, 40)
  self.move = way and (way - self.position):unit() or nil
  if way then return end
  self.goal = nil
  -- A waking radius wakes on entry only, so it stays up while a hero is inside that.
  if not world.nearest(self, waking_radius + 1, "hero") then self:sleep() end
end

local function hurt(self, damage, from, player)
  self.goal = player and player.entity and player.entity.position or from
  if not combat.suffer(self, damage, from) then return end
  self:destroy()
  for _, each in ipairs(world.players()) do
    each:send("earn", each == player and breeds[self.kind].xp or breeds[self.kind].xp // 2)
  end
  if self:is("lich") then
    match:send("triumph")
  elseif world.random("loot", 4) == 1 then
    world.spawn(world.pick("loot", drops), self)
  end
end

game.kind("monster", {
  animations = { asleep = { frames = { "z", "zZ" }, frame_time = 0.6 } },
  states = { hp = 1, goal = { type = "vec", audience = "nobody" } },
  waking_radius = waking_radius,
  think_every = 0.15,
  think = hunt,
  on_sleep = function(self) self.look.animation = "asleep" end,
  on_wake = function(self)
    self.look.animation = nil
    self:start_timer("pause", 0.5)
  end,
  actions = {
    hurt = hurt,
    hear = function(self, place) self.goal = self.goal or place end,
  },
})

for name, breed in pairs(breeds) do
  game.kind(name, {
    extends = "monster",
    look = { glyph = breed.glyph, color = breed.color, layer = 2 },
    body = { radius = breed.radius, mass = breed.mass },
    controller = { top_speed = breed.speed, acceleration = 30, drag = 10 },
    states = { hp = breed.hp },
  })
end

--- Sends a pack after one of the party, from somewhere that is out of sight and within reach.
function monsters.send_pack()
  local hero = world.pick("packs", world.all("hero"))
  for _ = 1, hero and not match.winner and 40 or 0 do
    local den = world.free_spot()
    local _, steps = world.path(den, hero, 30)
    if steps and steps > 10 and not world.nearest(den, 14, { kind = "hero", in_sight = true }) then
      local kind = world.pick("packs", { "rat", "rat", "goblin" })
      for _ = 1, world.random("packs", 2, 3) + match.depth // 2 do
        world.spawn(kind, den, { goal = hero.position })
      end
      return world.announce("Something is coming...")
    end
  end
end

return monsters
