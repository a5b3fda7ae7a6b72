package gojaloop

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/loader"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/node/language"
)

// An Error is a value that JavaScript threw or rejected a promise with. Find it in
// the result of nodeish.Run with [errors.As].
type Error struct {
	// Value is what was thrown. Like any goja value, it belongs to the loop.
	Value goja.Value

	report string
	// cause is the Go error that Value stands for, if any.
	cause error
	// uncatchable keeps the script from going on.
	uncatchable bool
}

// Error returns what Node prints for an uncaught error: the file and line if they
// are known, the text of that line, and the value with its stack.
func (e *Error) Error() string { return e.report }

// Unwrap returns the Go error that the value was made from, or nil.
func (e *Error) Unwrap() error { return e.cause }

// translate converts the failure of a call into goja. The interrupt that follows
// the runtime's end is no failure.
func (l *Loop) translate(err error) error {
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		if errors.Is(interrupt, errEnded) {
			return nil
		}
		return err
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return l.overflowError(overflow.Stack())
	}
	if exception, ok := err.(*goja.Exception); ok { //nolint:errorlint // a wrapped one is Go's own failure
		e := l.newError(exception.Value(), exception.Stack())
		_ = l.vm.Try(func() { e.cause = exception.Unwrap() }) // a proxy may throw
		return e
	}
	return err
}

// thrownValue returns the JavaScript value in err, if a script may catch it.
func thrownValue(err error) (value goja.Value, ok bool) {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Value, !e.uncatchable
	}
	if e, ok := errors.AsType[*goja.Exception](err); ok {
		return e.Value(), true
	}
	return nil, false
}

// goError returns the error for what a script has given as one, or nil for null and undefined.
func (l *Loop) goError(reason goja.Value) error {
	if goja.IsUndefined(reason) || goja.IsNull(reason) {
		return nil
	}
	return l.translate(l.vm.Try(func() { panic(reason) }))
}

// scriptError is the reverse of goError. A system's error gets Node's code.
func (l *Loop) scriptError(err error) goja.Value {
	if thrown, ok := thrownValue(err); ok {
		return thrown
	}
	return l.guarded(func() goja.Value { return l.host.ErrorValue(err) })
}

// newError describes value at once, since Error may be called on any goroutine.
func (l *Loop) newError(value goja.Value, stack []goja.StackFrame) *Error {
	e := &Error{Value: value, report: "a value that cannot be printed was thrown"}
	describe, _ := goja.AssertFunction(l.hooks.Get("describe"))
	if text, err := describe(nil, value); err == nil {
		e.report = language.WithoutBuiltinFrames(text.String())
	}
	if stack == nil {
		stack = l.vm.Try(func() { panic(value) }).Stack() // where an error object was made
	}
	if positions := l.scriptPositions(stack, 1); len(positions) > 0 && !l.isLocated(value) {
		e.report = l.excerpt(positions[0]) + e.report
	}
	return e
}

func (l *Loop) overflowError(stack []goja.StackFrame) *Error {
	const message, frames = "Maximum call stack size exceeded", 10
	e := &Error{Value: goja.Undefined(), report: "RangeError: " + message}
	if value, err := l.vm.New(l.hooks.Get("RangeError"), l.vm.ToValue(message)); err == nil {
		e.Value = value
	}
	for i, position := range l.scriptPositions(stack, frames) {
		if i == 0 {
			e.report = l.excerpt(position) + e.report
		}
		e.report += "\n    at " + position.String()
	}
	return e
}

// scriptPositions returns the innermost places in stack that are the user's.
func (l *Loop) scriptPositions(stack []goja.StackFrame, most int) (positions []file.Position) {
	for _, frame := range stack {
		if p := l.sources.Position(frame); p.Line > 0 && p.Column > 0 && !strings.HasPrefix(p.Filename, node.Prefix) {
			positions = append(positions, p)
		}
		if len(positions) == most {
			break
		}
	}
	return positions
}

// excerpt shows a place in a file as Node does above an error.
func (l *Loop) excerpt(p file.Position) string {
	const longestLine = 500 // minified code would fill the screen
	heading := fmt.Sprintf("%s:%d\n", p.Filename, p.Line)
	line := l.sources.Line(p)
	if line == "" || len(line) > longestLine {
		return heading
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, line[:min(max(p.Column-1, 0), len(line))])
	return heading + line + "\n" + indent + "^\n\n"
}

// located marks a syntax error, whose stack begins with its own excerpt.
var located = goja.NewSymbol("located")

func (l *Loop) isLocated(value goja.Value) (is bool) {
	if object, ok := value.(*goja.Object); ok {
		_ = l.vm.Try(func() { is = object.GetSymbol(located) != nil }) // a proxy may throw
	}
	return is
}

// syntaxException converts the compiler's complaint into a thrown SyntaxError.
func (l *Loop) syntaxException(syntax *loader.SyntaxError) error {
	thrown, err := l.vm.New(l.hooks.Get("SyntaxError"), l.vm.ToValue(syntax.Message))
	if err != nil {
		return err
	}
	// A script's Error.prepareStackTrace may throw, and that error is then thrown in place
	// of the SyntaxError.
	return l.vm.Try(func() {
		must(thrown.Set("stack", l.excerpt(syntax.Position)+thrown.Get("stack").String()))
		must(thrown.DefineDataPropertySymbol(located, l.vm.ToValue(true), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		panic(thrown)
	})
}
