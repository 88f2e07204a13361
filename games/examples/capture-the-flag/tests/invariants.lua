invariant("a flag is carried by one runner at most, and is then hidden", function()
  local carried = {}
  for _, runner in ipairs(world.all("runner")) do
    if runner.flag then
      expect(not carried[runner.flag] and not runner.flag.visible)
      expect(runner.flag.team ~= runner.team)
      carried[runner.flag] = true
    end
  end
end)

invariant("a player has a runner, or is about to", function()
  for _, player in ipairs(world.players()) do
    expect(player.entity or player:timer("respawn"))
  end
end)
