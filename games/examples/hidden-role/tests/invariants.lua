invariant("a player is a living sailor or a ghost", function()
  for _, player in ipairs(world.players()) do
    expect(player.living ~= player.ghost)
    expect(player.entity.kind, player.living and "sailor" or "ghost")
  end
end)

invariant("sailors stand still in a meeting, and only then", function()
  for _, sailor in ipairs(world.all("sailor")) do
    expect(sailor.controller.mode, match.meeting and "off" or "free")
  end
end)

invariant("every meeting has an end", function()
  expect(not match.meeting or match:timer("count_votes"))
end)

invariant("every living player of a game has a role", function()
  for _, player in ipairs(world.players()) do
    expect(not match.playing or not player.living or player.role)
  end
end)
