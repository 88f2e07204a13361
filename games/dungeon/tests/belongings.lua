local market = {
  map = [[
    ########
    #@.M..g#
    ########
    legend
    M = merchant
    g = goblin
  ]],
  settings = { pack_time = 0 },
}

local dagger = { id = 1, name = "Dagger", slot = "weapon", power = 3, price = 30 }

local function join_in_peace(name, saved)
  local player = join(name, { saved = saved })
  for _, monster in ipairs(world.all("monster")) do
    monster:destroy()
  end
  return player
end

scenario("a hero comes back with level, gold and belongings", market, function()
  local ann = join_in_peace("Ann", { level = 3, gold = 70, bag = { dagger }, items_had = 1 })
  expect({ ann.entity.hp, ann.gold }, { 130, 70 })
  expect(screen(ann).menus.bag.entries, { "Dagger +3, 100%" })
end)

scenario("the merchant talks, sells what is affordable, and buys at half", market, function()
  local ann = join_in_peace("Ann", { gold = 35 })
  ann.entity.position = vec(3.5, 1.5)
  step()
  expect(screen(ann).menus.greeting.disabled, { "I have things to sell" })
  pick(ann, "greeting", "Show me your wares")
  expect(#screen(ann).menus.wares.disabled, 3)
  pick(ann, "wares", "Dagger +3, 30 gold")
  choose(ann, "buy", 5)
  expect({ ann.gold, #ann.bag }, { 5, 1 })
  pick(ann, "wares", "Back")
  pick(ann, "greeting", "I have things to sell")
  pick(ann, "selling", "Dagger, 100%")
  expect({ ann.gold, #ann.bag }, { 20, 0 })
  ann.entity.position = vec(6.7, 1.5)
  wait(1)
  choose(ann, "buy", 1)
  expect({ ann.gold, next(screen(ann).menus.selling or {}) }, { 20 })
end)

scenario("a weapon that is worn adds its power, and breaks", market, function()
  local ann, goblin = join("Ann", { saved = { bag = { dagger } } }), world.all("goblin")[1]
  pick(ann, "bag", "Dagger +3, 100%")
  ann.worn.weapon.durability = 1
  ann.entity.position = goblin.position - vec(1, 0)
  input(ann, { aim = vec(1, 0), tap = "strike" })
  step(2)
  expect(goblin.hp, 30 - 15)
  expect(ann.worn.weapon, nil)
end)

scenario("a trade moves the item and the gold, once", market, function()
  local ann = join_in_peace("Ann", { bag = { dagger }, items_had = 1 })
  local bob = join_in_peace("Bob", { gold = 100 })
  expect(screen(ann).menus.trade.entries, { "Bob" })
  pick(ann, "trade", "Bob")
  pick(ann, "trade", "Offer Dagger")
  expect(screen(bob).menus.offer.text, { "Ann offers Dagger for 30 gold." })
  pick(bob, "offer", "Buy it")
  choose(bob, "accept")
  expect({ ann.gold, #ann.bag, bob.gold, bob.bag[1].name }, { 30, 0, 70, "Dagger" })
end)

scenario("an offer lapses with its seller", market, function()
  local ann = join_in_peace("Ann", { bag = { dagger } })
  local bob = join_in_peace("Bob", { gold = 100 })
  pick(ann, "trade", "Bob")
  pick(ann, "trade", "Offer Dagger")
  leave(ann)
  pick(bob, "offer", "Buy it")
  expect({ bob.gold, #bob.bag }, { 100, 0 })
end)
