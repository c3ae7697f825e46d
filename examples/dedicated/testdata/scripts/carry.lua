-- Knock-outs, carries and horses, played by three idle bots.
local function say(...) print(GetServerTime() // 1000 .. "s", ...) end
local function at(second, fn) SetTimer(fn, second * 1000) end

function OnPlayerKnockedOut(pid) say("knocked out", pid) end
function OnPlayerWake(pid, reason) say("wake", pid, reason) end
function OnPlayerCarryStart(pid, kind, id) say("start", pid, kind, id) end
function OnPlayerCarryEnd(pid, kind, id, reason, x, y, z) say("end", pid, kind, id, reason, x, y, z) end

at(1, function() SetPlayerKnockedOut(1, true, 10) CarryPlayer(0, 1) end)
at(2, function() say(GetPlayerCarriedBy(1)) say(CarryPlayer(2, 1)) end)
at(5, function() StopCarry(0) end)
at(12, function() CarryPlayer(0, 2) end)
at(16, function() say(MountPlayer(0)) end)
at(17, function() say(SetPlayerKnockedOut(0, true)) end)
at(18, function() say(ThrowPlayerFromHorse(0), SetPlayerKnockedOut(0, true)) end)
at(19, function() say(MountPlayer(0)) Kick(0) end)
