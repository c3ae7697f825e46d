-- Basic role-play: a lethal blow knocks out, and others can carry the fallen to safety.
--
-- For everyone, while CARRY.enabled:
--   /carry <player>          pick up someone nearby who is knocked out
--   /putdown
--
-- For admins, whose /carry takes anyone and, like their /putdown, always works:
--   /ko [player] [seconds]   knock out; with no time, for CARRY.ko_seconds
--   /wake [player]
--   /carrying on|off         set CARRY.enabled
--
-- A player is a name or an id. With none named, it is the caller.

CARRY = {
  enabled = false,  -- may players pick up bodies by themselves?
  range = 3,        -- metres
  speed = 2.4,      -- metres a second, 4 at most
  corpses = true,
  players = true,   -- knocked-out ones
  actors = true,    -- knocked-out ones
  ko_seconds = 120, -- 0: until /wake
}

local LETHAL_KO_SECONDS = 60
local RANGE_SLACK = 1 -- metres; the server sees everyone a moment late

function OnGameModeInit()
  SetGameModeText("Basic role-play")
  SetCarrying(CARRY.enabled, CARRY)
end

function OnPlayerConnect(pid)
  SendClientMessage(pid, COLOR_SERVER, "Welcome, " .. GetPlayerName(pid) .. ".")
end

function OnPlayerRequestSpawn(pid)
  SpawnPlayer(pid)
end

function OnPlayerDamage(pid, _, damage)
  if damage < GetPlayerHealth(pid) then return end
  -- A rider cannot be knocked out. Horses are the host's, and not every host has them.
  if ThrowPlayerFromHorse then ThrowPlayerFromHorse(pid) end
  SetPlayerKnockedOut(pid, true, LETHAL_KO_SECONDS)
  return false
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

local function distance(a, b)
  local ax, ay, az = GetPlayerPos(a)
  local bx, by, bz = GetPlayerPos(b)
  return math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2 + (az - bz) ^ 2)
end

-- Says why someone who is no admin may not pick up the target, if he may not.
local function objection(pid, target)
  local name, reach = GetPlayerName(target), CARRY.range + RANGE_SLACK
  if not IsPlayerInWorld(pid) then return "You have not spawned." end
  if not IsPlayerKnockedOut(target) then return name .. " is not knocked out." end
  local metres = distance(pid, target)
  if metres > reach then
    return ("%s is too far away (%.1f m; %g m at most)."):format(name, metres, reach)
  end
end

-- Like an order, a command returns true, or false and a sentence.
local commands = {}

function commands.ko(pid, args)
  local name, seconds = split_seconds(args)
  local target, why = find(pid, name)
  if not target then return false, why end
  return SetPlayerKnockedOut(target, true, seconds or CARRY.ko_seconds)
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
  why = not IsPlayerAdmin(pid) and objection(pid, target)
  if why then return false, why end
  return CarryPlayer(pid, target, CARRY.speed)
end

function commands.putdown(pid)
  if not IsPlayerCarrying(pid) then return false, "You are not carrying anyone." end
  return StopCarry(pid)
end

local function run(pid, cmd, args)
  if not IsPlayerAdmin(pid) then
    if cmd ~= "carry" and cmd ~= "putdown" then return false, "Only an admin can do that." end
    if not CARRY.enabled then return false, "Carrying is switched off." end
  end
  return commands[cmd](pid, args)
end

function OnPlayerCommandText(pid, cmd, args)
  local helpless = IsPlayerKnockedOut(pid) or IsPlayerCarried(pid)
  if helpless and not (cmd == "wake" and IsPlayerAdmin(pid)) then
    SendClientMessage(pid, COLOR_RED, "Not while you are knocked out or carried.")
    return true
  end
  if not commands[cmd] then return false end

  local ok, why = run(pid, cmd, args)
  SendClientMessage(pid, ok and COLOR_GREEN or COLOR_RED, ok and "Done." or why)
  return true
end
