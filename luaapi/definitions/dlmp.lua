---@meta
-- The object style. An order returns true, or false and a sentence.

---@class dlmp.Point
---@field x number
---@field y number
---@field z number
---@field heading? number Degrees; default 0.
---@field interior? integer Default 0.

---@class dlmp.Spawn
---@field skin? integer Default 0.
---@field variant? integer From 1; default 1.
---@field x? number With y and z, or not at all.
---@field y? number
---@field z? number
---@field heading? number
---@field interior? integer
---@field health? number For this life; default full.
---@field armour? number For this life; default 0.

dlmp = {}

---Adds a handler for an event. What it returns is ignored.
---@param name string
---@param fn function
---@return boolean ok
---@return string? refusal
---@overload fun(name: "player_connect", fn: fun(player: dlmp.Character)): boolean, string?
---@overload fun(name: "player_spawn", fn: fun(player: dlmp.Character)): boolean, string?
---@overload fun(name: "player_damage", fn: fun(victim: dlmp.Character, attacker: dlmp.Character?, weapon: integer, body_part: integer, amount: number)): boolean, string?
---@overload fun(name: "player_death", fn: fun(victim: dlmp.Character, killer: dlmp.Character?, weapon: integer, body_part: integer)): boolean, string?
---@overload fun(name: "player_disconnect", fn: fun(player: dlmp.Character, reason: string)): boolean, string?
---@overload fun(name: "player_away", fn: fun(player: dlmp.Character, reason: string, seconds: number)): boolean, string?
---@overload fun(name: "player_resume", fn: fun(player: dlmp.Character)): boolean, string?
function dlmp.on(name, fn) end

---Makes everyone spawn at one point. With nil, the spawn policy chooses again.
---@param point? dlmp.Point
---@return boolean ok
---@return string? refusal
function dlmp.set_spawn_point(point) end

---Returns where a newcomer would spawn now.
---@return dlmp.Point point
function dlmp.spawn_point() end

---A player or an NPC. After it has left, its readers give nil and its orders refuse.
---@class dlmp.Character
local Character = {}

---Arms the first spawn.
---@param order? dlmp.Spawn
---@return boolean ok
---@return string? refusal
function Character:spawn(order) end

---Returns the id that the other styles use.
---@return integer? id
function Character:id() end

---Returns the name.
---@return string? name
function Character:name() end

---Returns the position.
---@return number? x
---@return number? y
---@return number? z
function Character:position() end

---Returns the team, or nil for none.
---@return integer? team
function Character:team() end

---Sets the team, from 0 to 65534. With nil or -1 he has none.
---@param team integer|nil
---@return boolean ok
---@return string? refusal
function Character:set_team(team) end

---Returns the health.
---@return number? health
function Character:health() end

---Moves a spawned character.
---@overload fun(self: dlmp.Character, point: dlmp.Point): boolean, string?
---@param x number
---@param y number
---@param z number
---@param heading? number
---@param interior? integer
---@return boolean ok
---@return string? refusal
function Character:teleport(x, y, z, heading, interior) end

---Gives a weapon of the catalog, or adds ammunition.
---@param weapon integer
---@param ammo? integer
---@return boolean ok
---@return string? refusal
function Character:give_weapon(weapon, ammo) end

---Sends a line of chat.
---@param text string
---@return boolean ok
---@return string? refusal
function Character:send_message(text) end

---Disconnects a player.
---@param reason? string
---@return boolean ok
---@return string? refusal
function Character:kick(reason) end

---Picks where a dead player returns from this death only. With nil, withdraws the choice.
---@overload fun(self: dlmp.Character, point: dlmp.Point?): boolean, string?
---@param x number
---@param y number
---@param z number
---@param heading? number
---@param interior? integer
---@return boolean ok
---@return string? refusal
function Character:set_respawn_point(x, y, z, heading, interior) end
