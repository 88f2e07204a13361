scenario(
  "the frag limit ends the round, and the next map follows",
  { settings = { frag_limit = 2 } },
  function()
    for number = 1, 4 do
      join("Bot " .. number, { bot = true })
    end
    expect(match.map, "crossfire")
    wait_for(120, function() return match.winner end)
    wait(5)
    expect({ match.round, match.map }, { 2, "foundry" })
    expect(world.players()[1].frags, 0)
  end
)

scenario("when time is up the leader wins", { settings = { time_limit = 1 } }, function()
  join("Ann")
  join("Bob").frags = 1
  wait(1)
  expect(match.winner, "Bob")
end)

scenario("a shared lead is a draw", { settings = { time_limit = 1 } }, function()
  join("Ann")
  join("Bob")
  wait(1)
  expect(match.result, "A draw")
end)

scenario(
  "sprawl has a spawn point for every seat",
  { map = "sprawl" },
  function() expect(world.count("spawn") >= world.max_players) end
)

local yard = [[
  ################
  #@.....#......+#
  #......#.......#
  #..............#
  ################

  legend
  + = health
]]

scenario("a hurt bot finds its way to health", { map = yard }, function()
  local bot = join("Bot", { bot = true }).entity
  bot.hp = 20
  wait(0.5)
  expect(bot.desire, "heal")
  wait_for(4, function() return bot.hp == 60 end)
end)

scenario("a bot fights when it is well and flees when it is not", { map = yard }, function()
  world.all("health")[1]:destroy()
  join("Ann", { at = vec(5.5, 3.5) })
  local bot = join("Bot", { bot = true }).entity
  step(3)
  expect(bot.desire, "fight")
  bot.hp = 10
  step(3)
  expect(bot.desire, "flee")
end)
