local log = {}
local meta = {}
local watched = setmetatable({ present = 1, other = 2 }, meta)
print(watched.missing)
meta.__newindex = function(t, k, v) log[#log + 1] = k rawset(t, k, v) end
meta.__len = function() return 42 end
meta.__eq = function() return true end
print(watched.missing, #watched, watched == setmetatable({}, meta))
local key, nothing = "other", nil
watched.present = nil
watched[key] = nothing
watched.new = 1
watched.absent = nil
print(table.concat(log, ","), next(watched))

local front = setmetatable({}, { __newindex = watched })
front.new = nil
print(watched.new, #log)

-- A metatable shows only what the script put in it.
local names = {}
for name in pairs(meta) do names[#names + 1] = name end
table.sort(names)
print(table.concat(names, " "), meta.__index, rawget(meta, "__index"))
local empty = {}
setmetatable({}, empty)
print(next(empty))
meta.__index = { missing = "found" }
print(watched.missing)
meta.__index = nil
print(watched.missing, #watched)

local Base = {}
Base.__index = Base
function Base:new(o) self.__index = self return setmetatable(o or {}, self) end
function Base:greet() return "I am " .. self.name end
local Derived = Base:new { name = "derived" }
setmetatable({}, Derived)
print(Derived.__index == Base, Derived:new():greet())

local function show(v) return type(v) == "table" and "T" or v end
local operators = {}
for _, name in ipairs { "add", "sub", "mul", "div", "mod", "pow", "concat" } do
  operators["__" .. name] = function(a, b) return name .. "(" .. show(a) .. "," .. show(b) .. ")" end
end
operators.__unm = function() return "unm" end
operators.__lt = function(a, b) return show(a) == "T" and show(b) ~= "T" end
operators.__call = function(_, ...) return select("#", ...), ... end
operators.__tostring = function() return "an object" end
local o = setmetatable({}, operators)
print(o + 1, 2 - o, o * "3", o / o, 5 % o, o ^ 2, -o, 1 .. 2 .. o .. 3 .. 4)
print(o < 1, 1 < o, o <= 1, o >= 1, o(nil, 2))
print(o, ("%s|%12s"):format(o, o))

local proxy = setmetatable({}, {
  __pairs = function() return ipairs { "p" } end,
  __ipairs = function() return ipairs { "i" } end,
  __metatable = "locked",
})
for k, v in pairs(proxy) do print(k, v) end
for k, v in ipairs(proxy) do print(k, v) end
print(getmetatable(proxy), pcall(setmetatable, proxy, {}))
print(getmetatable("").__index == string, getmetatable(1))

function string.shout(s) return s:upper() .. "!" end
print(coroutine.wrap(function() return ("hey"):shout() end)())
