-- Each call, each turn of a loop and each pass over a declaration makes a new variable.
local function wallet()
  local coins = 0
  return function() return function(n) coins = coins + n return coins end end
end
local ann, bob = wallet(), wallet()
print(ann()(5), bob()(1), ann()(5), bob()(1))

local function run(list)
  local out = {}
  for i, f in ipairs(list) do out[i] = f() .. "/" .. f() end
  print(table.concat(out, " "))
end
local numeric, generic, looped, repeated, jumped = {}, {}, {}, {}, {}
for i = 1, 3 do numeric[i] = function() i = i + 10 return i end end
for i, name in ipairs { "a", "b" } do generic[i] = function() name = name .. i return name end end
local n = 0
while true do
  n = n + 1
  local own = n
  looped[n] = function() own = own * 2 return own + n end
  if n == 3 then break end
end
repeat
  local own = #repeated
  repeated[own + 1] = function() own = own + 1 return own end
until (function() return own == 2 end)()
do
  ::again::
  local own = #jumped
  jumped[own + 1] = function() own = own + 1 return own end
  if own < 2 then goto again end
end
run(numeric) run(generic) run(looped) run(repeated) run(jumped)

for i = 1, 4 do
  if i % 2 == 0 then goto continue end
  local square = i * i
  print((function() return square end)())
  ::continue::
end

local odd
local function even(k) if k == 0 then return true end return odd(k - 1) end
function odd(k) if k == 0 then return false end return even(k - 1) end
print(even(300001))

local function renamed() return renamed end
local first = renamed
renamed = "changed"
print(first())

local function constant(x) return function() return function() return x end end end
print(constant(1)() == constant(1)(), constant(-0)()(), constant(0)()())

local kept
print(pcall(function()
  local a, b = 1, 2
  kept = function() a = a + b return a end
  b = 10
  error("out", 0)
end))
print(kept(), kept())

local total = 1
local function bump() total = total + 10 return 3 end
print(total + bump(), total % bump(), total .. bump(), total)

local current = {}
local before = current
local function replace() current = {} return "stored" end
current.x = replace()
print(before.x, current.x)

local function sandboxed()
  local _ENV = { shout = string.upper }
  word = shout("hi")
  return function() return word, print end
end
print(sandboxed()())
