package compile

import "slices"

const maxLocals = 200

// functionScope is what the parser knows of a function that it is inside.
type functionScope struct {
	*function
	outer  *functionScope
	locals []*variable
	block  *blockScope
}

type blockScope struct {
	outer   *blockScope
	locals  int // how many were in scope at its start
	labels  []*label
	pending []*jump // jumps whose label is not known yet
}

func (s *functionScope) openBlock() { s.block = &blockScope{outer: s.block, locals: len(s.locals)} }

func (s *functionScope) closeBlock() {
	closed := s.block
	s.block, s.locals = closed.outer, s.locals[:closed.locals]
	for _, j := range closed.pending {
		j.locals = min(j.locals, closed.locals)
		s.addJump(j)
	}
}

func (s *functionScope) findLabel(name string) *label {
	if i := slices.IndexFunc(s.block.labels, func(l *label) bool { return l.name == name }); i >= 0 {
		return s.block.labels[i]
	}
	return nil
}

func (s *functionScope) addJump(j *jump) {
	if j.target = s.findLabel(j.name); j.target == nil {
		s.block.pending = append(s.block.pending, j)
	}
}

// land ties the block's pending jumps to l. An error is reported at line.
func (s *functionScope) land(l *label, line int) {
	s.block.pending = slices.DeleteFunc(s.block.pending, func(j *jump) bool {
		if j.name != l.name {
			return false
		}
		if j.locals < l.locals {
			fail(line, "<goto %s> at line %d jumps into the scope of local '%s'", j.name, j.line, s.locals[j.locals].name)
		}
		j.target = l
		return true
	})
}

// finish rejects the first jump that found no label.
func (s *functionScope) finish(line int) {
	if len(s.block.pending) == 0 {
		return
	}
	j := s.block.pending[0]
	if j.name == "break" {
		fail(line, "<break> at line %d not inside a loop", j.line)
	}
	fail(line, "no visible label '%s' for <goto> at line %d", j.name, j.line)
}

// lookup returns the variable that name means here, or nil for a global.
func (p *parser) lookup(name string) *variable {
	for s := p.scope; s != nil; s = s.outer {
		for _, v := range slices.Backward(s.locals) {
			if v.name == name {
				v.captured = v.captured || s != p.scope
				return v
			}
		}
	}
	if name == p.environment.name {
		return p.environment
	}
	return nil
}

func (p *parser) newVariable(name string) *variable {
	return &variable{name: name, owner: p.scope.function}
}

func (p *parser) declare(variables ...*variable) {
	if p.scope.locals = append(p.scope.locals, variables...); len(p.scope.locals) > maxLocals {
		p.failLimit("local variables", maxLocals)
	}
}
