-- What stock go-lua gets wrong or lacks.
print(-7 % 3, 7 % -3, 5.5 % 2, 7 // 2)
print("a" .. 1 .. "b" .. 2.5)

local counters = {}
for i = 1, 3 do counters[i] = function() i = i + 10 return i end end
print(counters[1](), counters[1](), counters[3]())

print(("ko Ann 30"):match("^(%a+) (%a+) (%d+)$"))
print(("one two"):gsub("%f[%w]%l", string.upper))
print(("%5.1f|%-4s|%03d|%q"):format(2.26, "ab", 7, "x"))

local squares = coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i * i) end end)
print(squares(), squares(), squares())
print(select(2, pcall(error, { code = 7 })).code)
