-- Red against blue, in the dlmp style. A player says "red" or "blue" to join a
-- team and spawn. Killing an enemy scores a point.

local RIFLE, ROUNDS = gmp.WeaponClass.rifle, 300

local TEAMS = {
  { name = "red",  score = 0, base = { skin = 1, x = -30, y = 0, z = 0, heading = 270 } },
  { name = "blue", score = 0, base = { skin = 2, x = 30,  y = 0, z = 0, heading = 90 } },
}

local players = {} -- by id

local function announce(text, ...)
  SendClientMessageToAll(COLOR_YELLOW, text:format(...))
end

local function team_of(player)
  return TEAMS[player:team()]
end

local function ask_for_team(player)
  player:send_message("Say red or blue to pick a team.")
end

dlmp.on("player_connect", function(player)
  players[player:id()] = player
  if not team_of(player) then ask_for_team(player) end
end)

dlmp.on("player_disconnect", function(player)
  players[player:id()] = nil
end)

-- The dlmp style has no chat event, but the styles mix.
function OnPlayerText(pid, text)
  local player = players[pid]
  if team_of(player) then return end

  for id, team in ipairs(TEAMS) do
    if text:lower() == team.name then
      player:set_team(id)
      -- After a change of mode he may be in the world already.
      if not player:spawn(team.base) then SetPlayerPos(pid, team.base.x, team.base.y, team.base.z) end
      announce("%s joins %s.", player:name(), team.name)
      return false
    end
  end
  ask_for_team(player)
end

dlmp.on("player_spawn", function(player)
  player:give_weapon(RIFLE, ROUNDS)
end)

dlmp.on("player_death", function(victim, killer)
  local losers, winners = team_of(victim), killer and team_of(killer)
  if losers then victim:set_respawn_point(losers.base) end

  if killer then
    announce("%s killed %s.", killer:name(), victim:name())
  else
    announce("%s died.", victim:name())
  end
  if winners and losers and winners ~= losers then
    winners.score = winners.score + 1
    announce("Score: %s %d, %s %d.", TEAMS[1].name, TEAMS[1].score, TEAMS[2].name, TEAMS[2].score)
  end
end)
