-- Shows a player's input on the HUD, and breaks in the ways that a test asks for.

game.about { api = 1, title = "Probe", maps = { "one", "two" } }
local settings = game.settings { spin = 0, fail_at = 0 }

game.button("fire", { label = "Fire", keys = { "space", "mouse_left" } })
game.event("count", {})

local function sign(number) return number > 0.1 and 1 or number < -0.1 and -1 or 0 end
local function signs(way) return way and sign(way.x) .. "," .. sign(way.y) or "0,0" end

game.kind("walker", {
  look = { glyph = "@" },
  body = { radius = 0.4 },
  controller = { top_speed = 1 },
  states = { way = "0,0", sights = "0,0", gait = "still", walked = 0, stops = 0, shots = 0 },
  think = function(self)
    local way = signs(self.move)
    if way == "0,0" and self.way ~= way then self.stops = self.stops + 1 end
    self.walked = way == "0,0" and 0 or self.walked + 1
    self.gait = self.walked == 0 and "still" or self.walked < 15 and "starting" or "steady"
    self.way, self.sights = way, signs(self.aim)
    if self:pressed("fire") then self.shots = self.shots + 1 end
  end,
})

game.player {
  states = { bought = 0 },
  on_round = function(player) player:spawn("walker", vec(5.5, 2.5)) end,
}

game.choice("buy", {
  arguments = { { name = "count", type = "integer", min = 1, max = 9 } },
  run = function(player, count) player.bought = player.bought + count end,
})
game.menu("shop", {
  title = "Shop",
  key = "p",
  entries = {
    { choice = "buy", label = "One", arguments = { 1 } },
    { choice = "buy", label = "Five", arguments = { 5 } },
  },
})

game.match {
  think = function()
    world.emit("count", { number = world.tick })
    local turns = world.tick == settings.fail_at and math.maxinteger or settings.spin
    for _ = 1, turns do
    end
  end,
}

game.hud {
  { text = "way {entity.way} {entity.gait} stops {entity.stops}" },
  { text = "aim {entity.sights} shots {entity.shots} bought {player.bought}" },
}
