---@meta
-- The id style. An order returns true or the new id, or false and a sentence.

gmp = {}

gmp.enum = {}

---@enum gmp.HitType
gmp.enum.HitType = {
  Swing = 1,
  Punch = 2,
  Projectile = 3,
  Shot = 4,
  Spell = 5,
  Explosion = 6,
  OverTime = 7,
  Fall = 8,
  Other = 9,
}

---The ids of the weapon catalog, by name.
---@type table<string, integer>
gmp.WeaponClass = {}

---Adds a handler for an event. Hits, deaths and respawns are raised for NPCs too.
---@param name string
---@param fn function
---@return boolean ok
---@return string? refusal
---@overload fun(name: "playerJoin", fn: fun(pid: integer)): boolean, string?
---@overload fun(name: "playerLeave", fn: fun(pid: integer)): boolean, string?
---@overload fun(name: "playerChat", fn: fun(pid: integer, text: string)): boolean, string?
---@overload fun(name: "playerHit", fn: fun(attackerId: integer?, victimId: integer, damage: number, hitType: gmp.HitType, weapon: integer?)): boolean, string?
---@overload fun(name: "playerDead", fn: fun(pid: integer, killerId: integer?, weapon: integer?)): boolean, string?
---@overload fun(name: "playerRespawn", fn: fun(pid: integer)): boolean, string?
function gmp.on(name, fn) end

---Returns the number of players' slots. NPCs have the ids from there up.
---@return integer slots
function gmp.getMaxSlots() end

---Reports whether an NPC has this id.
---@param id integer
---@return boolean npc
function gmp.isNpc(id) end

---Returns the name of a player or an NPC.
---@param id integer
---@return string? name
function gmp.getPlayerName(id) end

---Sends a line to a player, or with -1 to the console.
---@param pid integer
---@param text string
---@return boolean ok
---@return string? refusal
function gmp.sendMessage(pid, text) end

---Sends a line to every player.
---@param text string
---@return boolean ok
---@return string? refusal
function gmp.sendMessageToAll(text) end

---Handles a command, named without its slash. The console has the pid -1.
---@param name string
---@param fn fun(pid: integer, args: string)
---@return boolean ok
---@return string? refusal
function gmp.registerCommand(name, fn) end

---Kills a player or an NPC, with no killer and no weapon.
---@param id integer
---@return boolean ok
---@return string? refusal
function gmp.killPlayer(id) end

---Arms a first spawn, or gives a player or an NPC a new life now.
---@param id integer
---@param x? number
---@param y? number
---@param z? number
---@return boolean ok
---@return string? refusal
function gmp.respawnPlayer(id, x, y, z) end

---Deals a hit, which needs no reach or inventory.
---@param attackerId integer|nil
---@param victimId integer
---@param hitType gmp.HitType
---@param weapon? integer
---@return boolean ok
---@return string? refusal
function gmp.hitPlayer(attackerId, victimId, hitType, weapon) end

---Creates an NPC.
---@param name string|nil
---@param x number
---@param y number
---@param z number
---@return integer|false id
---@return string? refusal
function gmp.createNpc(name, x, y, z) end

---Removes an NPC.
---@param id integer
---@return boolean ok
---@return string? refusal
function gmp.destroyNpc(id) end
