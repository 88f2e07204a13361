local function thing(x, y, fields) return world.spawn("thing", vec(x, y), fields) end

scenario("a map spawns its kinds, with their properties, on their tiles", function()
  local crate = world.all("crate")[1]
  expect({ crate.weight, crate.facing, world.tile(crate) }, { 3, 0.25, "water" })
  expect({ world.size, world.count("thing"), world.max_players }, { vec(12, 6), 1, 64 })
  expect({ world.tick, world.time }, { 1, 0.05 })
  world.clear()
  expect(world.count("thing"), 0)
end)

scenario("queries find by place, kind, team and sight", function()
  local a, b = thing(3.5, 2.5, { team = "red" }), thing(6.5, 2.5, { team = "blue" })
  local c = thing(3.5, 1.5)
  expect(world.near(a, 3, "thing"), { b, c })
  expect(world.near(a, 3, { kind = "thing", in_sight = true }), { c })
  expect(world.near(vec(4, 2), 3, { team = "blue", except = a }), { b })
  expect(world.nearest(c, 9, { kind = "thing", except_team = "red" }), b)
  expect(world.in_box(vec(3.5, 2), vec(1, 2)), { a, c })
  expect({ world.in_sight(a, b), world.in_sight(a, c) }, { false, true })
end)

scenario("rays stop at tiles and bodies, and paths go round", function()
  local a, b = thing(3.5, 2.5), thing(6.5, 2.5)
  expect({ world.ray(a, b) }, { vec(5, 2.5) }, 0.001)
  expect({ world.path(a, b) }, { vec(4.5, 1.5), 5 })
  expect(world.path(a, b, 4), nil)
  world.set_tile(vec(5, 2), "floor")
  expect({ world.ray(a, b) }, { vec(6.1, 2.5), b }, 0.001)
  expect(world.ray(a, vec(5, 2.5)), nil)
  expect({ world.solid(vec(8, 3)), world.solid(vec(-1, 0)), world.solid(a) }, { true, true, false })
end)

scenario("chance stays in its bounds", { seed = 7 }, function()
  local seen = {}
  for _ = 1, 200 do
    local share = world.random("a")
    expect(share >= 0 and share < 1 and not world.solid(world.free_spot()))
    seen[world.random("a", 2)], seen[world.random("a", 3, 4)] = true, true
    seen[world.pick("b", { 5, 6 })] = true
  end
  expect(seen, { true, true, true, true, true, true })
  expect(world.pick("b", {}), nil)
end)

scenario("players are shared among the open teams, and start at their own points", function()
  local ann, bob = join("Ann"), join("Bobby", { bot = true })
  expect({ ann.team, bob.team, join("Cy").team }, { "blue", "red", "blue" })
  expect({ bob.name, bob.bot, bob.coins, bob.sight }, { "Bobby", true, 5, 9 })
  expect({ bob.entity.player, bob.entity.position }, { bob, world.spawn_point("red") })
  expect({ bob.entity.team, bob.entity.look.label }, { "red", "Bobby" })
  leave(bob)
  expect({ #world.players(), match.log[1], world.count("walker") }, { 2, "Bobby leaves walker", 2 })
end)

scenario("input tells held from pressed and released, and loses no tap", function()
  local ann = join("Ann", { at = vec(2.5, 1.5) })
  input(ann, { move = vec(1, 0), aim = vec(0, 1), hold = "fire" })
  step(2)
  expect({ ann.entity.move, ann.entity.aim, ann.entity.facing }, { vec(1, 0), vec(0, 1), 0.25 })
  input(ann, {})
  step()
  expect(match.log, { "pressed", "held", "held", "released" })
  match.log = {}
  ann.entity:tap("fire")
  step(2)
  ann.entity:hold("fire")
  step()
  expect(match.log, { "pressed", "held", "released", "pressed", "held" })
end)

scenario("a player can be handed another entity", function()
  local ann = join("Ann")
  local first, second = ann.entity, world.spawn("walker", vec(2.5, 1.5))
  ann.entity = second
  input(ann, { move = vec(1, 0) })
  wait(1)
  expect(second.position.x, 6.5, 0.01)
  expect(first.alive and not first.player)
end)

scenario("a choice runs with its defaults, and only for real players", function()
  local ann, bob = join("Ann"), join("Bob")
  choose(ann, "give", bob)
  choose(ann, "give", bob, 2)
  choose(ann, "give", bob.entity)
  expect({ ann.coins, bob.coins }, { 0, 6 })
end)

scenario("events reach their audiences", function()
  local ann, bob, cy = join("Ann"), join("Bob"), join("Cy")
  cy.spy = true
  world.emit("ping", { count = 2, at = vec(1, 1), to = "spy" })
  world.emit("whisper", { at = ann.entity })
  world.announce("psst", bob)
  step()
  local function heard(name)
    return { #events(name, ann), #events(name, bob), #events(name, cy) }
  end
  expect(heard("ping"), { 0, 0, 1 })
  expect(heard("whisper"), { 1, 0, 1 })
  expect(heard("announce"), { 0, 1, 0 })
  expect({ events("ping")[1].count, events("ping")[1].at }, { 2, vec(1, 1) })
end)

scenario("a round ends once, and the next is generated", { settings = { width = 4 } }, function()
  local ann = join("Ann")
  expect({ world.end_round { winner = ann.entity, pause = 1 }, world.end_round() }, { true, false })
  expect({ match.winner, match.result, match.next_map }, { "Ann", "Ann wins", "strip" })
  wait_for(1, function() return match.round == 2 end)
  expect({ match.map, world.size, ann.coins, ann.entity.kind }, { "strip", vec(4, 1), 3, "walker" })
  expect(match.winner, nil)
end)
