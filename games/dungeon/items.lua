-- What heroes carry and wear. It is saved, so it lasts from one visit to the next.

local items = { bag_size = 12 }

items.Item = {
  fields = {
    -- Names an item within its bag, wherever it lies in that.
    id = 0,
    name = "",
    slot = { type = "name" },
    power = 0,
    durability = { default = 100, min = 0, max = 100 },
    price = 0,
  },
}

items.wares = {
  { name = "Healing draught", power = 60, price = 15 },
  { name = "Dagger", slot = "weapon", power = 3, price = 30 },
  { name = "Leather coat", slot = "armor", power = 1, price = 40 },
  { name = "Broadsword", slot = "weapon", power = 9, price = 150 },
  { name = "Chain mail", slot = "armor", power = 3, price = 200 },
}

--- Returns the item with an id, and its place in the bag.
function items.find(player, id)
  for place, item in ipairs(player.bag) do
    if item.id == id then return item, place end
  end
end

--- Returns whether there was room for it.
function items.give(player, item)
  if #player.bag == items.bag_size then return false end
  table.insert(player.bag, item)
  player.items_had = player.items_had + 1
  player.bag[#player.bag].id = player.items_had
  return true
end

--- Returns the power of what is worn in a slot, which wears it down.
function items.use_worn(player, slot)
  local item = player.worn[slot]
  if not item then return 0 end
  item.durability = math.max(item.durability - 1, 0)
  if item.durability == 0 then
    player.worn[slot] = nil
    world.announce(("Your %s breaks"):format(item.name), player)
  end
  return item.power
end

game.choice("use", {
  arguments = { { name = "id", type = "integer" } },
  run = function(player, id)
    local item, place = items.find(player, id)
    local hero = player.entity
    if not item or not hero:is("hero") then return end
    table.remove(player.bag, place)
    if item.slot then
      local taken_off = player.worn[item.slot]
      player.worn[item.slot] = item
      if taken_off then items.give(player, taken_off) end
    else
      hero.hp = math.min(hero.hp + item.power, hero.max_hp)
    end
  end,
})

game.choice("take_off", {
  arguments = { { name = "slot", type = "name" } },
  run = function(player, slot)
    if player.worn[slot] and items.give(player, player.worn[slot]) then player.worn[slot] = nil end
  end,
})

game.menu("bag", {
  title = "Bag",
  key = "e",
  position = "right",
  stays_open = true,
  text = { { text = "Your bag is empty.", unless = "player.bag" } },
  entries = {
    {
      each = "player.worn", choice = "take_off",
      label = "Worn: {item.name} +{item.power}, {item.durability}%",
    },
    {
      each = "player.bag", pass = "item.id", choice = "use",
      label = "{item.name} +{item.power}, {item.durability}%",
    },
  },
})

return items
