-- Walls, doors, keycards, loot, traps and stairs.

local things = { colors = { "red", "blue", "yellow" } }

game.tile("floor", { glyph = "· ", ascii = ". ", color = "#585858" })
game.tile("wall", { glyph = "##", color = "#87755f" })
for _, color in ipairs(things.colors) do
  game.tile(color .. "_door", { glyph = "++", color = color, solid = true })
end

function things.party_has(color)
  for _, key in ipairs(match.keys) do
    if key == color then return true end
  end
  return false
end

-- Stands on each cell of a closed door.
game.kind("door", {
  states = { color = { type = "name" } },
  actions = {
    try = function(self, hero)
      if things.party_has(self.color) then
        for _, half in ipairs(world.near(self.position, 1.5, "door")) do
          world.set_tile(half, "floor")
          half:destroy()
        end
        world.announce(("%s opens the %s door"):format(hero.player.name, self.color))
      elseif not self:timer("told") then
        self:start_timer("told", 3)
        world.announce(("This door needs the %s keycard"):format(self.color), hero)
      end
    end,
  },
})

game.kind("floor_thing", { body = { radius = 0.4, type = "trigger", layer = "floor" } })
game.kind("loot", { extends = "floor_thing" })

--- `take` returns false to leave it lying.
local function loot(name, glyph, color, take)
  game.kind(name, {
    extends = "loot",
    look = { glyph = glyph, color = color },
    on_touch = function(self, other)
      if other:is("hero") and take(other) ~= false then self:destroy() end
    end,
  })
end

loot("gold", "$", "yellow", function(hero)
  hero.player.gold = hero.player.gold + world.random("loot", 5, 20)
  hero.player:send("earn", 2)
end)

loot("arrows", "//", "brown", function(hero) hero.arrows = hero.arrows + 10 end)

loot("potion", "!", "green", function(hero)
  if hero.hp == hero.max_hp then return false end
  hero.hp = math.min(hero.hp + hero.max_hp // 2, hero.max_hp)
end)

-- A keycard belongs to the whole party, so that nobody can leave the game with it.
game.kind("keycard", {
  extends = "floor_thing",
  look = { glyph = "o-", layer = 1 },
  states = { color = { type = "name" } },
  on_spawn = function(self) self.look.color = self.color end,
  on_touch = function(self, other)
    if not other:is("hero") then return end
    table.insert(match.keys, self.color)
    world.announce(("%s has found the %s keycard"):format(other.player.name, self.color))
    self:destroy()
  end,
})

game.kind("spikes", {
  extends = "floor_thing",
  look = { glyph = "^^", color = "#6c6c6c" },
  on_touch = function(self, other)
    if other:is("hero") and not self:timer("reset") then
      other:send("hurt", 10 + 2 * match.depth, self.position)
      self.look.color = "red"
      self:start_timer("reset", 2)
    end
  end,
  actions = { reset = function(self) self.look.color = "#6c6c6c" end },
})

game.kind("stairs", {
  extends = "floor_thing",
  look = { glyph = ">>", color = "cyan" },
  on_touch = function(_, other)
    if other:is("hero") then match:send("descend", other.player) end
  end,
})

return things
