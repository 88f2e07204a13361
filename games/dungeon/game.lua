-- Dungeon: the party goes down together, a round to each level, and slays what waits at the bottom.

local settings = require "settings"
local heroes = require "heroes"
local items = require "items"
local monsters = require "monsters"
local shop = require "shop"
require "bots"
require "levels"
require "things"
require "trade"

game.about {
  api = 1,
  id = "sametick.dungeon",
  title = "Dungeon",
  help = {
    "Find the keycards o-, walk into their doors ++, and take the stairs >> down to the Lich.",
    "Monsters sleep until you come near or make a noise. Mind the spikes ^^.",
    "Loot:  $ gold   ! potion   // arrows.  Stand by a fallen friend to revive them.",
    "Walk up to the merchant M$ to buy and sell. Your hero and belongings are kept.",
  },
  sight = 14,
  line_of_sight = true,
}

game.player {
  states = {
    level = { default = 1, saved = true },
    xp = { default = 0, saved = true },
    next_level = { default = 20, saved = true },
    fame = { default = 0, saved = true },
    gold = { default = 0, min = 0, saved = true },
    bag = { of = items.Item, max_length = items.bag_size, audience = "owner", saved = true },
    worn = { keys = "name", of = items.Item, audience = "owner", saved = true },
    items_had = { default = 0, audience = "nobody", saved = true },
    -- What is being said to the merchant, and to other players.
    topic = { type = "name", audience = "owner" },
    trader = { type = "entity" },
    partner = { type = "entity", audience = "owner" },
    offer = {
      fields = { seller = { type = "entity" }, id = 0, name = "", price = 0 },
      optional = true,
      audience = "owner",
    },
  },
  on_join = function(player) player.trader = not player.bot and player or nil end,
  on_round = function(player) heroes.enter(player) end,
  on_leave = function() match:send_in(0.1, "count_the_fallen") end,
  actions = { earn = heroes.earn, end_talk_if_gone = shop.end_talk_if_gone },
}

local function end_quest(winner, text)
  if world.end_round { winner = winner, text = text, pause = 8 } then match.next_depth = 1 end
end

game.match {
  states = {
    depth = 1,
    next_depth = 1,
    keys = { of = "name" },
    wares = { of = items.Item, default = items.wares },
  },
  on_round = function()
    match.depth, match.keys = match.next_depth, {}
    if settings.pack_time > 0 then match:repeat_timer("send_pack", settings.pack_time) end
  end,
  actions = {
    send_pack = monsters.send_pack,
    descend = function(_, player)
      local text = ("%s leads the way to level %d"):format(player.name, match.depth + 1)
      if world.end_round { winner = "party", text = text, pause = 2 } then
        match.next_depth = match.depth + 1
      end
    end,
    triumph = function() end_quest("party", "The Lich is no more. You have won!") end,
    count_the_fallen = function()
      for _, player in ipairs(world.players()) do
        if player.entity and player.entity:is("hero") then return end
      end
      end_quest("dungeon", "The party has fallen")
    end,
  },
}

game.hud {
  { bar = "entity.hp", full = "entity.max_hp", label = "Health", color = "green" },
  { bar = "player.xp", full = "player.next_level", label = "XP", color = "purple" },
  { text = "Arrows {entity.arrows}", color = "brown" },
  { text = "${player.gold}", color = "yellow" },
  { text = "{player.worn.weapon.name} {player.worn.weapon.durability}%" },
  { list = "match.keys", label = "Keys", when = "match.keys" },
  { text = "Depth {match.depth}/" .. settings.levels },
  { banner = "You are down. Wait for a friend.", when = "entity.down", unless = "match.result" },
}

game.scoreboard {
  { state = "level", label = "Level" },
  { state = "gold", label = "Gold" },
}

game.leaderboard("famous", { state = "fame", size = 5 })

game.menu("hall_of_fame", {
  title = "Fame",
  key = "o",
  text = "All the experience that a hero has ever earned. You have {player.fame}.",
  entries = {
    { each = "match.famous", label = "{item.place}. {item.name}  {item.value}" },
    {
      each = "player.famous",
      when = "item.place > 5",
      label = "{item.place}. {item.name}  {item.value}",
    },
  },
})
