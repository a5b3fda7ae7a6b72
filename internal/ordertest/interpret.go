package ordertest

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodefs"
)

type promise = nodeish.Promise[string]

// An interpreter runs each step by making the call of nodeish that stands for the step's
// JavaScript.
type interpreter struct {
	rt         *nodeish.Runtime
	host       *Host
	timers     [slots]*nodeish.Timer
	timerSteps [slots]*step
	immediates [slots]nodeish.Immediate
	promises   [slots]*promise
	resolve    [slots]func(string)
	reject     [slots]func(error)
	remove     [slots]func()
	runs       map[*step]int
	remembered map[*nodeish.RejectionError]bool
	// gone is set by a call of Exit, and skips the statements that follow. That imitates
	// process.exit, which does not return.
	gone bool
}

// Run runs the program through nodeish's Go API.
func (p *Program) Run() Trace {
	return RunHosted(func(rt *nodeish.Runtime, host *Host) {
		in := &interpreter{rt: rt, host: host, runs: map[*step]int{}, remembered: map[*nodeish.RejectionError]bool{}}
		for slot := range slots {
			in.promises[slot], in.remove[slot] = in.pending(slot), func() {}
		}
		rt.OnExit(func(int) { in.gone = false })
		_ = in.statements(p.main.body) // only handlers and async functions fail
	})
}

// thrown is an error that the program made.
type thrown int

func (id thrown) Error() string { return "e" + strconv.Itoa(int(id)) }

func (s *step) value() string { return "v" + strconv.Itoa(s.id) }

func (s *step) delay() time.Duration { return time.Duration(s.number) * time.Millisecond }

