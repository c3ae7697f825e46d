local function count(...) return select("#", ...) end
local function wide(a, b, c, d, e, f, g, h, i, j, k, l, ...) return a, l, count(...), ... end
local function descend(depth)
  if depth == 0 then return count(wide()) end
  return descend(depth - 1) + 0
end
local sum = 0
for depth = 0, 200 do sum = sum + coroutine.wrap(descend)(depth) end
print(sum, wide(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, nil))

local function head(a) return a end
local function forward(...) return head(...) end
print(forward(("x"):rep(300):byte(1, -1)))

local function three(a, b, c, ...) local x, y = ... return x, y, (...), #{ ... } end
print(three(1, 2, 3, 4))
print(three())
print(select(-1, 1, 2, 3), select(2, 1, 2, 3))
print(table.pack(nil, nil).n, count(table.unpack({}, 1, 5000)), count(unpack({ 1, nil, 3 })))
print(#{ table.unpack({ 1, 2, 3 }) }, #{ (table.unpack({ 1, 2, 3 })) }, #{ 1, 2, nil, 4 }, ...)

local t, i = {}, 1
i, t[i], t.x = i + 1, "first", forward("x", "dropped")
t[1], t[2] = t[2], t[1]
print(i, t[1], t[2], t.x)
