-- Shows on the HUD what the server has heard from a player. Its texts look like HTML on purpose.

game.about { api = 1, id = "sametick.test.yard", title = "Yard <b>", help = "<img src=x> Walk." }

game.button("fire", { label = "Fire", keys = { "space", "mouse_left" } })

local function sign(number) return number > 0.3 and 1 or number < -0.3 and -1 or 0 end
local function signs(way) return way and sign(way.x) .. "," .. sign(way.y) or "0,0" end

game.kind("walker", {
  look = { glyph = "@@", color = "green" },
  body = { radius = 0.4, type = "trigger" },
  controller = { top_speed = 1 },
  states = { way = "0,0", shots = 0, shot_at = "none", trigger = "up" },
  think = function(self)
    self.way, self.trigger = signs(self.move), self:held("fire") and "down" or "up"
    if self:pressed("fire") then self.shots = self.shots + 1 end
    if self:held("fire") then self.shot_at = signs(self.aim) end
  end,
})

game.player {
  states = { gold = { default = 10, saved = true }, mark = "none" },
  on_round = function(player) player:spawn("walker", vec(8.5, 6.5)) end,
}

game.choice("buy", {
  arguments = { { name = "price", type = "integer", min = 1, max = 99 } },
  run = function(player, price) player.gold = player.gold - price end,
})
game.menu("shop", {
  title = "Shop",
  key = "p",
  text = "<script>alert(1)</script>",
  entries = {
    { choice = "buy", label = "Bread", arguments = { 1 } },
    { choice = "buy", label = "<i>Sword</i>", arguments = { 3 } },
    { choice = "buy", label = "Crown", arguments = { 99 }, enabled = "player.gold >= 99" },
  },
})

game.choice("mark", {
  point = "cell",
  label = "Mark",
  keys = { "c", "mouse_right" },
  arguments = { { name = "at", type = "vec" } },
  run = function(player, at) player.mark = ("%d,%d"):format(at.x // 1, at.y // 1) end,
})

game.hud {
  { text = "way {entity.way}; trigger {entity.trigger};" },
  { text = "shots {entity.shots} at {entity.shot_at};" },
  { text = "gold {player.gold}; mark {player.mark};" },
}
