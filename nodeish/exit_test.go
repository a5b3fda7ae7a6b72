package nodeish_test

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
)

func TestResumingAfterAPanic(t *testing.T) {
	scenarios := []scenario{
		{"main", "! tick micro", func(p *probe) { do(p.micro("micro"), p.tick("tick"), throw) }},
		{"microtask", "a ! b tick io", func(p *probe) { do(p.io("io"), p.micro("a", p.tick("tick"), throw), p.micro("b")) }},
		{"timer, with another in its list", "a ! b tick", func(p *probe) {
			do(p.timeout(ms, "a", p.tick("tick"), throw), p.timeout(ms, "b"))
		}},
		{"timer, with another list", "a ! tick b", func(p *probe) {
			do(p.timeout(ms, "a", p.tick("tick"), throw), p.timeout(2*ms, "b"), p.busy(5*ms))
		}},
		{"timer, the last", "a ! tick io", func(p *probe) { do(p.timeout(ms, "a", p.io("io"), p.tick("tick"), throw)) }},
		{"interval", "i ! i ! stop", func(p *probe) {
			do(p.timeout(25*ms, "stop", p.SetInterval(10*ms, p.say("i", throw)).Clear))
		}},
		{"immediate, with more in the batch", "a ! b tick c", func(p *probe) {
			do(p.immediate("a", p.tick("tick"), throw), p.immediate("b"), p.immediate("c"))
		}},
		{"immediate, the last", "a ! nested tick close", func(p *probe) {
			do(p.closing("close"), p.immediate("a", p.tick("tick"), p.immediate("nested"), throw))
		}},
		{"I/O", "a ! b tick", func(p *probe) { do(p.io("a", p.tick("tick"), throw), p.io("b")) }},
		{"I/O, before the check phase", "a ! tick immediate", func(p *probe) {
			do(p.immediate("immediate"), p.io("a", p.tick("tick"), throw))
		}},
		{"close", "a ! b tick", func(p *probe) { do(p.closing("b"), p.closing("a", p.tick("tick"), throw)) }},
		{"beforeExit", "! io tick", func(p *probe) {
			var remove func()
			remove = p.OnBeforeExit(func(int) { do(remove, p.tick("tick"), p.io("io"), throw) })
		}},
		{"tick", "a ! io b micro", func(p *probe) { do(p.io("io"), p.micro("micro"), p.tick("a", throw), p.tick("b")) }},
		{"tick, with nothing else alive", "a ! b", func(p *probe) { do(p.tick("a", throw), p.tick("b")) }},
		{"tick between timers", "a t1 ! b t2", func(p *probe) {
			do(p.timeout(ms, "a", p.tick("t1", throw), p.tick("t2")), p.timeout(ms, "b"))
		}},
		{"tick between immediates", "a t1 ! b t2", func(p *probe) {
			do(p.immediate("a", p.tick("t1", throw), p.tick("t2")), p.immediate("b"))
		}},
		{"tick after the last immediate", "a t1 ! close t2 nested", func(p *probe) {
			do(p.closing("close"), p.immediate("a", p.immediate("nested"), p.tick("t1", throw), p.tick("t2")))
		}},
		{"tick that has cleared the next immediate", "a tick ! c", func(p *probe) {
			var b nodeish.Immediate
			do(p.immediate("a", p.tick("tick", func() { b.Clear() }, throw)))
			b = p.SetImmediate(p.say("never"))
			do(p.immediate("c"))
		}},
		{"monitors come first", "monitor ! true", func(p *probe) {
			p.OnUncaughtMonitor(func(error) { p.log("monitor") })
			p.log(p.ReportUncaught(errBoom))
		}},
		{"exit listener", "!", func(p *probe) {
			p.OnExit(func(int) { do(p.micro("never"), throw) })
			p.OnExit(func(int) { p.log("never") })
		}},
	}
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			expect(t, s.want, func(p *probe) {
				p.survive()
				s.main(p)
			})
		})
	}
}

