local function level(rows)
  local legend = [[

    legend
    1 = keycard color=red
    6 = door on red_door color=red
    > = stairs
    ^ = spikes
    g = goblin
    L = lich
  ]]
  return { map = rows .. legend, settings = { pack_time = 0 } }
end

local vault = level [[
    ############
    #1..@..6..>#
    ############
]]

local hall = level [[
    ########################
    #@.................#...#
    #@...................g.#
    ########################
]]

scenario("a door opens only for its keycard, and the stairs lead down", vault, function()
  local ann = join("Ann")
  input(ann, { move = vec(1, 0) })
  wait(1)
  expect(world.tile(vec(7, 1)), "red_door")
  expect(events("announce", ann)[1].text, "This door needs the red keycard")
  input(ann, { move = vec(-1, 0) })
  wait(1)
  expect(match.keys, { "red" })
  input(ann, { move = vec(1, 0) })
  wait_for(4, function() return match.depth == 2 end)
  expect(match.keys, {})
end)

scenario("a monster sleeps until a hero comes near", hall, function()
  local ann, goblin = join("Ann"), world.all("goblin")[1]
  wait(1)
  expect(goblin.asleep)
  input(ann, { move = vec(1, 0) })
  wait_for(3, function() return not goblin.asleep end)
  expect(goblin:distance(ann.entity), 7, 0.3)
  wait_for(3, function() return ann.entity.hp < 100 end)
end)

scenario("a sword is heard from further off than a step", hall, function()
  local ann, goblin = join("Ann", { at = vec(13.4, 1.5) }), world.all("goblin")[1]
  wait(1)
  expect(goblin.asleep)
  input(ann, { aim = vec(1, 0), tap = "strike" })
  wait(1)
  expect(goblin.position.x < 21)
end)

scenario("arrows kill from afar, and all earn from it", hall, function()
  local bob = join("Bob")
  local ann = join("Ann", { at = vec(11.5, 2.5) })
  input(ann, { aim = vec(1, 0), hold = "shoot" })
  wait_for(3, function() return world.count("goblin") == 0 end)
  expect({ ann.xp, bob.xp, ann.entity.hp }, { 7, 3, 100 })
end)

scenario("experience raises the level and the health", hall, function()
  local ann = join("Ann")
  ann:send("earn", 65)
  step()
  expect({ ann.level, ann.xp, ann.entity.hp }, { 3, 5, 130 })
end)

scenario("spikes hurt", level [[
    #######
    #@.^..#
    #######
]], function()
  local ann = join("Ann")
  input(ann, { move = vec(1, 0) })
  wait(1)
  expect(ann.entity.hp, 88)
end)

scenario("a friend who stands by revives the fallen", hall, function()
  local ann, bob = join("Ann"), join("Bob", { at = vec(8.5, 1.5) })
  ann.entity:send("hurt", 100, vec(0, 0))
  wait(3)
  expect(ann.entity.kind, "fallen")
  bob.entity.position = ann.entity
  wait(2)
  expect({ ann.entity.kind, ann.entity.hp }, { "hero", 40 })
end)

scenario("when all have fallen the quest starts over, with the same heroes", hall, function()
  local ann = join("Ann")
  ann.level, match.next_depth = 4, 2
  ann.entity:send("hurt", 100, vec(0, 0))
  step()
  expect(match.winner, "dungeon")
  wait(8)
  expect({ match.depth, ann.level }, { 1, 4 })
end)

scenario("slaying the Lich wins", level [[
    ######
    #@L..#
    ######
]], function()
  local ann = join("Ann")
  world.all("lich")[1].hp = 20
  input(ann, { aim = vec(1, 0), hold = "strike" })
  wait(1)
  expect(match.winner, "party")
end)

scenario("a pack comes from out of sight", { settings = { pack_time = 1 } }, function()
  local ann = join("Ann")
  local before = world.count("monster")
  wait_for(10, function() return #events("announce") > 0 end)
  expect(world.count("monster") >= before + 2)
  expect(world.nearest(ann.entity, 2, "monster"), nil)
end)
