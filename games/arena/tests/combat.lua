local range = [[
  ##################
  #@...............#
  #................#
  #................#
  #................#
  #...............@#
  ##################
]]

--- Two players on one row, with their spawn protection over.
local function duel(distance)
  local ann = join("Ann", { at = vec(3.5, 3.5) })
  local bob = join("Bob", { at = vec(3.5 + distance, 3.5) })
  wait(2)
  return ann, bob
end

local function pick_up(player, kind)
  local pickup = world.spawn(kind, player.entity)
  step(2)
  return pickup
end

local function shoot(player, aim)
  input(player, { aim = aim or vec(1, 0), tap = "fire" })
  wait(1)
end

scenario("a bolt hurts, and pushes back", { map = range }, function()
  local ann, bob = duel(6)
  shoot(ann)
  expect(bob.entity.hp, 83)
  expect(ann.entity.hp, 100)
  expect(bob.entity.position.x > 9.6)
end)

scenario("a frag scores, and the victim comes back", { map = range }, function()
  local ann, bob = duel(4)
  input(ann, { aim = vec(1, 0), hold = "fire" })
  wait_for(3, function() return not bob.entity end)
  input(ann, {})
  expect({ ann.frags, bob.deaths, bob.killer }, { 1, 1, "Ann" })
  expect(events("frag")[1].weapon, "blaster")
  wait(2)
  expect(bob.entity.hp, 100)
end)

scenario("a new marine cannot be hurt until it fires", { map = range }, function()
  local ann = join("Ann", { at = vec(3.5, 3.5) })
  local bob = join("Bob", { at = vec(6.5, 3.5) })
  input(ann, { aim = vec(1, 0), tap = "fire" })
  wait(0.3)
  expect(bob.entity.hp, 100)
  shoot(bob, vec(-1, 0))
  expect(ann.entity.hp, 83)
end)

scenario("a shotgun is deadly close up and useless far off", { map = range }, function()
  local ann, bob = duel(10)
  pick_up(ann, "shotgun")
  shoot(ann)
  expect(bob.entity.hp, 100)
  bob.entity.position = vec(5, 3.5)
  shoot(ann)
  expect(bob.entity.hp, 9)
  expect(ann.entity.ammo, 6)
end)

scenario("a railgun hits at once", { map = range }, function()
  local ann, bob = duel(12)
  pick_up(ann, "railgun")
  input(ann, { aim = vec(1, 0), tap = "fire" })
  step()
  expect(bob.entity.hp, 25)
end)

for seconds, hp in pairs { [0] = 100, [0.3] = 25 } do
  local name = ("a railgun at %s s of lag hits what was seen"):format(seconds)
  scenario(name, { map = range, settings = { aim_assist = false } }, function()
    local ann, bob = duel(12)
    pick_up(ann, "railgun")
    wait(0.5)
    lag(ann, seconds)
    input(bob, { move = vec(0, 1) })
    wait(0.25)
    input(ann, { aim = vec(1, 0), tap = "fire" })
    step()
    expect(bob.entity.hp, hp)
  end)
end

scenario(
  "a rocket hurts those near where it lands",
  { map = range, settings = { aim_assist = false } },
  function()
    local ann, bob = duel(12)
    bob.entity.position = vec(15.5, 2.3)
    pick_up(ann, "rockets")
    shoot(ann)
    expect(#events("blast"), 1)
    expect(bob.entity.hp, 58, 5)
  end
)

scenario("a disc comes back off a wall", { map = range }, function()
  local ann, bob = duel(4)
  pick_up(ann, "discs")
  shoot(ann, vec(-1, 0))
  expect(bob.entity.hp, 74)
  expect(ann.entity.hp, 100)
end)

scenario("an empty weapon gives way to the next", { map = range }, function()
  local ann = duel(4)
  pick_up(ann, "railgun")
  input(ann, { aim = vec(-1, 0), hold = "fire" })
  wait(6)
  expect({ ann.entity.weapon, ann.entity.railgun }, { "blaster", 0 })
end)

scenario("barrels set each other off, and the shooter gets the frag", { map = range }, function()
  local ann, bob = duel(9)
  world.spawn("barrel", vec(8.5, 3.5), { hp = 1 })
  world.spawn("barrel", vec(10.5, 3.5))
  bob.entity.hp = 10
  shoot(ann)
  expect(#events("blast"), 2)
  expect(events("frag")[1].weapon, "barrel")
  expect(ann.frags, 1)
end)

scenario("health is left for whoever needs it, and comes back", { map = range }, function()
  local ann = duel(4)
  expect(pick_up(ann, "health").visible)
  ann.entity.position, ann.entity.hp = vec(3.5, 5.5), 30
  local health = pick_up(ann, "health")
  expect({ ann.entity.hp, health.visible }, { 70, false })
  wait(12.1)
  expect(ann.entity.hp, 100)
end)

scenario("armour takes two thirds, and triple damage wears off", { map = range }, function()
  local ann, bob = duel(4)
  pick_up(bob, "armour")
  pick_up(ann, "triple")
  shoot(ann)
  expect({ bob.entity.hp, bob.entity.armour }, { 83, 26 })
  wait(11)
  shoot(ann)
  expect({ bob.entity.hp, bob.entity.armour }, { 77, 15 })
end)

scenario("shots pass through a team-mate", { map = range, settings = { teams = true } }, function()
  local ann, bob = duel(8)
  local cy = join("Cy", { at = vec(7.5, 3.5) })
  expect(cy.team, ann.team)
  wait(2)
  shoot(ann)
  expect({ cy.entity.hp, bob.entity.hp }, { 100, 83 })
end)
