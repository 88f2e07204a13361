-- Trade between players. Both sides change in one tick, so they are saved together or not at all.

local items = require "items"

game.choice("choose_partner", {
  arguments = { { name = "partner", type = "player" } },
  run = function(player, partner)
    player.partner = partner ~= player and not partner.bot and partner or nil
  end,
})

game.choice("offer", {
  arguments = { { name = "id", type = "integer" } },
  run = function(player, id)
    local item, partner = items.find(player, id), player.partner
    -- An open offer stays as it is, so that nobody accepts what they have not read.
    if not item or not partner or partner.offer then return end
    local price = item.price * item.durability // 100
    partner.offer = { seller = player, id = id, name = item.name, price = price }
    world.announce(("You offer %s to %s"):format(item.name, partner.name), player)
  end,
})

game.choice("give_gold", {
  arguments = { { name = "amount", type = "integer", min = 1 } },
  run = function(player, amount)
    local partner = player.partner
    if not partner or player.gold < amount then return end
    player.gold, partner.gold = player.gold - amount, partner.gold + amount
    world.announce(("%s gives you %d gold"):format(player.name, amount), partner)
  end,
})

game.choice("accept", {
  run = function(player)
    local offer = player.offer
    player.offer = nil
    if not offer or not offer.seller.alive or player.gold < offer.price then return end
    local item, place = items.find(offer.seller, offer.id)
    if not item then return world.announce("It is no longer for sale", player) end
    if not items.give(player, item) then return world.announce("Your bag is full", player) end
    table.remove(offer.seller.bag, place)
    player.gold, offer.seller.gold = player.gold - offer.price, offer.seller.gold + offer.price
    world.announce(("%s buys your %s"):format(player.name, offer.name), offer.seller)
  end,
})

game.choice("decline", { run = function(player) player.offer = nil end })

game.menu("trade", {
  title = "Trade",
  key = "g",
  position = "right",
  stays_open = true,
  text = {
    { text = "With whom?", unless = "player.partner" },
    "With {player.partner}, who has {player.partner.gold} gold.",
  },
  entries = {
    {
      each = "player.bag", pass = "item.id", choice = "offer", when = "player.partner",
      label = "Offer {item.name}",
    },
    {
      label = "Give 10 gold", choice = "give_gold", arguments = 10,
      when = "player.partner", enabled = "player.gold >= 10",
    },
    {
      each_player = true,
      where = "trader",
      choice = "choose_partner",
      when = "item ~= player.trader",
    },
  },
})

game.menu("offer", {
  title = "An offer",
  when = "player.offer",
  position = "top",
  on_close = "decline",
  text = "{player.offer.seller} offers {player.offer.name} for {player.offer.price} gold.",
  entries = {
    { label = "No, thank you", choice = "decline" },
    { label = "Buy it", choice = "accept", enabled = "player.gold >= player.offer.price" },
  },
})
