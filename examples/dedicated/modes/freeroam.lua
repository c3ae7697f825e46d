-- Free roam: everyone spawns and does as he likes. Admins have
--
--   /ko [player] [seconds]   knock out; with no time, until /wake
--   /wake [player]
--   /carrying on|off         let players pick up bodies by themselves
--   /carry <player>
--   /putdown
--
-- A player is a name or an id. With none named, it is the caller.

CARRY = {
  enabled = false, -- may players pick up bodies by themselves?
  range = 3,       -- metres
  speed = 2.4,     -- metres a second, 4 at most
  corpses = true,
  players = true,  -- knocked-out ones
  actors = true,   -- knocked-out ones
}

function OnGameModeInit()
  SetGameModeText("Free roam")
  SetCarrying(CARRY.enabled, CARRY)
end

function OnPlayerConnect(pid)
  SendClientMessage(pid, COLOR_SERVER, "Welcome, " .. GetPlayerName(pid) .. ".")
end

function OnPlayerRequestSpawn(pid)
  SpawnPlayer(pid)
end

-- Finds the player that the caller names, or else the caller, who may be the console.
local function find(caller, text)
  if text == "" then
    return IsPlayerConnected(caller) and caller, "Name a player."
  end
  return GetPlayerId(text), "There is no player called " .. text .. "."
end

-- Splits "[player] [seconds]". A name may have spaces, and may end in a number.
local function split_seconds(args)
  local name, last = args:match("^(.-)%s*(%S*)$")
  if tonumber(last) and not GetPlayerId(args) then
    return name, tonumber(last)
  end
  return args
end

-- Like an order, a command returns true, or false and a sentence.
local commands = {}

function commands.ko(pid, args)
  local name, seconds = split_seconds(args)
  local target, why = find(pid, name)
  if not target then return false, why end
  return SetPlayerKnockedOut(target, true, seconds)
end

function commands.wake(pid, args)
  local target, why = find(pid, args)
  if not target then return false, why end
  return SetPlayerKnockedOut(target, false)
end

function commands.carrying(_, args)
  local switch = args:lower()
  if switch ~= "on" and switch ~= "off" then return false, "Usage: /carrying on|off" end
  CARRY.enabled = switch == "on"
  return SetCarrying(CARRY.enabled, CARRY)
end

function commands.carry(pid, args)
  if not IsPlayerConnected(pid) then return false, "Only a player can carry." end
  if args == "" then return false, "Usage: /carry <player>" end
  local target, why = find(pid, args)
  if not target then return false, why end
  return CarryPlayer(pid, target, CARRY.speed)
end

function commands.putdown(pid)
  if not IsPlayerCarrying(pid) then return false, "You are not carrying anyone." end
  return StopCarry(pid)
end

function OnPlayerCommandText(pid, cmd, args)
  local command = commands[cmd]
  if not command then return false end

  local ok, why = false, "Only an admin can do that."
  if IsPlayerAdmin(pid) then ok, why = command(pid, args) end
  SendClientMessage(pid, ok and COLOR_GREEN or COLOR_RED, ok and "Done." or why)
  return true
end
