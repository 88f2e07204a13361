local archer = "Archer: 3 damage, 20 gold"

local function sees(player, entity)
  for _, seen in ipairs(screen(player).entities) do
    if seen == entity then return true end
  end
  return false
end

invariant("every tower stands on grass, alone", function()
  for _, tower in ipairs(world.all("tower")) do
    expect(world.tile(tower), "grass")
    expect(#world.near(tower.position, 0.3, "tower"), 1)
  end
end)

scenario("a tower is built on free grass, for gold", function()
  local ann = join("Ann")
  pick(ann, "towers", archer, vec(5.5, 2.5))
  pick(ann, "towers", archer, vec(5.5, 2.5))
  pick(ann, "towers", archer, vec(5.5, 1.5))
  expect({ world.count("tower"), ann.gold }, { 1, 40 })
  local menu = screen(ann).menus.towers
  expect(menu.disabled, { "Cannon: 20 damage, 50 gold", "Upgrade the selection" })
end)

scenario("a tower sees for its owner alone", function()
  local ann, bob, lair = join("Ann"), join("Bob"), world.all("lair")[1]
  expect(sees(ann, lair), false)
  pick(ann, "towers", archer, vec(3.5, 2.5))
  expect({ sees(ann, lair), sees(bob, lair) }, { true, false })
end)

scenario("a box selects, and only the owner upgrades and sells", function()
  local ann, bob = join("Ann"), join("Bob")
  pick(ann, "towers", archer, vec(5.5, 2.5))
  local tower = world.all("tower")[1]
  choose(ann, "select", vec(4, 2), vec(7, 4))
  pick(ann, "towers", "Upgrade the selection")
  expect(screen(ann).hud[5], "Archer, level 2")
  choose(bob, "sell", tower)
  expect(tower.alive)
  choose(ann, "sell", tower)
  expect({ world.count("tower"), ann.gold }, { 0, 40 })
end)

scenario("a builder stops short of a tower", function()
  local ann = join("Ann", { at = vec(2.5, 2.5) })
  pick(ann, "towers", archer, vec(5.5, 2.5))
  input(ann, { move = vec(1, 0) })
  wait(1)
  expect({ ann.entity.position, ann.entity.velocity }, { vec(4.5, 2.5), vec(0, 0) })
end)

local one_wave = { settings = { waves = 1, wave_time = 1, lives = 2 } }

scenario("with no tower the keep falls", one_wave, function()
  join("Ann")
  expect(wait_for(60, function() return match.winner end), "creeps")
end)

scenario("two archers hold the first wave", one_wave, function()
  local ann = join("Ann")
  pick(ann, "towers", archer, vec(7.5, 2.5))
  pick(ann, "towers", archer, vec(8.5, 3.5))
  expect(wait_for(60, function() return match.winner end), "builders")
  expect({ match.lives, ann.gold }, { 2, 32 })
end)
