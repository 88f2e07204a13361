-- What a player controls.

local settings = require "settings"
local weapons = require "weapons"

local marine = { speed = 7 }

local colors = { "cyan", "red", "green", "yellow", "magenta", "orange", "purple", "blue" }
local facings = { "@>", "@\\", "@v", "/@", "<@", "\\@", "@^", "@/" }

game.button("fire", { label = "Fire", keys = { "space", "mouse_left" } })
game.button("swap", { label = "Next weapon", keys = { "e", "q", "mouse_right" } })
game.event("death", { frames = { "XX", "xx", "x.", ".." }, frame_time = 0.15, color = "red" })

--- The blaster needs no ammunition. Each other weapon's is in a state of the weapon's name.
function marine.wield(self, weapon)
  self.weapon = weapon.name
  self.ammo = weapon.clip and self[weapon.name]
end

local function swap(self, step)
  local weapon = weapons[self.weapon]
  repeat
    weapon = weapons[(weapon.rank + step - 1) % #weapons + 1]
  until not weapon.clip or self[weapon.name] > 0
  marine.wield(self, weapon)
end

--- Keys aim in eight directions, so a shot goes for anyone within a sixteenth of a turn.
local function assisted(self, range)
  local forward = self.forward
  local best, straightest = forward, 0.92
  local filter = { kind = "marine", except_team = self.team, in_sight = true }
  for _, other in ipairs(world.near(self, math.min(range, 14), filter)) do
    local way = (other.position - self.position):unit()
    if way:dot(forward) > straightest then best, straightest = way, way:dot(forward) end
  end
  return best
end

local function unshield(self)
  self:stop_timer("shield")
  self.look.animation = "facing"
end

local function fire(self)
  local weapon = weapons[self.weapon]
  local helped = settings.aim_assist and not self.player.bot
  local way = helped and assisted(self, weapon.range) or self.forward
  weapon:fire(self, way, weapon.damage * (self:timer("triple") and 3 or 1))
  self:start_timer("reload", weapon.reload)
  if self:timer("shield") then unshield(self) end
  if weapon.clip then
    self[weapon.name] = self[weapon.name] - 1
    marine.wield(self, weapon)
    if self.ammo == 0 then swap(self, -1) end
  end
end

function marine.think(self)
  if self:pressed("swap") then swap(self, 1) end
  if self:held("fire") and not self:timer("reload") and not match.winner then fire(self) end
end

local function hurt(self, damage, player, weapon, push)
  local own = player == self.player
  if self:timer("shield") or (not own and player and self.team and player.team == self.team) then
    return
  end
  if own then damage = damage // 2 end
  local absorbed = math.min(self.armour, damage * 2 // 3)
  self.armour = self.armour - absorbed
  self.hp = self.hp - (damage - absorbed)
  self:push(push)
  world.emit(self.hp > 0 and "hit" or "death", { at = self.position })
  if self.hp <= 0 then
    self.player:send("died", player, weapon)
    self:destroy()
  end
end

local states = {
  hp = 100,
  armour = { default = 0, audience = "owner" },
  weapon = { type = "name", default = "blaster" },
  ammo = { type = "integer", audience = "owner" },
}
for _, weapon in ipairs(weapons) do
  if weapon.clip then states[weapon.name] = { default = 0, audience = "owner" } end
end

game.kind("marine", {
  extends = "target",
  look = { glyph = facings, layer = 3 },
  animations = { shielded = { frames = { facings, "@*" }, frame_time = 0.15 } },
  controller = { top_speed = marine.speed, acceleration = 70, drag = 12 },
  states = states,
  think = marine.think,
  on_spawn = function(self)
    local color = self.team or colors[self.player.id % #colors + 1]
    self.look = { color = color, animation = "shielded" }
    self.forward = world.size / 2 - self.position
    self:start_timer("shield", 2)
  end,
  actions = {
    hurt = hurt,
    shield = unshield,
    haste = function(self) self.controller.top_speed = marine.speed end,
  },
})

return marine
