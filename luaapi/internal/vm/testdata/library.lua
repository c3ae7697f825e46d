print(1e15, 1e14, 123456789012345678, 0.1, -0.0, 1 / 3, 1e100, 2 ^ 63, 1e999, 0x.8p1, 0xFFFFFFFFFFFFFFFFFF)
print("10" + 5, "0x10" * 1, " 2 " ^ 3, 10 .. "", 1e999 .. "", -"2", "3" % -2, 5.3 % math.huge == 5.3)
for _, s in ipairs { "", " ", "1e", "1e+", ".5", "5.", ".", "0x", "1 2", "--1", "- 1", "+1", "inf", "1_0", "1\0", "0x1p4", "1e999" } do
  print(tonumber(s))
end
print(tonumber("ff", 16), tonumber(" -11 ", 2), tonumber("8", 8), tonumber("1.5", 10), tonumber(nil), tonumber({}))
print(27 ^ (1 / 3) == 3, 10 ^ 22 == 1e22, 10 ^ -5 == 1e-5, math.log10(1000) == 3, math.log(8, 2), math.log(1e15, 10) == 15)
print(math.sin(math.pi), math.cos(math.pi / 2), math.tan(math.pi / 4) == 1, math.deg(math.atan2(-1, -1)), math.asin(1), math.acos(1))
print(math.floor(-0.5), math.ceil(-0.5), math.fmod(-7, 3), math.max(1, "5"), math.modf(-3.25), math.modf(math.huge))
print(math.exp(1), math.exp(0), math.log(0), math.ldexp(1, 10), math.frexp(10))
print(bit32.band(-1, 0xF0), bit32.bor(1.7), bit32.bxor(5, 3), bit32.bnot(0), bit32.lshift(1, 31), bit32.arshift(-8, 1), bit32.extract(0xABCD, 4, 8))

print(("hello"):sub(-3), ("hello"):sub(0), ("hello"):sub(4, 2), ("hello"):sub(-99, 99), ("hello"):byte(-2, -1))
print(("ab"):rep(3, "-"), ("ab"):rep(0, "-"), (""):rep(3, "-"), ("é"):len(), ("é"):reverse():byte(1, 2))
print(("ÄbZ@[`{"):lower(), ("äBz@[`{"):upper(), string.len(12), string.char(), ("abc"):byte(0))
print(("%5s|%-5s|%.2s|%05d|%+.2f|%#x|%e|%c|%%|%i"):format("é", true, "abc", -42, 2.675, 255, 12345.678, 65, -3.9))
print(("%q"):format("line\nbreak\r\0001\\\127"))
print(("a,b,,c"):gsub("[^,]*", "<%0>"))
print(("x = 1, y = 2"):gsub("(%w+) = (%w+)", "%2 = %1", 1))
print(("abc"):gsub(".", { a = 1, b = false }), ("abc"):gsub("()b", "%1"), ("aaa"):gsub("^a", "b"))
print(("  trim  "):match("^%s*(.-)%s*$"), ("a.b"):find("."), ("a+b"):find("+", 1, true), ("abc"):find("b", -2))
for k, v in ("a=1;b=2"):gmatch("(%w)=(%d)") do print(k, v) end
print("tab\9\x41\z
       joined\
next", [==[
]] ]=] ]==], #"\255\0") --[=[ a long
comment ]=] print("after")

print(os.date("!%c|%x|%X|%j|%U|%W|%V|%a %b %e|%I%p|%y|%Z|%%", 1700000000))
local date = os.date("!*t", 951782400)
print(date.year, date.month, date.day, date.hour, date.wday, date.yday, date.isdst)
print(os.time { year = 2024, month = 14, day = -3 }, os.time(date))

print(collectgarbage(), collectgarbage("count") > 0, collectgarbage("isrunning"), (pcall(collectgarbage, "nonsense")))
print(rawequal("a", "a"), rawequal({}, {}), rawlen({ 1, 2 }), rawlen("abc"), rawget({ 5 }, 1), rawset({}, "k", 1).k)
print((pcall(rawlen, 1)), (pcall(type)), (pcall(coroutine.create, 1)), select(2, pcall(rawset, {}, nil, 1)))

print(load("return -7 % 3, ...")("argument"))
print(load("return x", "=sandbox", "t", { x = "private" })())
local pieces = { "return ", "1 ", "+ 2" }
print(load(function() return table.remove(pieces, 1) end)())
print(load("x =", "@broken.lua"))
print(load("goto nowhere"))
print(load("do goto skip local x ::skip:: print(x) end"))
print(load("if x then\nbreak\nend"))
print(load("f(\n1,\n2"))
print(load("x = 'open"))
print(load("x = 1..2"))
print(load("return 1", "text", "b"))
print(pcall(load("error('from a very long piece of source text that is cut short')")))
