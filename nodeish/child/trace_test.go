package child_test

import (
	"errors"
	"testing"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/child"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

func watch(log nodetrace.Log, p *child.Process, others ...string) *child.Process {
	status := func(s uv.ExitStatus) any {
		if s.Signal != nil {
			return "killed"
		}
		return s.Code
	}
	p.OnExit(func(s uv.ExitStatus) { log("exit", status(s)) })
	p.OnClose(func(s uv.ExitStatus) {
		log("close", status(s))
		for _, who := range others {
			log(who + ": child closed")
		}
	})
	return p
}

func watchOutput(log nodetrace.Log, r stream.Readable, who string) {
	r.OnData(func(p []byte) { log(who+": data", string(p)) })
	r.OnEnd(log.Event(who + ": end"))
}

func watchChannel(log nodetrace.Log, c *channel) {
	c.OnMessage(func(m child.Message[any]) { log("channel: message", m.Value) })
	c.OnDisconnect(func() { log("channel: disconnect", c.Connected()) })
}

func TestEventsComeInNodesOrder(t *testing.T) {
	skipUnlessForks(t)
	nodetrace.Compare(t, map[string]nodetrace.Scenario{
		"output": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p := watch(log, spawn(rt, "exit", "3"), "stdout", "stderr")
			watchOutput(log, p.Stdout(), "stdout")
			watchOutput(log, p.Stderr(), "stderr")
		},
		"unread": func(rt *nodeish.Runtime, log nodetrace.Log) { watch(log, spawn(rt, "exit", "0")) },
		"exitDestroysInput": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p := watch(log, spawn(rt, "exit", "0"))
			p.OnExit(func(uv.ExitStatus) { log("destroyed", p.Stdin().Destroyed(), "killed", p.Kill(nil) == nil) })
			p.Stdin().OnFinish(log.Event("stdin: finish"))
			p.Stdin().OnClose(log.Event("stdin: close"))
		},
		"input": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p := watch(log, spawn(rt, "cat"), "stdout")
			watchOutput(log, p.Stdout(), "stdout")
			p.Stdin().OnClose(log.Event("stdin: close"))
			p.Stdin().WriteString("text")
			p.Stdin().End()
		},
		"kill": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p := watch(log, spawn(rt, "wait"), "stdout")
			watchOutput(log, p.Stdout(), "stdout")
			p.Stdout().OnData(func([]byte) { log("kill", p.Kill(nil) == nil) })
		},
		"noPipes": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p := watch(log, uvtest.Must(child.Spawn(rt, play("exit", "0"), child.Options{Stdio: []uv.Stdio{}})))
			p.OnExit(func(uv.ExitStatus) { rt.NextTick(log.Event("tick")) })
		},
		"missing": func(rt *nodeish.Runtime, log nodetrace.Log) {
			_, err := child.Spawn(rt, []string{"no such program"}, child.Options{})
			code, _ := errors.AsType[uv.Errno](err)
			log("error", code.Name())
		},
		"collect": func(rt *nodeish.Runtime, log nodetrace.Log) {
			child.Run(rt, play("exit", "2"), child.RunOptions{}).OnSettled(func(_ child.Output, err error) {
				failure, _ := errors.AsType[*child.RunError](err)
				log(failure.Status.Code, string(failure.Stdout), string(failure.Stderr))
			})
		},
		"tooMuch": func(rt *nodeish.Runtime, log nodetrace.Log) {
			child.Run(rt, play("write", "stdout", "5"), child.RunOptions{MaxOutput: 4}).OnSettled(func(_ child.Output, err error) {
				failure, _ := errors.AsType[*child.RunError](err)
				log(errors.Is(err, stream.ErrTooLarge), string(failure.Stdout))
			})
		},
		"childLeaves": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p, c := fork[any, any](rt, "say", "a", "b")
			watch(log, p, "channel")
			watchChannel(log, c)
		},
		"parentDisconnects": func(rt *nodeish.Runtime, log nodetrace.Log) {
			p, c := fork[any, any](rt, "echo")
			watchChannel(log, c)
			p.OnExit(func(s uv.ExitStatus) { log("exit", s.Code) })
			c.OnMessage(func(child.Message[any]) {
				c.Disconnect()
				log("channel: connected", c.Connected())
				c.Send("late").OnSettled(func(_ nodeish.Void, err error) { log("send:", errors.Is(err, child.ErrDisconnected)) })
			})
			c.Send("a")
		},
	})
}
