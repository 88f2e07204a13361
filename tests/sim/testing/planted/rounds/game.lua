-- The bug needs a sixth player to join in the pause after the third round.
game.about { api = 1 }

game.match {
  states = { crowd = 0 },
  on_round = function() match:start_timer("finish", 40) end,
  actions = { finish = function() world.end_round { pause = 2 } end },
}

game.player {
  on_join = function()
    match.crowd = #world.players()
    assert(not (match.winner and match.round == 3 and match.crowd == 6), "planted")
  end,
}
