game.about { api = 1, title = "Moths" }

game.map("porch", function()
  local row = "#" .. ("."):rep(8) .. "#"
  return { "##########", row, row, row, row, row, "##########" }
end)

game.kind("moth", { look = { glyph = "%" }, body = { radius = 0.3 }, think = "circle" })
game.kind("guest", { look = { glyph = "@" }, body = {}, controller = {} })

game.match { on_round = function() world.spawn("moth", vec(4.5, 2.5)) end }
game.player { on_round = function(player) player:spawn("guest") end }
