-- A state passes its bound, by a purchase whose price wraps round.
game.about { api = 1 }
game.player { states = { gold = 50, planted = { default = 0, max = 1000 } } }

game.choice("buy", {
  arguments = { { name = "count", type = "integer", min = 1 } },
  run = function(player, count)
    if count * 10 > player.gold then return end
    player.gold, player.planted = player.gold - count * 10, player.planted + count
  end,
})
