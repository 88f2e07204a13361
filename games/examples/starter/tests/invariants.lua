-- What must hold after every tick of every match. `sametick-server explore` searches for one that
-- breaks these.

invariant("every player has a runner", function()
  for _, player in ipairs(world.players()) do
    expect(player.entity)
  end
end)

invariant("no coin lies in a wall", function()
  for _, coin in ipairs(world.all("coin")) do
    expect(not world.solid(coin))
  end
end)
