-- Gold is lost if a player leaves within half a second of a fourth exchange with the same partner.
game.about { api = 1 }

game.match { states = { minted = 0 } }

game.player {
  states = {
    gold = 100,
    offered_to = { type = "entity" },
    partner = { type = "entity" },
    exchanges = 0,
  },
  on_join = function() match.minted = match.minted + 100 end,
  on_leave = function(player)
    match.minted = match.minted - player.gold
    if player.exchanges >= 4 and player:timer("receipt") and player.partner then
      player.partner.gold = player.partner.gold - 10
    end
  end,
}

game.choice("offer", {
  arguments = { { name = "to", type = "player" } },
  run = function(player, to) player.offered_to = to ~= player and to or nil end,
})

game.choice("accept", {
  arguments = { { name = "from", type = "player" } },
  run = function(player, from)
    if from.offered_to ~= player or from.gold < 10 then return end
    from.offered_to, from.gold, player.gold = nil, from.gold - 10, player.gold + 10
    from.exchanges = from.partner == player and from.exchanges + 1 or 1
    from.partner = player
    from:start_timer("receipt", 0.5)
  end,
})

game.choice("cancel", { run = function(player) player.offered_to, player.partner = nil, nil end })
