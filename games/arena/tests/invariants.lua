-- What must hold after every tick of every match. `sametick-server explore` searches for one that
-- breaks these.

local settings = require "settings"
local weapons = require "weapons"

invariant("a marine has a player, and health and armour within bounds", function()
  for _, marine in ipairs(world.all("marine")) do
    expect(marine.hp > 0 and marine.hp <= 100)
    expect(marine.armour >= 0 and marine.armour <= 100)
    expect(marine.player)
  end
end)

invariant("a marine wields only what it has ammunition for", function()
  for _, marine in ipairs(world.all("marine")) do
    if weapons[marine.weapon].clip then
      expect(marine.ammo, marine[marine.weapon])
      expect(marine.ammo > 0)
    end
  end
end)

invariant("a player has a marine, or is about to", function()
  for _, player in ipairs(world.players()) do
    expect(player.entity or player:timer("respawn"))
  end
end)

invariant("no round goes on past the frag limit", function()
  for _, player in ipairs(world.players()) do
    local score = settings.teams and match[player.team] or player.frags
    expect(match.winner or score < settings.frag_limit)
  end
end)

invariant("no marine is inside a wall", function()
  for _, marine in ipairs(world.all("marine")) do
    expect(not world.solid(marine))
  end
end)
