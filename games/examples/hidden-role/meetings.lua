-- In a meeting nobody moves, and the living vote from a menu.

local meetings = {}

local function set_frozen(frozen)
  match.meeting = frozen
  for _, sailor in ipairs(world.all("sailor")) do
    sailor.controller.mode = frozen and "off" or "free"
    sailor.velocity = vec(0, 0)
  end
end

local function living()
  local players = {}
  for _, player in ipairs(world.players()) do
    if player.living then players[#players + 1] = player end
  end
  return players
end

local function vote(player, suspect)
  if
    not match.meeting
    or not player.living
    or player.voted
    or (suspect and not suspect.living)
  then
    return
  end
  player.voted, player.suspect = true, suspect
  for _, other in ipairs(living()) do
    if not other.voted then return end
  end
  match:start_timer("count_votes", 1)
end

function meetings.open(_, reason)
  if match.meeting or match.winner then return end
  world.announce(reason)
  set_frozen(true)
  match:start_timer("count_votes", 30)
  for _, corpse in ipairs(world.all("corpse")) do
    corpse:destroy()
  end
  local players = living()
  for _, player in ipairs(players) do
    player.voted, player.suspect = false, nil
    player.entity.position = world.spawn_point()
  end
  for _, player in ipairs(players) do
    if player.bot then
      vote(player, world.random("bots", 2) == 1 and world.pick("bots", players) or nil)
    end
  end
end

--- Whoever has more votes than any other, and than were withheld, is put off the ship.
function meetings.close()
  local votes = {}
  for _, player in ipairs(living()) do
    local choice = player.suspect or "nobody"
    votes[choice] = (votes[choice] or 0) + 1
  end
  local chosen, most = "nobody", 0
  for choice, count in pairs(votes) do
    if count >= most then
      chosen, most = count > most and choice or "nobody", count
    end
  end
  set_frozen(false)
  if chosen == "nobody" then return world.announce("Nobody is put off the ship") end
  world.announce(chosen.name .. " is put off the ship")
  chosen:send("die")
end

game.choice("vote", { arguments = { { name = "suspect", type = "player" } }, run = vote })
game.choice("skip", { run = vote })

game.menu("vote", {
  title = "Who is the impostor?",
  when = { "match.meeting", "player.living" },
  unless = "player.voted",
  entries = {
    { choice = "vote", each_player = true, where = "living" },
    { choice = "skip", label = "Nobody" },
  },
})

return meetings
