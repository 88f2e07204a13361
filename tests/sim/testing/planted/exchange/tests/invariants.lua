invariant("planted: gold is neither made nor lost", function()
  local gold = 0
  for _, player in ipairs(world.players()) do
    gold = gold + player.gold
  end
  expect(gold, match.minted)
end)
