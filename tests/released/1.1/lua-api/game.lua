-- Uses the names of the Lua API that release 1.1 adds.
game.about { api = 1, id = "api-1.1", max_rewind = 0.5 }

local Item = { fields = { name = "", uses = 3, cursed = { default = false, audience = "nobody" } } }

game.player {
  states = {
    gold = { default = 0, saved = true },
    bag = { of = Item, saved = true },
    worn = { keys = "name", of = Item, saved = true },
    known_as = "",
  },
  on_join = function(player)
    player.known_as = player.identity
    player.gold = player.gold + 1
  end,
}

game.leaderboard("richest", { state = "gold" })

game.choice("spend", { run = function(player) player.gold = 0 end })
game.menu("purse", {
  title = "{player.gold} {gold}",
  entries = { { label = "Spend", choice = "spend" } },
})

game.kind("runner", { look = { glyph = "r" }, body = { hits_walls = false } })
game.choice("shoot", {
  arguments = { { name = "at", type = "entity" } },
  run = function(player, target)
    player.gold = #world.near(world.position_seen_by(target, player), 0.1, { seen_by = player })
  end,
})

game.kind("tower", {
  look = { glyph = "T" },
  looks = { chosen = { color = "yellow" } },
  body = { size = vec(1, 1), type = "static" },
  states = { chosen = { default = false, audience = "owner" } },
  gives_sight = 6,
  blocks_walkers = true,
})
game.choice("build", {
  point = "cell",
  keys = "mouse_left",
  arguments = { { name = "at", type = "vec" } },
  run = function(player, at) world.spawn("tower", at, { owner = player, chosen = true }) end,
})

game.choice("find", {
  arguments = { { name = "name", type = "string" } },
  run = function(player, name) table.insert(player.bag, { name = name, cursed = true }) end,
})
game.choice("wear", {
  arguments = { { name = "place", type = "integer" } },
  run = function(player, place) player.worn.hand = table.remove(player.bag, place) end,
})
game.menu("bag", {
  title = "Bag",
  key = "e",
  text = "You hold {player.worn.hand.name}.",
  position = "right",
  stays_open = true,
  entries = {
    { each = "player.bag", label = "{item.name}", choice = "wear", enabled = "item.uses > 0" },
  },
})
game.hud { { list = "match.richest", item = "{item.place}. {item.name} {item.value}" } }
