package vm

import (
	"strings"
	"time"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/format"
	"github.com/fray/fray/luaapi/internal/number"
	"github.com/fray/fray/luaapi/internal/peek"
)

func (r *Runtime) osLibrary() library {
	start := r.config.Now()
	return library{
		"clock": func(l *lua.State) int { return results(l, r.config.Now().Sub(start).Seconds()) },
		"date":  r.date,
		"time":  r.time,
	}
}

func (r *Runtime) time(l *lua.State) int {
	now := r.config.Now()
	if peek.At(l, 1) == nil {
		return results(l, float64(now.Unix()))
	}
	checkTable(l, 1)
	const required = -1
	field := func(name string, fallback int) int {
		l.Field(1, name)
		if n, ok := asNumber(pop(l)); ok {
			return number.Int(n)
		}
		if fallback == required {
			Errorf(l, "field '%s' missing in date table", name)
		}
		return fallback
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", required), field("month", required), field("year", required)
	return results(l, float64(time.Date(year, time.Month(month), day, hour, minute, second, 0, now.Location()).Unix()))
}

func (r *Runtime) date(l *lua.State) int {
	const maxSeconds = 6e16 // Beyond it the year does not fit a C int.
	layout, utc := strings.CutPrefix(optString(l, 1, "%c"), "!")
	t := r.config.Now()
	if peek.At(l, 2) != nil {
		seconds := CheckNumber(l, 2)
		if !(-maxSeconds < seconds && seconds < maxSeconds) {
			return results(l, nil)
		}
		t = time.Unix(int64(seconds), 0).In(t.Location())
	}
	if utc {
		t = t.In(time.FixedZone("GMT", 0))
	}
	if layout == "*t" {
		return pushDate(l, t)
	}
	r.spend(l, len(layout)*compileCost)
	text, err := format.Date(layout, t)
	if err != nil {
		ArgError(l, 1, err.Error())
	}
	return results(l, text)
}

func pushDate(l *lua.State, t time.Time) int {
	l.NewTable()
	for name, n := range map[string]int{
		"year": t.Year(), "month": int(t.Month()), "day": t.Day(), "hour": t.Hour(), "min": t.Minute(), "sec": t.Second(),
		"wday": int(t.Weekday()) + 1, "yday": t.YearDay(),
	} {
		l.PushInteger(n)
		l.SetField(-2, name)
	}
	l.PushBoolean(t.IsDST())
	l.SetField(-2, "isdst")
	return 1
}
