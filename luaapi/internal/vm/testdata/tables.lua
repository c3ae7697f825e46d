local function fill(n)
  local t = {}
  for i = 1, n do t["k" .. i], t[i], t[-i], t[i + 0.5], t[{}] = i, i, i, i, i end
  t[true], t[false], t[print] = 0, 0, 0
  return t
end
local function size(t) local n = 0 for _ in next, t do n = n + 1 end return n end
local t = fill(50)
print(size(t))
for k, v in pairs(t) do if v % 2 == 0 then t[k] = nil else t[k] = -v end end
print(size(t))
local pairsSeen = 0
for k in pairs(t) do t[k] = nil pairsSeen = pairsSeen + size(t) end
print(pairsSeen, next(t))

local work, done = fill(400), 0
while next(work) ~= nil do work[next(work)] = nil done = done + 1 end
print(done)
work = {}
for i = 1, 40 do work["job" .. i] = true end
local first = next(work)
work[first] = nil
print(next(work, first) ~= nil, size(work))

local sparse = {}
for i = 1, 10000 do sparse[i * 1000] = i end
print(size(sparse), #sparse, table.maxn(sparse))
local backwards = {}
for i = 100, 1, -1 do backwards[i + 0] = i end
print(#backwards, select("#", table.unpack(backwards)), table.remove(backwards), table.remove(backwards, 1), #backwards)

local list = { "b" }
table.insert(list, "d") table.insert(list, 1, "a") table.insert(list, 3, "c") table.insert(list, 5, "e")
print(table.concat(list), table.concat(list, ", ", 2, 3), table.concat(list, "x", 3, 2), table.concat { 1e15, 0.1 })
print(table.remove(list, 2), table.remove(list), table.remove({}), table.remove(list, #list + 1), table.concat(list))

-- Ties fall as they do in the reference.
local players = {}
for i = 1, 30 do players[i] = { name = i, score = i * 7 % 4 } end
table.sort(players, function(a, b) return a.score > b.score end)
for i, p in ipairs(players) do players[i] = p.name end
print(table.concat(players, " "))
table.sort(players)
print(players[1], players[30])
local words = { "b", "B", "ab", "", "a\0b", "a" }
table.sort(words)
print(("%q"):format(table.concat(words, "|")))

local source = { "return {" }
for i = 1, 30000 do source[#source + 1] = i .. ".5," end
local big = load(table.concat(source) .. "last = 'x', ('y'):upper(), ...}")(1, 2)
print(#big, big[26000], big[30001], big.last)