func TestLeaving(t *testing.T) {
	everything := func(p *probe) {
		do(p.tick("tick"), p.micro("micro"), p.immediate("immediate"), p.timeout(ms, "timer"), p.closing("close"))
	}
	for _, c := range []struct {
		name, want string
		code       int
		err        error
		main       func(*probe)
	}{
		{"natural", "before0 exit0", 0, nil, func(*probe) {}},
		{"with a code", "before259 exit259", 3, nil, func(p *probe) { p.SetExitCode(259) }},
		{"with a negative code", "exit-1", 255, nil, func(p *probe) { p.Exit(-1) }},
		{"referenced work earns another beforeExit", "before0 immediate before0 exit0", 0, nil, func(p *probe) {
			var remove func()
			remove = p.OnBeforeExit(func(int) { do(remove, p.immediate("immediate")) })
		}},
		{"other work does not", "before0 tick micro exit0", 0, nil, func(p *probe) {
			p.OnBeforeExit(func(int) {
				do(p.micro("micro"), p.tick("tick"))
				p.SetImmediate(p.say("never")).Unref()
			})
		}},
		{"only microtasks and rejections follow a natural exit", "before0 exit0 last micro rejection", 0, nil, func(p *probe) {
			p.OnUnhandledRejection(func(*nodeish.RejectionError) { p.log("rejection") })
			p.OnExit(func(int) {
				everything(p)
				nodeish.Rejected[int](p.Runtime, errBoom)
			})
			p.OnExit(func(int) { p.log("last") })
		}},
		{"Exit returns, and nothing else runs", "returned exit2", 2, nil, func(p *probe) {
			everything(p)
			p.OnExit(func(int) { everything(p) })
			p.Exit(2)
			p.Exit(3)
			p.log("returned")
		}},
		{"Exit from a tick", "a exit0", 0, nil, func(p *probe) { do(p.tick("a", func() { p.Exit(0) }), p.tick("never")) }},
		{"Exit from a timer", "a exit0", 0, nil, func(p *probe) { do(p.timeout(ms, "a", func() { p.Exit(0) }), p.timeout(ms, "never")) }},
		{"Exit from an immediate", "a exit0", 0, nil, func(p *probe) { do(p.immediate("a", func() { p.Exit(0) }), p.immediate("never")) }},
		{"Exit from I/O", "a exit0", 0, nil, func(p *probe) { do(p.io("a", func() { p.Exit(0) }), p.io("never")) }},
		{"Exit from an exit listener", "before0 exit0", 5, nil, func(p *probe) {
			p.OnExit(func(int) {
				everything(p)
				p.Exit(5)
			})
			p.OnExit(func(int) { p.log("never") })
		}},
		{"Exit from an uncaught-error listener", "exit4", 4, nil, func(p *probe) {
			p.OnUncaught(func(error) { p.Exit(4) })
			p.survive()
			throw()
		}},
		{"fatal", "monitor exit1", 1, errBoom, func(p *probe) {
			p.SetExitCode(3)
			p.OnUncaughtMonitor(func(error) { p.log("monitor") })
			p.OnUncaught(func(error) { p.log("never") })()
			everything(p)
			throw()
		}},
		{"a reported error", "false exit1", 1, io.EOF, func(p *probe) { p.log(p.ReportUncaught(io.EOF)) }},
		{"an unhandled rejection", "exit1", 1, io.EOF, func(p *probe) {
			nodeish.Rejected[int](p.Runtime, io.EOF)
			do(p.immediate("never"))
		}},
		{"listeners change the code even then, and each gets the first", "exit1 1 9", 9, errBoom, func(p *probe) {
			p.OnExit(func(int) { p.SetExitCode(9) })
			p.OnExit(func(code int) { p.log(code, p.ExitCode()) })
			throw()
		}},
		{"a panic in an uncaught-error listener", "", 7, errBoom, func(p *probe) {
			p.OnUncaught(func(error) { throw() })
			everything(p)
			panic("first")
		}},
		{"a panic in an exit listener", "before0 exit0", 1, errBoom, func(p *probe) { p.OnExit(func(int) { throw() }) }},
		{"the same with a code set", "before0 exit0", 0, errBoom, func(p *probe) {
			p.SetExitCode(0)
			p.OnExit(func(int) { throw() })
		}},
		{"the same after Exit", "exit6", 6, errBoom, func(p *probe) {
			p.OnExit(func(int) { throw() })
			p.Exit(6)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := observe(t.Context(), t, func(p *probe) {
				p.OnBeforeExit(func(code int) { p.log("before", code) })
				p.OnExit(func(code int) { p.log("exit", code) })
				c.main(p)
			})
			assert.Equal(t, c.want, got)
			if c.code == 0 && c.err == nil {
				require.NoError(t, err)
				return
			}
			exit, ok := errors.AsType[*nodeish.ExitError](err)
			require.True(t, ok, "%v", err)
			assert.Equal(t, c.code, exit.Code)
			if c.err != nil {
				assert.ErrorIs(t, err, c.err)
			}
		})
	}
}

func TestAPanicKeepsItsStack(t *testing.T) {
	for name, main := range map[string]func(*probe){
		"timer":   func(p *probe) { p.SetTimeout(0, throw) },
		"tick":    func(p *probe) { p.NextTick(throw) },
		"I/O":     func(p *probe) { do(p.io("", throw)) },
		"handler": func(p *probe) { p.Sleep(0).Finally(throw) },
		"async":   func(p *probe) { p.async(throw) },
	} {
		_, err := observe(t.Context(), t, main)
		var panicked *nodeish.PanicError
		require.ErrorAs(t, err, &panicked, name)
		assert.Contains(t, string(panicked.Stack), "nodeish_test.throw", name)
	}
}
