-- What a player controls, on its feet or fallen.

local combat = require "combat"
local items = require "items"

local heroes = {}

local colors = { "cyan", "yellow", "white", "orange", "blue", "purple" }

game.button("strike", { label = "Sword", keys = { "space", "mouse_left" } })
game.button("shoot", { label = "Bow", keys = { "f", "mouse_right" } })

local function max_hp(player) return 85 + 15 * player.level end

--- Gives the player a hero: at the start of the level, or where it fell.
function heroes.enter(player, place, share_of_health)
  local hero = player:spawn(player.bot and "bot" or "hero", place, {
    look = { color = colors[player.id % #colors + 1] },
    max_hp = max_hp(player),
    hp = math.ceil(max_hp(player) * (share_of_health or 1)),
  })
  hero:repeat_timer("mend", 1)
  return hero
end

function heroes.earn(player, xp)
  player.xp, player.fame = player.xp + xp, player.fame + xp
  while player.xp >= player.next_level do
    player.xp, player.level = player.xp - player.next_level, player.level + 1
    player.next_level = 20 * player.level
    world.announce(("%s reaches level %d"):format(player.name, player.level))
    if player.entity and player.entity:is("hero") then
      player.entity.max_hp, player.entity.hp = max_hp(player), max_hp(player)
    end
  end
end

local function strike(self)
  local point = self.position + self.forward
  world.emit("swing", { at = point })
  local in_reach = world.near(self, 1.7, { kind = "monster", in_sight = true, seen_by = self })
  for _, monster in ipairs(in_reach) do
    local towards = world.position_seen_by(monster, self) - self.position
    if towards:unit():dot(self.forward) > 0.1 then
      local damage = 10 + 2 * self.player.level + items.use_worn(self.player, "weapon")
      monster:send("hurt", damage, self.position, self.player)
    end
  end
  combat.make_noise(point, 7)
  self:start_timer("recover", 0.35)
end

--- An arrow goes for a monster that is near the line, since keys aim in only eight directions.
local function shoot(self)
  local way, straightest = self.forward, 0.9
  for _, monster in ipairs(world.near(self, 12, { kind = "monster", in_sight = true })) do
    local towards = (monster.position - self.position):unit()
    if towards:dot(self.forward) > straightest then
      way, straightest = towards, towards:dot(self.forward)
    end
  end
  self.arrows = self.arrows - 1
  combat.shoot("arrow", self, way, 20, 12 + 2 * self.player.level)
  self:start_timer("recover", 0.45)
end

function heroes.think(self)
  if self:timer("recover") then return end
  if self:held("strike") then
    strike(self)
  elseif self:held("shoot") and self.arrows > 0 then
    shoot(self)
  end
end

game.kind("hero", {
  look = { glyph = { "@>", "@\\", "@v", "/@", "<@", "\\@", "@^", "@/" }, layer = 3 },
  -- Heroes pass through one another, so that nobody blocks a corridor.
  body = { radius = 0.4, layer = "heroes", ignores = "heroes", mass = 2 },
  controller = { top_speed = 6.5, acceleration = 70 },
  states = { hp = 100, max_hp = 100, arrows = { default = 15, audience = "owner" } },
  think = heroes.think,
  on_wall = function(self, cell)
    local door = world.nearest(cell, 0.5, "door")
    if door then door:send("try", self) end
  end,
  actions = {
    mend = function(self)
      if not self:timer("wounded") then self.hp = math.min(self.hp + 2, self.max_hp) end
    end,
    hurt = function(self, damage, from)
      self:start_timer("wounded", 4)
      if match.winner then return end
      damage = math.max(damage - items.use_worn(self.player, "armor"), 1)
      if not combat.suffer(self, damage, from) then return end
      world.announce(self.player.name .. " is down")
      self.player:spawn("fallen", self, { arrows = self.arrows })
      match:send("count_the_fallen")
    end,
  },
})

game.kind("fallen", {
  look = { glyph = "@_", color = "red", layer = 1 },
  states = { down = true, care = 0, arrows = { default = 0, audience = "nobody" } },
  think_every = 0.25,
  think = function(self)
    local friend = world.nearest(self, 1.5, "hero")
    self.care = friend and self.care + 1 or 0
    self.look.color = friend and "green" or "red"
    if self.care < 6 then return end
    world.announce(("%s revives %s"):format(friend.player.name, self.player.name))
    heroes.enter(self.player, self.position, 0.4).arrows = self.arrows
  end,
})

return heroes
