package vm

import (
	"strings"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/pattern"
	"github.com/fray/fray/luaapi/internal/peek"
)

// scan is a pattern at work on a subject.
type scan struct {
	subject string
	matcher *pattern.Matcher
	pattern.Match
}

func (r *Runtime) newScan(subject, p string) *scan {
	// A gmatch iterator may be passed to another coroutine, so the state is not kept.
	return &scan{subject: subject, matcher: pattern.New(subject, p, func(steps int) { r.spend(r.running.state, steps) })}
}

func (s *scan) find(l *lua.State, from int, anchored bool) bool {
	match, found, err := s.matcher.Find(from, anchored)
	if err != nil {
		Errorf(l, "%v", err)
	}
	s.Match = match
	return found
}

// capture returns capture i, counted from 0. With no captures, the whole match is the first.
func (s *scan) capture(l *lua.State, i int) peek.Value {
	switch {
	case i == 0 && len(s.Captures) == 0:
		return s.subject[s.Start:s.End]
	case i >= len(s.Captures):
		Errorf(l, "invalid capture index")
	case s.Captures[i].IsUnfinished():
		Errorf(l, "unfinished capture")
	case s.Captures[i].IsPosition():
		return float64(s.Captures[i].Start + 1)
	}
	return s.subject[s.Captures[i].Start:s.Captures[i].End]
}

func (s *scan) pushCaptures(l *lua.State, atLeast int) int {
	count := max(len(s.Captures), atLeast)
	reserve(l, count)
	for i := range count {
		l.PushLightUserData(s.capture(l, i))
	}
	return count
}

// search is string.find if positions is set, else string.match.
func (r *Runtime) search(l *lua.State, positions bool) int {
	subject, p := CheckString(l, 1), CheckString(l, 2)
	from := max(fromStart(subject, optInteger(l, 3, 1)), 1) - 1
	if from > len(subject) {
		return results(l, nil)
	}
	if positions && (truthy(peek.At(l, 4)) || pattern.IsPlain(p)) {
		i := strings.Index(subject[from:], p)
		if i < 0 {
			r.spend(l, (len(subject)-from)/bytesPerStep)
			return results(l, nil)
		}
		r.spend(l, (i+len(p))/bytesPerStep)
		return results(l, float64(from+i+1), float64(from+i+len(p)))
	}
	p, anchored := strings.CutPrefix(p, "^")
	switch s := r.newScan(subject, p); {
	case !s.find(l, from, anchored):
		return results(l, nil)
	case positions:
		return results(l, float64(s.Start+1), float64(s.End)) + s.pushCaptures(l, 0)
	default:
		return s.pushCaptures(l, 1)
	}
}

func (r *Runtime) gmatch(l *lua.State) int {
	s, from := r.newScan(CheckString(l, 1), CheckString(l, 2)), 0
	l.PushGoFunction(func(l *lua.State) int {
		if !s.find(l, from, false) {
			return 0
		}
		from = max(s.End, s.Start+1)
		return s.pushCaptures(l, 1)
	})
	return 1
}

func (r *Runtime) gsub(l *lua.State) int {
	subject := CheckString(l, 1)
	p, anchored := strings.CutPrefix(CheckString(l, 2), "^")
	limit := optInteger(l, 4, -1)
	if !isText(peek.At(l, 3)) && !l.IsTable(3) && !l.IsFunction(3) {
		ArgError(l, 3, "string/function/table expected")
	}
	if anchored && limit != 0 {
		limit = 1
	}
	var out strings.Builder
	s, copied, count := r.newScan(subject, p), 0, 0
	for from := 0; count != limit && s.find(l, from, anchored); count++ {
		r.write(l, &out, subject[copied:s.Start])
		r.replace(l, &out, s)
		copied, from = s.End, max(s.End, s.Start+1)
	}
	r.write(l, &out, subject[copied:])
	return results(l, out.String(), float64(count))
}

// replace writes what argument 3 makes of the current match.
func (r *Runtime) replace(l *lua.State, out *strings.Builder, s *scan) {
	if template, ok := asString(peek.At(l, 3)); ok {
		r.expand(l, out, s, template)
		return
	}
	if l.IsTable(3) {
		l.PushLightUserData(s.capture(l, 0))
		l.Table(3)
	} else {
		l.PushValue(3)
		l.Call(s.pushCaptures(l, 1), 1)
	}
	value := pop(l)
	text, ok := asString(value)
	if !truthy(value) {
		text = s.subject[s.Start:s.End]
	} else if !ok {
		Errorf(l, "invalid replacement value (a %s)", typeOf(l, value))
	}
	r.write(l, out, text)
}

func (r *Runtime) expand(l *lua.State, out *strings.Builder, s *scan, template string) {
	for {
		text, rest, found := strings.Cut(template, "%")
		if r.write(l, out, text); !found {
			return
		}
		switch {
		case strings.HasPrefix(rest, "%"):
			text = "%"
		case rest == "" || rest[0] < '0' || rest[0] > '9':
			Errorf(l, "invalid use of '%%' in replacement string")
		case rest[0] == '0':
			text = s.subject[s.Start:s.End]
		default:
			text, _ = asString(s.capture(l, int(rest[0]-'1')))
		}
		r.write(l, out, text)
		template = rest[1:]
	}
}
