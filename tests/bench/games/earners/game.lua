-- Players walk about a square, and each earns a piece of gold every second.

local side = 170

game.about { api = 1, id = "earners", title = "Earners", maps = { "square" } }
local settings = game.settings { saved = false, ranked = false }

game.map("square", function()
  local lines = {}
  for row = 1, side do
    lines[row] = ("."):rep(side)
  end
  return lines
end)

game.kind("walker", { look = { glyph = "o" }, body = { radius = 0.4 }, controller = {} })
game.player {
  states = { gold = { default = 0, saved = settings.saved, audience = "owner" } },
  on_round = function(player) player:spawn("walker", world.free_spot()) end,
  on_join = function(player) player:repeat_timer("earn", 1) end,
  actions = { earn = function(player) player.gold = player.gold + 1 end },
}
if settings.ranked then game.leaderboard("richest", { state = "gold", size = 10 }) end
