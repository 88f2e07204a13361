-- The bug needs twenty choices in the right order, each one to three seconds after the last.
-- No new line runs on the way.
game.about { api = 1 }

local order = { 3, 7, 1, 8, 2, 2, 5, 4, 6, 1, 8, 3, 5, 7, 7, 4, 2, 6, 1, 5 }
game.player { states = { step = 0, last = 0 } }

game.choice("pull", {
  arguments = { { name = "lever", type = "integer", min = 1, max = 8 } },
  run = function(p, lever)
    local waited = world.time - p.last / 30
    local is_right = lever == order[p.step + 1] and waited >= 1 and (waited <= 3 or p.step == 0)
    p.step, p.last = is_right and p.step + 1 or 0, world.tick
    assert(p.step < #order, "planted")
  end,
})
game.choice("shout", { arguments = { { name = "words", type = "string" } }, run = function() end })
game.choice("rest", { run = function() end })
