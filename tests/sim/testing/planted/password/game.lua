-- An endless loop lies behind a word and a number that no menu offers.
game.about { api = 1 }
game.player { states = { trusted = false } }

game.choice("say", {
  arguments = { { name = "word", type = "string" } },
  run = function(player, word) player.trusted = word == "swordfish" end,
})

local function planted(count)
  while count ~= 0 do
    count = count - 2
  end
end

game.choice("order", {
  arguments = { { name = "count", type = "integer" } },
  run = function(player, count)
    if player.trusted and count == 4711 then planted(count) end
  end,
})
