package ordertest

import "math/rand/v2"

// A theme is a set of steps and how often each is picked. Each program uses only some of
// the themes. If all steps were mixed evenly, those that matter together would seldom
// meet.
type theme map[op]int

var (
	always = theme{opTick: 6, opMicrotask: 4, opTimeout: 3, opImmediate: 3, opAwait: 20, opTryAwait: 20, opResolved: 6, opThen: 6}
	themes = []theme{
		{opTimeout: 20, opInterval: 4, opStall: 8, opStallAndReadClock: 6, opSleep: 3},
		{opTimeout: 8, opInterval: 2, opClearTimer: 5, opRefresh: 7, opRefTimer: 2, opUnrefTimer: 4, opHasRef: 1, opStall: 3},
		{opImmediate: 12, opClearImmediate: 4, opRefImmediate: 2, opUnrefImmediate: 4, opHasRef: 1},
		{opStat: 7, opClose: 7, opStatPromise: 2},
		{
			opKeep: 20, opOnSettled: 4, opResolve: 3, opKept: 5, opPending: 3, opThenPromise: 4, opFinally: 3,
			opAsync: 7, opAll: 2, opAllSettled: 2, opRace: 2, opAny: 2,
		},
		{opKeep: 10, opReject: 3, opFail: 10, opKept: 8, opRejected: 6, opCatch: 6, opAsync: 2, opOnUnhandled: 1, opOnHandled: 1},
		{opThrow: 14, opOnMonitor: 1, opOnUncaught: 1},
		{opOnBeforeExit: 3, opOnExit: 3, opExitCode: 2, opExit: 1, opRemoveListener: 1},
	}

	delays    = []int{0, 1, 2, 3, 5, 8, 13}
	exitCodes = []int{0, 2, 3, 260}
)

const (
	deepest   = 5
	mostSteps = 250
)

type generator struct {
	*rand.Rand
	program *Program
	weights [opCount]int
	delays  [3]int
	lastID  int
}

// Generate returns the program for a seed, which is the same on every system.
func Generate(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.program = &Program{jobsClearImmediates: g.oneIn(3), callsExit: g.oneIn(2)}
	g.add(always)
	for _, t := range themes {
		if g.oneIn(2) {
			g.add(t)
		}
	}
	for i := range g.delays {
		g.delays[i] = delays[g.IntN(len(delays))]
	}
	main := &step{op: opMain}
	// Without listeners most programs would end at their first error.
	for _, listener := range []op{opOnUncaught, opOnUnhandled, opOnMonitor, opOnHandled, opOnExit} {
		if g.oneIn(2) || listener == opOnUncaught && !g.oneIn(4) {
			main.body = append(main.body, g.step(listener, deepest-1))
		}
	}
	main.body = append(main.body, g.statements(opMain, 6+g.IntN(12), 0)...)
	g.program.main = main
	return g.program
}

func (g *generator) add(t theme) {
	for o, weight := range t {
		g.weights[o] += weight
	}
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// pick draws by weight until it has a step that fits.
func (g *generator) pick(fits func(op) bool) op {
	total := 0
	for _, weight := range g.weights {
		total += weight
	}
	for {
		o, rest := opMain, g.IntN(total)
		for ; rest >= g.weights[o]; o++ {
			rest -= g.weights[o]
		}
		if fits(o) {
			return o
		}
	}
}

func (g *generator) statements(parent op, count, depth int) (body []*step) {
	for len(body) < count {
		o := g.pick(func(o op) bool {
			switch {
			case o.isExpression() || !g.program.allows(parent, o):
				return false
			case o == opThrow && parent.in(opOnUncaught, opOnMonitor): // it ends the program
				return g.oneIn(2)
			}
			return !o.endsCallback() || len(body) == count-1 || parent != opMain && g.oneIn(3)
		})
		if body = append(body, g.step(o, depth+1)); o.endsCallback() {
			break
		}
	}
	return body
}

func (g *generator) step(o op, depth int) *step {
	g.lastID++
	s := &step{op: o, id: g.lastID, slot: g.IntN(slots), number: g.delays[g.IntN(len(g.delays))]}
	inputs := 0
	switch o {
	case opExit, opExitCode:
		s.number = exitCodes[g.IntN(len(exitCodes))]
	case opStall, opStallAndReadClock:
		s.number = 1 + g.IntN(10)
	case opKeep, opOnSettled, opAwait, opTryAwait, opThen, opCatch, opFinally:
		inputs = 1
	case opThenPromise:
		inputs = 2 // the second is what the handler returns
	case opAll, opAllSettled, opRace, opAny:
		inputs = g.IntN(4)
	}
	spent := func() bool { return depth > deepest || g.lastID > mostSteps }
	for range inputs {
		s.inputs = append(s.inputs, g.step(g.pick(func(o op) bool {
			return o.isExpression() && (!spent() || o <= opStatPromise)
		}), depth+1))
	}
	if o.hasCallback() && !spent() {
		count := g.IntN(max(7-depth, 2))
		if o == opAsync {
			count += 2
		}
		s.body = g.statements(o, count, depth)
		// These run seldom, so they get more throws than the theme would give them.
		if o.in(opFinally, opOnHandled, opOnUnhandled, opOnExit) && g.oneIn(5) && g.program.allows(o, opThrow) {
			s.body = append(s.body, g.step(opThrow, depth))
		}
	}
	return s
}
