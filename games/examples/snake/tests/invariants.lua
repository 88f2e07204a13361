invariant("every segment of a snake is alive", function()
  for _, snake in ipairs(world.all("snake")) do
    for _, segment in ipairs(snake.tail) do
      expect(segment.alive)
    end
  end
end)

invariant("a snake is no longer than its player's length", function()
  for _, snake in ipairs(world.all("snake")) do
    expect(#snake.tail < snake.player.length)
  end
end)

invariant("a player has a snake, or is about to", function()
  for _, player in ipairs(world.players()) do
    expect(player.entity or player:timer("hatch"))
  end
end)
