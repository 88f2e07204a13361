-- What must hold after every tick of every match. `sametick-server explore` searches for one that
-- breaks these.

invariant("every player has a hero, on its feet or fallen", function()
  for _, player in ipairs(world.players()) do
    expect(player.entity and (player.entity:is("hero") or player.entity:is("fallen")))
  end
end)

invariant("a hero's health and arrows are within bounds", function()
  for _, hero in ipairs(world.all("hero")) do
    expect(hero.hp > 0 and hero.hp <= hero.max_hp)
    expect(hero.arrows >= 0)
  end
end)

invariant("every closed door has its keycard, in the level or with the party", function()
  local cards = {}
  for _, color in ipairs(match.keys) do
    cards[color] = true
  end
  for _, card in ipairs(world.all("keycard")) do
    cards[card.color] = true
  end
  for _, door in ipairs(world.all("door")) do
    expect(cards[door.color])
  end
end)

invariant("no hero is inside a wall", function()
  for _, hero in ipairs(world.all("hero")) do
    expect(not world.solid(hero))
  end
end)

invariant("no two items in a bag have one id", function()
  for _, player in ipairs(world.players()) do
    local seen = {}
    for _, item in ipairs(player.bag) do
      expect(not seen[item.id])
      seen[item.id] = true
    end
  end
end)
