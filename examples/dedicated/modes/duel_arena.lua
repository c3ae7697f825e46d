-- Duel arena: whoever spawns joins a queue, and its first two fight to the death.
-- Nobody else can hurt or be hurt. /queue shows who is next.

local PAUSE_MS = 3000 -- between two duels
local CORNERS = { { x = -3, y = 15, yaw = 270 }, { x = 3, y = 15, yaw = 90 } } -- from the spawn point

local queue = {}    -- pids, the next to fight first
local opponent = {} -- of each of the two who are fighting
local pause         -- the timer that starts the next duel

local function announce(text, ...)
  SendClientMessageToAll(COLOR_YELLOW, text:format(...))
end

local function start_duel()
  pause = nil
  if #queue < 2 then return end

  local pair = { table.remove(queue, 1), table.remove(queue, 1) }
  local x, y, z = GetDefaultSpawn()
  for i, pid in ipairs(pair) do
    opponent[pid] = pair[3 - i]
    SetPlayerHealth(pid, 100)
    SetPlayerPos(pid, x + CORNERS[i].x, y + CORNERS[i].y, z, CORNERS[i].yaw)
  end
  announce("%s against %s. Fight!", GetPlayerName(pair[1]), GetPlayerName(pair[2]))
end

local function schedule_duel()
  if #queue >= 2 and not next(opponent) and not pause then
    pause = SetTimer(start_duel, PAUSE_MS)
  end
end

local function enqueue(pid)
  table.insert(queue, pid)
  SendClientMessage(pid, COLOR_SERVER, ("You are number %d in the queue."):format(#queue))
  schedule_duel()
end

-- Takes a player out of the queue, or out of his duel, which he loses.
local function withdraw(pid)
  for i = #queue, 1, -1 do
    if queue[i] == pid then table.remove(queue, i) end
  end

  local winner = opponent[pid]
  if not winner then return end
  opponent = {}
  announce("%s has beaten %s.", GetPlayerName(winner), GetPlayerName(pid))
  SetPlayerHealth(winner, 100)
  SetPlayerPos(winner, GetDefaultSpawn())
  enqueue(winner)
end

function OnGameModeInit()
  SetGameModeText("Duel arena")
  SetCarrying(false)
end

function OnPlayerRequestSpawn(pid)
  SpawnPlayer(pid)
end

function OnPlayerSpawn(pid)
  withdraw(pid) -- an admin may have respawned him alive
  if not IsPlayerDead(pid) then enqueue(pid) end -- a reload tells of the dead too
end

OnPlayerDeath = withdraw
OnPlayerDisconnect = withdraw

function OnPlayerDamage(pid, attacker)
  if opponent[pid] ~= attacker then return false end
end

function OnPlayerCommandText(pid, cmd)
  if cmd ~= "queue" then return false end
  local names = {}
  for i = 1, math.min(#queue, 10) do names[i] = GetPlayerName(queue[i]) end
  SendClientMessage(pid, COLOR_SERVER, #names > 0 and "Next: " .. table.concat(names, ", ") or "Nobody is waiting.")
  return true
end

dlmp.on("player_spawn", function(player)
  player:give_weapon(gmp.WeaponClass.sword, 1)
end)
