local cabin = {
  settings = { repairs = 1 },
  map = [[
    ############
    #@.@.@.@.@.#
    #..........#
    #B.......C.#
    ############

    legend
    B = bell
    C = console
  ]],
}

--- Returns the impostor, and the crew.
local function set_sail(count)
  for number = 1, count do
    join("Sailor " .. number)
  end
  wait_for(4, function() return match.playing end)
  local impostor, crew = nil, {}
  for _, player in ipairs(world.players()) do
    if player.impostor then
      impostor = player
    else
      crew[#crew + 1] = player
    end
  end
  return impostor, crew
end

local function use(player, kind)
  player.entity.position = world.all(kind)[1]
  input(player, { tap = "use" })
  step(2)
end

scenario("no roles are dealt until there are enough players", cabin, function()
  local ann = join("Ann")
  wait(5)
  expect(match.playing, false)
  expect(ann.role, nil)
end)

scenario("one of four is the impostor", cabin, function()
  local impostor, crew = set_sail(4)
  expect(impostor.role, "impostor")
  expect(#crew, 3)
  expect(crew[1].role, "crew")
end)

scenario("an impostor can strike only after a wait, and leaves a body", cabin, function()
  local impostor, crew = set_sail(5)
  crew[1].entity.position = vec(5.5, 3.5)
  impostor.entity.position = vec(5.5, 3.5)
  input(impostor, { tap = "strike" })
  wait(15)
  expect(crew[1].living)
  input(impostor, { tap = "strike" })
  step()
  expect(crew[1].entity.kind, "ghost")
  use(crew[2], "corpse")
  expect(match.meeting)
end)

scenario("nobody moves during a meeting", cabin, function()
  local _, crew = set_sail(4)
  use(crew[1], "bell")
  local place = crew[1].entity.position
  input(crew[1], { move = vec(0, 1) })
  wait(29)
  expect(crew[1].entity.position, place)
  wait(2)
  expect(crew[1].entity.position.y > place.y)
end)

scenario("the crew wins by voting the impostor out", cabin, function()
  local impostor, crew = set_sail(4)
  use(crew[1], "bell")
  choose(impostor, "skip")
  for _, player in ipairs(crew) do
    choose(player, "vote", impostor)
  end
  wait(1)
  expect(match.winner, "crew")
end)

scenario("a tie puts nobody off, and nobody votes twice", cabin, function()
  local impostor, crew = set_sail(4)
  use(crew[1], "bell")
  choose(crew[1], "vote", impostor)
  choose(crew[2], "vote", impostor)
  choose(crew[3], "vote", crew[1])
  choose(crew[3], "vote", impostor)
  choose(impostor, "vote", crew[1])
  wait(2)
  expect(match.meeting, false)
  expect(world.count("ghost"), 0)
end)

scenario("an impostor's repairs do not count", cabin, function()
  local impostor, crew = set_sail(4)
  use(impostor, "console")
  expect(match.repairs, 0)
  wait(20)
  use(crew[1], "console")
  expect(match.repairs, 1)
end)

scenario("who comes late watches as a ghost", cabin, function()
  set_sail(4)
  expect(join("Late").entity.kind, "ghost")
end)
