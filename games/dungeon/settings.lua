-- What a host can change, as in `--set levels=5`.

return game.settings {
  levels = { default = 3, min = 1, max = 9 },
  -- Seconds between two packs of monsters. With 0, none come.
  pack_time = { default = 30, min = 0 },
}
