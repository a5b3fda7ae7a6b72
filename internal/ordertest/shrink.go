package ordertest

import "slices"

// Shrink cuts p down in place, for as long as fails stays true of it.
func (p *Program) Shrink(fails func(*Program) bool) {
	for p.shrinkStep(p.main, fails) {
	}
}

// shrinkStep tries to remove or unwrap each step below s, and reports whether any
// such change was kept.
func (p *Program) shrinkStep(s *step, fails func(*Program) bool) (shrunk bool) {
	try := func(steps *[]*step, i int, with ...*step) bool {
		old := *steps
		if *steps = slices.Concat(old[:i], with, old[i+1:]); !fails(p) {
			*steps = old
			return false
		}
		shrunk = true
		return true
	}
	for i := len(s.body) - 1; i >= 0; i-- {
		inner := s.body[i].body
		forbidden := slices.ContainsFunc(inner, func(each *step) bool { return !p.allows(s.op, each.op) })
		if !try(&s.body, i) && len(inner) > 0 && !forbidden {
			try(&s.body, i, inner...)
		}
	}
	for i, input := range slices.Backward(s.inputs) {
		if s.op.in(opAll, opAllSettled, opRace, opAny) && try(&s.inputs, i) || input.op == opResolved {
			continue
		}
		for _, simpler := range append([]*step{{op: opResolved, id: input.id}}, input.inputs...) {
			if try(&s.inputs, i, simpler) {
				break
			}
		}
	}
	for _, child := range slices.Concat(s.inputs, s.body) {
		shrunk = p.shrinkStep(child, fails) || shrunk
	}
	return shrunk
}
