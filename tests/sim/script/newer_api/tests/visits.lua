invariant("nobody is in debt", function()
  for _, player in ipairs(world.players()) do
    expect(player.gold >= 0)
  end
end)

scenario("a player comes back with what was saved", function()
  local ann = join("Ann", { identity = "a1", saved = { gold = 41 } })
  expect(ann.gold, 42)
  expect(ann.known_as, "a1")
  expect(join("Bob").gold, 1)
end)

scenario("a menu fills its blanks, and leaves other braces alone", function()
  local ann = join("Ann")
  expect(screen(ann).menus.purse.title, "1 {gold}")
  pick(ann, "purse", "Spend")
  expect(ann.gold, 0)
end)
