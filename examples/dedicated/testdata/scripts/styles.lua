-- One story as each of the three styles hears it, with three idle bots.
dlmp.on("player_connect", function(p) print("dlmp connect", p:id(), p:name()) end)
dlmp.on("player_damage", function(v, a, _, _, amount) print("dlmp damage", v:name(), a:name(), amount) end)
dlmp.on("player_death", function(v, k) print("dlmp death", v:name(), k:name()) end)
gmp.on("playerDead", function(id, killer, weapon) print("gmp dead", id, killer, weapon == gmp.WeaponClass.sword) end)
gmp.on("playerRespawn", function(id) print("gmp respawn", id, GetPlayerPos(id)) end)
function OnPlayerDamage(_, _, damage) return damage * 2 end
function OnPlayerDeath(pid, attacker) print("global death", pid, attacker) end
function OnGameModeExit() print("exit with", #GetPlayers()) end

SetTimer(function()
  SetSpawnInfo(1, 4, 5, 6)
  for _ = 1, 2 do gmp.hitPlayer(0, 1, gmp.enum.HitType.Swing, gmp.WeaponClass.sword) end
end, 1000)