func list[T any](items []T, show func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func showError(err error) string {
	var none *nodeish.AggregateError
	var own thrown
	switch {
	case errors.As(err, &none):
		return "none" + list(none.Errors, showError)
	case errors.As(err, &own):
		return own.Error()
	case strings.HasSuffix(err.Error(), "resolved with itself"):
		return "cycle"
	}
	return err.Error()
}

func showOutcome(value string, err error) string {
	if err != nil {
		return showError(err)
	}
	return value
}

// enter logs a step, and reports whether its body should run.
func (in *interpreter) enter(s *step, values ...string) bool {
	if in.gone {
		return false
	}
	in.host.Log(strings.Join(append([]string{s.name()}, values...), ":"))
	in.runs[s]++
	return in.runs[s] <= mostRuns
}

// handle is the callback of a step that has a result.
func (in *interpreter) handle(s *step, values ...string) (string, error) {
	if !in.enter(s, values...) {
		return s.value(), nil
	}
	return s.value(), in.statements(s.body)
}

// call is the callback of any other step. Its body cannot fail, only panic.
func (in *interpreter) call(s *step, values ...string) { _, _ = in.handle(s, values...) }

func (in *interpreter) statements(body []*step) error {
	for _, s := range body {
		if in.gone {
			break
		}
		if err := in.statement(s); err != nil {
			return err
		}
	}
	return nil
}

func (in *interpreter) statement(s *step) error {
	rt, callback := in.rt, func() { in.call(s) }
	timer, immediate := &in.timers[s.slot], &in.immediates[s.slot]
	switch s.op {
	case opTick:
		rt.NextTick(callback)
	case opMicrotask:
		rt.QueueMicrotask(callback)
	case opTimeout:
		*timer, in.timerSteps[s.slot] = rt.SetTimeout(s.delay(), callback), s
	case opInterval:
		var self *nodeish.Timer
		self = rt.SetInterval(s.delay(), func() {
			if in.runs[s] >= mostRuns {
				self.Clear()
			}
			callback()
		})
		*timer, in.timerSteps[s.slot] = self, s
	case opImmediate:
		*immediate = rt.SetImmediate(callback)
	case opStat:
		in.host.Stat(callback)
	case opClose:
		in.host.Close(callback)
	case opClearTimer:
		if (*timer).Clear(); in.runs[in.timerSteps[s.slot]] > 0 {
			*timer = nil // see clear in the prelude
		}
	case opRefresh:
		(*timer).Refresh()
	case opRefTimer:
		(*timer).Ref()
	case opUnrefTimer:
		(*timer).Unref()
	case opClearImmediate:
		(*immediate).Clear()
	case opRefImmediate:
		(*immediate).Ref()
	case opUnrefImmediate:
		(*immediate).Unref()
	case opHasRef:
		in.enter(s, strconv.FormatBool((*timer).HasRef()), strconv.FormatBool((*immediate).HasRef()))
	case opStall:
		in.host.Stall(s.number)
	case opStallAndReadClock:
		in.host.Stall(s.number)
		rt.SetTimeout(time.Second, func() {}).Clear()
	case opKeep:
		in.promises[s.slot] = in.expression(s.inputs[0])
	case opResolve:
		in.resolve[s.slot](s.value())
	case opReject:
		in.reject[s.slot](thrown(s.id))
	case opOnSettled:
		in.expression(s.inputs[0]).OnSettled(func(value string, err error) { in.call(s, showOutcome(value, err)) })
	case opAwait, opTryAwait:
		value, err := in.expression(s.inputs[0]).Await()
		if err != nil && s.op == opAwait || errors.Is(err, nodeish.ErrClosed) {
			return err
		}
		in.enter(s, showOutcome(value, err))
	case opThrow:
		panic(thrown(s.id))
	case opFail:
		return thrown(s.id)
	case opExit:
		rt.Exit(s.number)
		in.gone = true
	case opExitCode:
		rt.SetExitCode(s.number)
	case opOnUncaught:
		rt.OnUncaught(in.errorListener(s))
	case opRemoveListener:
		in.remove[s.slot]()
	default:
		in.remove[s.slot] = in.listen(s)
	}
	return nil
}

func (in *interpreter) errorListener(s *step) func(error) {
	return func(err error) {
		in.call(s, showError(err), strconv.FormatBool(errors.As(err, new(*nodeish.RejectionError))))
	}
}

func (in *interpreter) listen(s *step) (remove func()) {
	withCode := func(code int) { in.call(s, strconv.Itoa(code)) }
	switch s.op {
	case opOnMonitor:
		return in.rt.OnUncaughtMonitor(in.errorListener(s))
	case opOnUnhandled:
		return in.rt.OnUnhandledRejection(func(report *nodeish.RejectionError) {
			in.remembered[report] = true
			in.call(s, showError(report))
		})
	case opOnHandled:
		return in.rt.OnRejectionHandled(func(report *nodeish.RejectionError) {
			reason := "?" // Node's event gives only the promise
			if in.remembered[report] {
				reason = showError(report)
			}
			in.call(s, reason)
		})
	case opOnBeforeExit:
		return in.rt.OnBeforeExit(withCode)
	case opOnExit:
		return in.rt.OnExit(withCode)
	}
	panic(fmt.Sprint("no statement has the number ", s.op))
}

func (in *interpreter) pending(slot int) (p *promise) {
	p, in.resolve[slot], in.reject[slot] = nodeish.NewPromise[string](in.rt)
	return p
}

func (in *interpreter) expressions(steps []*step) (promises []*promise) {
	for _, s := range steps {
		promises = append(promises, in.expression(s))
	}
	return promises
}

func (in *interpreter) expression(s *step) *promise {
	rt := in.rt
	switch s.op {
	case opKept:
		return in.promises[s.slot]
	case opResolved:
		return nodeish.Resolved(rt, s.value())
	case opRejected:
		return nodeish.Rejected[string](rt, thrown(s.id))
	case opPending:
		return in.pending(s.slot)
	case opSleep:
		return nodeish.Then(rt.Sleep(s.delay()), func(nodeish.Void) (string, error) { return s.value(), nil })
	case opStatPromise:
		var info *nodeish.Promise[fs.FileInfo]
		in.host.finishRequest(func() { info = nodefs.Stat(rt, ".") })
		return nodeish.Then(info, func(fs.FileInfo) (string, error) { return s.value(), nil })
	case opThen:
		return nodeish.Then(in.expression(s.inputs[0]), func(value string) (string, error) { return in.handle(s, value) })
	case opThenPromise:
		return nodeish.ThenPromise(in.expression(s.inputs[0]), func(value string) *promise {
			if in.call(s, value); in.runs[s] > mostRuns {
				return nodeish.Resolved(rt, value)
			}
			return in.expression(s.inputs[1])
		})
	case opCatch:
		return in.expression(s.inputs[0]).Catch(func(err error) (string, error) { return in.handle(s, showError(err)) })
	case opFinally:
		return in.expression(s.inputs[0]).Finally(func() { in.call(s) })
	case opAll:
		return nodeish.Then(nodeish.All(rt, in.expressions(s.inputs)...), func(values []string) (string, error) {
			return "[" + strings.Join(values, ",") + "]", nil
		})
	case opAllSettled:
		return nodeish.Then(nodeish.AllSettled(rt, in.expressions(s.inputs)...), func(results []nodeish.Result[string]) (string, error) {
			return list(results, func(r nodeish.Result[string]) string { return showOutcome(r.Value, r.Err) }), nil
		})
	case opRace:
		return nodeish.Race(rt, in.expressions(s.inputs)...)
	case opAny:
		return nodeish.Any(rt, in.expressions(s.inputs)...)
	case opAsync:
		return nodeish.Async(rt, func() (string, error) { return in.handle(s) })
	}
	panic(fmt.Sprint("no expression has the number ", s.op))
}
