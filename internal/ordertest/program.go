// Package ordertest compares nodeish with the real node on random programs.
//
// [Generate] makes a program from a seed. [Program.Run] runs it through nodeish,
// and [Node.Run] runs its [Program.JavaScript] form. The traces must be equal.
//
// Most of Node's races are races against time, so both sides run on a clock that
// moves only when a program stalls or the loop would block, and on both a file
// request finishes before the call that made it returns. A trace thus depends on
// the program alone, however busy the machine is, and can include the time.
package ordertest

import "slices"

// A Program is a main script, and all the callbacks nested in it.
type Program struct {
	main *step
	// Node loops for ever if a tick clears the next immediate and a tick then
	// throws, so a program may do only one of the two.
	jobsClearImmediates bool
	// A throw from an exit listener reaches the caller of process.exit, which
	// Runtime.Exit cannot imitate. A program may do only one of these too.
	callsExit bool
}

// A step is a statement, or an expression whose value is a promise.
type step struct {
	op     op
	id     int     // names it in the trace
	slot   int     // the variable that it reads or writes
	number int     // milliseconds, or an exit code
	inputs []*step // expressions
	body   []*step // its callback's statements
}

const (
	slots = 3 // variables of each type
	// mostRuns is how often a callback runs its body, which makes programs end.
	mostRuns = 3
)

type op int

// Statements.
const (
	opMain op = iota
	opTick
	opMicrotask
	opTimeout
	opInterval
	opImmediate
	opStat
	opClose
	opClearTimer
	opRefresh
	opRefTimer
	opUnrefTimer
	opClearImmediate
	opRefImmediate
	opUnrefImmediate
	opHasRef
	opStall
	opStallAndReadClock
	opKeep
	opResolve
	opReject
	opOnSettled
	opAwait
	opTryAwait
	opThrow
	opFail // a throw that Go spells as a returned error
	opExit
	opExitCode
	opOnUncaught
	opOnMonitor
	opOnUnhandled
	opOnHandled
	opOnBeforeExit
	opOnExit
	opRemoveListener
)

// Expressions.
const (
	opKept op = opRemoveListener + 1 + iota
	opResolved
	opRejected
	opPending
	opSleep
	opStatPromise
	opThen
	opThenPromise
	opCatch
	opFinally
	opAll
	opAllSettled
	opRace
	opAny
	opAsync
	opCount
)

func (o op) isExpression() bool { return o >= opKept }

func (o op) in(set ...op) bool { return slices.Contains(set, o) }

func (o op) hasCallback() bool {
	return o.isPhase() && o != opMain || o >= opOnUncaught && o <= opOnExit ||
		o.in(opTick, opMicrotask, opOnSettled, opThen, opThenPromise, opCatch, opFinally, opAsync)
}

// isPhase reports whether the callback is called by the loop, not by a checkpoint.
func (o op) isPhase() bool {
	return o.in(opMain, opTimeout, opInterval, opImmediate, opStat, opClose, opOnBeforeExit)
}

func (o op) endsCallback() bool { return o.in(opThrow, opFail, opExit) }

// allows reports whether a statement may stand in the callback of parent. It
// rules out whatever differs between versions of Node or has no form in Go.
func (p *Program) allows(parent, statement op) bool {
	switch statement {
	case opAwait, opTryAwait:
		return parent == opAsync
	case opFail:
		return parent.in(opAsync, opThen, opCatch)
	// If time passes in the timers phase and nothing reads the clock after that, Node 20
	// may repeat the phase.
	case opStall:
		return parent.isPhase() && !parent.in(opTimeout, opInterval)
	case opStallAndReadClock:
		return parent.isPhase()
	case opClearImmediate:
		return parent.isPhase() || p.jobsClearImmediates && !parent.in(opOnUncaught, opOnMonitor, opAsync)
	case opThrow:
		if parent == opOnExit {
			return !p.callsExit
		}
		return !p.jobsClearImmediates || !parent.in(opTick, opOnSettled, opOnUnhandled, opOnHandled)
	case opExit:
		return p.callsExit
	}
	return true
}

// walk calls f with s and every step below it.
func (s *step) walk(f func(*step)) {
	f(s)
	for _, child := range slices.Concat(s.inputs, s.body) {
		child.walk(f)
	}
}
