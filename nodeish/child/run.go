package child

import (
	"bytes"
	"fmt"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
	"github.com/uvgo-dev/uvgo/uv"
)

// DefaultMaxOutput is Node's maxBuffer.
const DefaultMaxOutput = 1 << 20

// RunOptions say how [Run] starts a child and what it keeps.
type RunOptions struct {
	Options
	// Input is written to the child's input, which then ends. The child need not read it.
	Input []byte
	// MaxOutput is the most bytes that each of stdout and stderr may have. Below 1
	// it is [DefaultMaxOutput].
	MaxOutput int
}

// Output is what a child wrote.
type Output struct{ Stdout, Stderr []byte }

// A RunError describes a child of [Run] that started, but did not succeed.
type RunError struct {
	Program string
	Status  uv.ExitStatus
	Output  // what was collected
	// Err is why the child was killed, such as [stream.ErrTooLarge], or else nil.
	Err error
}

// Error names the program and the cause, with the end of the child's stderr.
func (e *RunError) Error() string {
	const mostQuoted = 512
	if e.Err != nil {
		return fmt.Sprintf("run %s: %v", e.Program, e.Err)
	}
	text := fmt.Sprintf("run %s: %v", e.Program, e.Status)
	if stderr := bytes.TrimSpace(e.Stderr); len(stderr) > 0 {
		text += fmt.Sprintf(": %q", stderr[max(0, len(stderr)-mostQuoted):])
	}
	return text
}

// Unwrap returns Err.
func (e *RunError) Unwrap() error { return e.Err }

// Run runs a program as [Spawn] does, and returns a promise for its output
// (execFile, or with [Options.Shell], exec). It rejects with a [*RunError] unless
// the child exits with code 0. A child that passes MaxOutput is ended as [Spawn]
// describes, and so is one whose context ends: use [nodeish.Timeout] for a time limit.
func Run(rt *nodeish.Runtime, args []string, options RunOptions) *nodeish.Promise[Output] {
	op := nodeish.NewOperation[Output](rt)
	if !op.Pending() {
		return op.Promise()
	}
	p, err := Spawn(rt, args, options.Options)
	if err != nil {
		op.Settle(Output{}, err)
		return op.Promise()
	}
	c := &collector{process: p, limit: options.MaxOutput, result: RunError{Program: options.Path}}
	if len(args) > 0 {
		c.result.Program = args[0]
	}
	if c.limit < 1 {
		c.limit = DefaultMaxOutput
	}
	c.collect("stdout", p.Stdout(), &c.result.Stdout)
	c.collect("stderr", p.Stderr(), &c.result.Stderr)
	if stdin := p.Stdin(); stdin != nil {
		stdin.OnError(func(error) {}) // the status tells whether the child missed anything
		stdin.Write(options.Input)
		stdin.End()
	}
	op.OnCancel(c.discard)
	p.OnClose(func(status uv.ExitStatus) {
		if c.result.Status = status; c.result.Err == nil && status.Success() {
			op.Settle(c.result.Output, nil)
		} else {
			op.Settle(Output{}, &c.result)
		}
	})
	return op.Promise()
}

type collector struct {
	process *Process
	limit   int
	result  RunError
}

func (c *collector) collect(name string, from stream.Readable, into *[]byte) {
	if from == nil {
		return
	}
	from.OnError(c.fail)
	from.OnData(func(p []byte) {
		room := c.limit - len(*into)
		*into = append(*into, p[:min(len(p), room)]...)
		if len(p) > room {
			c.fail(fmt.Errorf("%s has more than %d bytes: %w", name, c.limit, stream.ErrTooLarge))
		}
	})
}

func (c *collector) fail(err error) {
	if c.result.Err == nil {
		c.result.Err = err
		c.process.abort()
		c.discard()
	}
}

// discard keeps a process that the child left behind from holding up the close event.
func (c *collector) discard() {
	for _, o := range c.process.outputs {
		if o != nil {
			o.Destroy(nil)
		}
	}
}
