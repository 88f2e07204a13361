-- The merchant, who stands in the first room of each level.

local items = require "items"

local shop = {}

local function is_near(player) return world.nearest(player.entity, 2.5, "merchant") ~= nil end

function shop.end_talk_if_gone(player)
  if player.topic and is_near(player) then return end
  player.topic = nil
  player:stop_timer("end_talk_if_gone")
end

game.kind("merchant", {
  extends = "floor_thing",
  look = { glyph = "M$", color = "yellow", label = "Merchant", layer = 1 },
  on_touch = function(_, other)
    if not other:is("hero") or other.player.bot then return end
    other.player.topic = "greeting"
    other.player:repeat_timer("end_talk_if_gone", 0.5)
  end,
})

game.choice("talk", {
  arguments = { { name = "topic", type = "name" } },
  run = function(player, topic)
    if is_near(player) then player.topic = topic end
  end,
})

game.choice("end_talk", { run = function(player) player.topic = nil end })

game.choice("buy", {
  arguments = { { name = "ware", type = "integer", min = 1, max = #items.wares } },
  run = function(player, ware)
    local item = items.wares[ware]
    if not is_near(player) or player.gold < item.price then return end
    if not items.give(player, item) then return world.announce("Your bag is full", player) end
    player.gold = player.gold - item.price
  end,
})

game.choice("sell", {
  arguments = { { name = "id", type = "integer" } },
  run = function(player, id)
    local item, place = items.find(player, id)
    if not item or not is_near(player) then return end
    table.remove(player.bag, place)
    local paid = item.price * item.durability // 200
    player.gold = player.gold + paid
    world.announce(("The merchant pays %d gold"):format(paid), player)
  end,
})

local function dialogue(topic, text, entries)
  if topic ~= "greeting" then
    table.insert(entries, { label = "Back", choice = "talk", arguments = "greeting" })
  end
  game.menu(topic, {
    title = "Merchant",
    when = ("player.topic == '%s'"):format(topic),
    position = "bottom",
    stays_open = true,
    on_close = "end_talk",
    text = text,
    entries = entries,
  })
end

dialogue("greeting", "Well met, {player.name}. Few come back up from depth {match.depth}.", {
  { label = "Show me your wares", choice = "talk", arguments = "wares" },
  {
    label = "I have things to sell",
    choice = "talk",
    arguments = "selling",
    enabled = "player.bag",
  },
  { label = "What lies below?", choice = "talk", arguments = "rumour" },
  { label = "Farewell", choice = "end_talk" },
})

dialogue("wares", "You have {player.gold} gold.", {
  {
    each = "match.wares", choice = "buy", enabled = "player.gold >= item.price",
    label = "{item.name} +{item.power}, {item.price} gold",
  },
})

dialogue("selling", "I pay half of what it cost, and less for wear.", {
  {
    each = "player.bag",
    pass = "item.id",
    choice = "sell",
    label = "{item.name}, {item.durability}%",
  },
})

dialogue("rumour", "The Lich. It throws curses all around, so keep moving, and wear mail.", {})

return shop
