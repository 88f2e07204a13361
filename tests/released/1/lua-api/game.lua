-- Not a game to play: it uses the whole API, for its scenarios to check.

game.about {
  api = 1,
  title = "The whole API",
  help = { "Nothing to do here." },
  tick_rate = 20,
  sight = 9,
  line_of_sight = true,
  maps = { "room", "strip" },
}

local settings = game.settings { width = { default = 6, min = 3, max = 9 } }

game.team("red", { color = "red" })
game.team("blue", { color = "#0000ff" })
game.team("judges", { open = false })
game.button("fire", { keys = { "space" }, label = "Fire" })
game.tile("water", { glyph = "≈", ascii = "~", background = "blue", solid = true, opaque = false })
game.event("ping", { text = "{count} pings", frames = { "o", "O" }, frame_time = 0.1, radius = 1 })
game.event("whisper", { audience = "team" })
game.map("strip", function() return { ("."):rep(settings.width) } end)

local function note(word) table.insert(match.log, word) end
local function noting(word)
  return function() note(word) end
end

game.thinker("count", function(self) self.count = self.count + 1 end)

game.kind("thing", {
  look = { glyph = "t" },
  animations = { spin = { frames = { "-", "|" }, frame_time = 0.1, loops = false } },
  body = { radius = 0.4 },
  states = {
    count = 0,
    share = 0.5,
    lit = false,
    word = "hello",
    mood = { type = "name" },
    home = vec(1, 2),
    friend = { type = "entity" },
    bag = { of = "integer", max_length = 4, audience = "owner" },
  },
  actions = { add = function(self, amount) self.count = self.count + (amount or 1) end },
})

game.kind("crate", { extends = "thing", body = { size = vec(1, 1) }, states = { weight = 1 } })
game.kind("clock", { extends = "thing", think = "count", think_every = 0.25 })
game.kind("alarm", { extends = "thing", think = "count", think_every = false })

game.kind("noisy", {
  body = { radius = 0.2, type = "trigger" },
  waking_radius = 2,
  on_spawn = noting "spawn",
  on_sleep = noting "sleep",
  on_wake = noting "wake",
  on_destroy = noting "destroy",
  on_touch = function(_, other, point) note(("touch %s %.1f"):format(other.kind, point.x)) end,
  on_wall = function(_, cell, normal) note(("wall %s %s"):format(cell, normal)) end,
})

game.kind("walker", {
  extends = "thing",
  can_sleep = false,
  controller = { top_speed = 4, acceleration = 1000, drag = 100 },
  think = function(self)
    if self:pressed("fire") then note "pressed" end
    if self:held("fire") then note "held" end
    if self:released("fire") then note "released" end
  end,
})

game.player {
  states = { coins = 5, spy = { default = false, audience = "spy" } },
  on_round = function(player) player:spawn("walker") end,
  on_join = function(player) player.coins = #player.name end,
  on_leave = function(player) note(player.name .. " leaves " .. player.entity.kind) end,
}

game.match { states = { log = { of = "string" } } }

game.choice("give", {
  arguments = {
    { name = "to", type = "player" },
    { name = "count", default = 1, min = 1, max = 3 },
  },
  run = function(player, to, count)
    player.coins, to.coins = player.coins - count, to.coins + count
  end,
})

game.menu("give", { key = "g", entries = { { choice = "give", each_player = true } } })
game.hud { { list = "match.log", audience = "spy" }, { text = "{player.name} of {player.team}" } }
game.scoreboard { { state = "coins" } }
