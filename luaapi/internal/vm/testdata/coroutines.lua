local function permutations(list, n)
  if n <= 1 then return coroutine.yield(table.concat(list)) end
  for i = 1, n do
    list[n], list[i] = list[i], list[n]
    permutations(list, n - 1)
    list[n], list[i] = list[i], list[n]
  end
end
for p in coroutine.wrap(function() permutations({ 1, 2, 3 }, 3) end) do print(p) end

local outer
outer = coroutine.create(function(...)
  print(select("#", ...), coroutine.running() == outer, select(2, coroutine.running()))
  print(coroutine.resume(outer))
  coroutine.wrap(function() print(coroutine.status(outer)) end)()
  local lazy = setmetatable({}, { __index = function(_, key) return coroutine.yield(key) end })
  print(xpcall(function() error(lazy.question, 0) end, string.upper))
  return nil, "done"
end)
print(coroutine.resume(outer, nil, nil))
print(coroutine.resume(outer, "answer"))
print(coroutine.status(outer), coroutine.resume(outer))
print(type(coroutine.running()), select(2, coroutine.running()), coroutine.status((coroutine.running())))
print(pcall(coroutine.yield))

local failing = coroutine.wrap(function() local t = nil return t.x end)
print(pcall(function() failing() end))
print(pcall(function() failing() end))
print(select(2, pcall(coroutine.wrap(error), { "a table" }))[1])
print(pcall(function() coroutine.resume(print) end))

-- Two coroutines with the same code keep their own variables.
local function counter()
  local n = 0
  while true do coroutine.yield(function() n = n + 1 return n end) end
end
local a, b = coroutine.wrap(counter), coroutine.wrap(counter)
print(a()(), b()(), a()(), b()())

local waiting = {}
for i = 1, 3 do
  local co = coroutine.create(function() shared = (shared or 0) + coroutine.yield() end)
  coroutine.resume(co)
  waiting[co] = i
end
for co in pairs(waiting) do coroutine.resume(co, 7) end
print(shared)

local function tower() return coroutine.wrap(tower)() end
print((select(2, pcall(tower)):match("stack overflow")))
