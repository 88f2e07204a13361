-- Uses the names of the Lua API that no released game in tests/released does.
game.about { api = 1, id = "newer-api" }

game.player {
  states = { gold = { default = 0, saved = true }, known_as = "" },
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
