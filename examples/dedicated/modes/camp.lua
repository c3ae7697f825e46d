-- A bandit camp, in the gmp style. The bandits strike back when they are hit,
-- and return to their posts a while after they die. /kills shows a player's tally.

local RESPAWN_MS = 10000
local CAMP = {
  { name = "Bandit chief",   x = 0,  y = 12, z = 0 },
  { name = "Bandit cook",    x = -4, y = 10, z = 0 },
  { name = "Bandit lookout", x = 4,  y = 8,  z = 0 },
}
local HitType = gmp.enum.HitType
local MELEE = { [HitType.Swing] = true, [HitType.Punch] = true }

local posts = {} -- by NPC id
local kills = {} -- by player id

for _, post in ipairs(CAMP) do
  posts[assert(gmp.createNpc(post.name, post.x, post.y, post.z))] = post
end

gmp.on("playerJoin", function(pid)
  kills[pid] = 0
  gmp.sendMessage(pid, "Bandits are camping to the north.")
  -- A reload tells of those who are playing already.
  if not IsPlayerInWorld(pid) then gmp.respawnPlayer(pid) end
end)

gmp.on("playerLeave", function(pid)
  kills[pid] = nil
end)

gmp.on("playerHit", function(attacker, victim, damage, hitType)
  if not (attacker and kills[attacker] and posts[victim]) then return end
  gmp.sendMessage(attacker, ("You hit %s for %g."):format(gmp.getPlayerName(victim), damage))
  if MELEE[hitType] and GetActorHealth(victim) > 0 then
    gmp.hitPlayer(victim, attacker, HitType.Punch, nil)
  end
end)

gmp.on("playerDead", function(id, killer)
  local name = gmp.getPlayerName(id)
  gmp.sendMessageToAll(killer and gmp.getPlayerName(killer) .. " killed " .. name .. "." or name .. " died.")

  local post = posts[id]
  if not post then return end
  if killer and kills[killer] then kills[killer] = kills[killer] + 1 end
  SetTimer(function() gmp.respawnPlayer(id, post.x, post.y, post.z) end, RESPAWN_MS)
end)

gmp.on("playerRespawn", function(id)
  if gmp.isNpc(id) then gmp.sendMessageToAll(gmp.getPlayerName(id) .. " is back.") end
end)

gmp.registerCommand("kills", function(pid)
  gmp.sendMessage(pid, "Bandits killed: " .. (kills[pid] or 0))
end)
