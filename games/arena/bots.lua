-- A bot is a marine whose input comes from its thinker. It weighs its desires, and follows the
-- strongest.

local marine = require "marine"
local settings = require "settings"
local weapons = require "weapons"

-- `error` is in turns, `reaction` in seconds, and `lead` is the allowance for a target's motion.
local skills = {
  easy = { error = 0.09, reaction = 0.8, lead = 0, sight = 11 },
  normal = { error = 0.05, reaction = 0.45, lead = 0.5, sight = 14 },
  hard = { error = 0.015, reaction = 0.2, lead = 1, sight = 18 },
}
local mixed = { "easy", "normal", "easy", "normal", "hard" }

local function head_for(self, goal)
  local way = world.path(self, goal, 100)
  self.move = way and (way - self.position):unit()
  return way ~= nil
end

local function strafe(self, enemy, advance)
  local ahead = (enemy.position - self.position):unit()
  if world.random("bots", 12) == 1 then self.side = -self.side end
  local way = (ahead * advance + ahead:rotated(0.25 * self.side)):unit()
  if world.solid(self.position + way) then self.side = -self.side end
  self.move = way
end

local function nearness(self, thing) return thing and 1 / (1 + self:distance(thing) / 8) or 0 end

-- Each returns how strong it is, and what it is about.
local desires = {
  {
    name = "fight",
    weigh = function(self, enemy) return enemy and 0.3 + self.hp / 300 or 0, enemy end,
    follow = function(self, enemy)
      local gap = self:distance(enemy) - weapons[self.weapon].best
      if gap > 4 then return head_for(self, enemy) end
      strafe(self, enemy, math.max(-1, math.min(gap / 2, 1)))
    end,
  },
  {
    name = "flee",
    weigh = function(self, enemy) return enemy and self.hp < 30 and 0.55 or 0, enemy end,
    follow = function(self, enemy) strafe(self, enemy, -2) end,
  },
  {
    name = "heal",
    weigh = function(self)
      local health = self.hp < 75 and world.nearest(self, 20, "health")
      return (100 - self.hp) / 55 * nearness(self, health), health
    end,
    follow = head_for,
  },
  {
    name = "arm",
    weigh = function(self)
      local weapon = not self.ammo and world.nearest(self, 24, "weapon")
      return 0.9 * nearness(self, weapon), weapon
    end,
    follow = head_for,
  },
  {
    name = "roam",
    weigh = function() return 0.1 end,
    follow = function(self)
      if not self.goal or self:distance(self.goal) < 0.7 or not head_for(self, self.goal) then
        local place = world.pick("bots", world.near(self, 30, "pickup"))
        self.goal = place and place.position or world.free_spot()
      end
    end,
  },
}

local function shoot(self, enemy, skill)
  if enemy ~= self.enemy then
    self.enemy = enemy
    self:start_timer("reaction", skill.reaction)
  end
  local weapon = weapons[self.weapon]
  local distance = enemy and self:distance(enemy)
  self:hold("fire", enemy and distance < weapon.range and not self:timer("reaction"))
  if enemy then
    local flight = weapon.speed and distance / weapon.speed or 0
    local way = enemy.position + enemy.velocity * flight * skill.lead - self.position
    self.aim = way:rotated((world.random("bots") - 0.5) * skill.error)
  else
    self.aim = nil
  end
end

local function decide(self)
  local skill = skills[self.skill]
  local enemy = world.nearest(self, skill.sight, {
    kind = "marine",
    except_team = self.team,
    in_sight = true,
  })
  shoot(self, enemy, skill)
  if self:timer("sidestep") then return end

  -- Paths know of walls only, so a barrel or another bot can be in the way.
  if self.move ~= vec(0, 0) and self.last and self:distance(self.last) < 0.05 then
    self.move = vec.from_angle(world.random("bots"))
    self:start_timer("sidestep", 0.3)
    return
  end
  self.last = self.position

  local strongest, most, subject = nil, 0, nil
  for _, desire in ipairs(desires) do
    local strength, about = desire.weigh(self, enemy)
    if strength > most then
      strongest, most, subject = desire, strength, about
    end
  end
  self.desire = strongest.name
  strongest.follow(self, subject)
end

game.kind("bot", {
  extends = "marine",
  states = {
    skill = { type = "name", audience = "nobody" },
    desire = { type = "name", audience = "nobody" },
    enemy = { type = "entity", audience = "nobody" },
    goal = { type = "vec", audience = "nobody" },
    last = { type = "vec", audience = "nobody" },
    side = { default = 1, audience = "nobody" },
  },
  think = function(self)
    if not self.skill then
      self.skill = skills[settings.skill] and settings.skill or mixed[self.player.id % #mixed + 1]
    end
    -- Bots take turns to decide, so that no tick bears them all.
    if (world.tick + self.id) % 3 == 0 then decide(self) end
    marine.think(self)
  end,
})
