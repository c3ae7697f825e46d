package vm_test

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/vm"
)

func (s script) call(f vm.Func, push func(*lua.State)) {
	if err := s.Call(f, push, nil); err != nil {
		s.tb.Fatal(err)
	}
}

func BenchmarkCallWithFiveArguments(b *testing.B) {
	s := newScript(b, vm.Config{})
	s.run(`function OnHit(attacker, victim, damage, kind, weapon) last = damage end`)
	handler, damage := s.global("OnHit"), 0.5
	b.ReportAllocs()
	for b.Loop() {
		damage++
		s.call(handler, func(l *lua.State) {
			l.PushInteger(1)
			l.PushInteger(2)
			l.PushNumber(damage)
			l.PushString("shot")
			l.PushInteger(31)
		})
	}
}

// BenchmarkMillionthCall compares a runtime that has made a million calls with one that has made
// a thousand. They take turns, so that noise falls on both alike.
func BenchmarkMillionthCall(b *testing.B) {
	calls := func(s script, n int) time.Duration {
		handler, start := s.global("Handler"), time.Now()
		for range n {
			s.call(handler, nil)
		}
		return time.Since(start)
	}
	old := newScript(b, vm.Config{})
	old.run(closureHandler)
	calls(old, 1000)
	heap := heapInUse()
	calls(old, 999_000)
	grown := heapInUse() - heap
	var ratios []float64
	for b.Loop() {
		young := newScript(b, vm.Config{})
		young.run(closureHandler)
		calls(young, 1000)
		ratios = append(ratios, float64(calls(old, 200))/float64(calls(young, 200)))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "millionth/thousandth")
	b.ReportMetric(float64(grown), "B-grown")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkPairsOver10000Keys(b *testing.B) {
	for _, variant := range []struct{ name, before string }{{"changed", "t.new = 1 t.new = nil"}, {"unchanged", ""}} {
		b.Run(variant.name, func(b *testing.B) {
			s := newScript(b, vm.Config{})
			s.run(`local t = {} for i = 1, 10000 do t["key" .. i] = i end
				function Walk() ` + variant.before + ` for _ in pairs(t) do end end`)
			for walk := s.global("Walk"); b.Loop(); {
				s.call(walk, nil)
			}
		})
	}
}

// BenchmarkRunaway shows how long each accident lasts under the default budget.
func BenchmarkRunaway(b *testing.B) {
	sources := maps.Clone(runaways)
	sources["recursion"] = `local function f() f() end f()`
	sources["doubling"] = `local s = "x" while true do s = s .. s end`
	sources["sparse keys"] = `local t = {} for i = 1, 1e15 do t[i * 1000] = i end`
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, ok := errors.AsType[*vm.Error](newRunawayScript(b, 0).try(sources[name])); !ok {
					b.Fatal("no error")
				}
			}
		})
	}
}
