-- The bug needs twenty choices in the right order, each one to three seconds after the last.
-- The progress is in no state, but in a local.
game.about { api = 1 }

local order = { 3, 7, 1, 8, 2, 2, 5, 4, 6, 1, 8, 3, 5, 7, 7, 4, 2, 6, 1, 5 }
local step, last = 0, 0

game.choice("pull", {
  arguments = { { name = "lever", type = "integer", min = 1, max = 8 } },
  run = function(_, lever)
    local waited = world.time - last / 30
    local is_right = lever == order[step + 1] and waited >= 1 and (waited <= 3 or step == 0)
    step, last = is_right and step + 1 or 0, world.tick
    assert(step < #order, "planted")
  end,
})
game.choice("shout", { arguments = { { name = "words", type = "string" } }, run = function() end })
game.choice("rest", { run = function() end })
