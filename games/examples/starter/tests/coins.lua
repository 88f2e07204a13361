local corridor = [[
  ########
  #@.$...#
  ########

  legend
  $ = coin
]]

scenario("a player who walks over a coin has it", { map = corridor }, function()
  local player = join("Ann")
  input(player, { move = vec(1, 0) })
  wait_for(1, function() return player.coins > 0 end)
  expect(player.coins, 1)
end)

scenario(
  "enough coins win the round",
  { map = corridor, settings = { coins_to_win = 1 } },
  function()
    input(join("Ann"), { move = vec(1, 0) })
    wait(1)
    expect(match.winner, "Ann")
  end
)
