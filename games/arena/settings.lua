-- What a host can change, as in `--set frag_limit=20`.

return game.settings {
  frag_limit = { default = 15, min = 1 },
  time_limit = { default = 300, min = 1 },
  teams = false,
  skill = { default = "mixed", one_of = { "easy", "normal", "hard", "mixed" } },
  -- Keys aim in only eight directions, so a player's shots lean towards a target near the line.
  aim_assist = true,
}
