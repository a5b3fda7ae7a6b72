package language

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/hidden"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// goja has no hook for the text of a stack. So the error constructors that scripts see are
// ours, with goja's prototypes, and give each error a stack in V8's format. An error that the
// engine itself throws keeps goja's format until it is adopted.
type stacks struct {
	*host.Host
	base      *goja.Object // our Error
	preparing bool         // Error.prepareStackTrace is running
}

var errorTypes = []string{"Error", "AggregateError", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"}

const defaultLimit = 10

func (s *stacks) install() {
	global := s.VM.GlobalObject()
	for _, name := range errorTypes {
		native := global.Get(name).ToObject(s.VM)
		prototype := native.Get("prototype").ToObject(s.VM)
		ours := s.constructor(native, prototype)
		must(ours.DefineDataProperty("name", s.VM.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		must(ours.DefineDataProperty("length", native.Get("length"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		must(ours.DefineDataProperty("prototype", prototype, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		must(prototype.Set("constructor", ours))
		must(global.Set(name, ours))
		if name != "Error" {
			must(ours.SetPrototype(s.base))
			continue
		}
		s.base = ours
		capture := s.VM.ToValue(s.captureStackTrace).ToObject(s.VM)
		must(capture.DefineDataProperty("name", s.VM.ToValue("captureStackTrace"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		must(ours.DefineDataProperty("captureStackTrace", capture, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		must(ours.DefineDataProperty("isError", native.Get("isError"), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		must(ours.Set("stackTraceLimit", defaultLimit))
	}
}

func (s *stacks) constructor(native, prototype *goja.Object) *goja.Object {
	construct, _ := goja.AssertConstructor(native)
	return s.VM.ToValue(func(call goja.ConstructorCall) *goja.Object {
		made, err := construct(nil, call.Arguments...)
		must(err)
		frames := s.callers()
		if call.NewTarget != nil {
			if outer, ok := after(frames, call.NewTarget); ok {
				frames = outer
			}
		}
		// The stack comes first, while no getter of a subclass can see the unfinished error.
		s.attach(made, frames)
		if call.NewTarget != nil && call.This.Prototype() != prototype {
			must(made.SetPrototype(call.This.Prototype()))
		}
		return made
	}).ToObject(s.VM)
}

func (s *stacks) captureStackTrace(call goja.FunctionCall) goja.Value {
	target, ok := call.Argument(0).(*goja.Object)
	if !ok {
		panic(s.VM.NewTypeError("Invalid argument"))
	}
	frames := s.callers()
	if _, ok := goja.AssertFunction(call.Argument(1)); ok {
		function := call.Argument(1).ToObject(s.VM)
		// A class without a constructor of its own has no frame to look for.
		if outer, ok := after(frames, function); ok || hidden.Kind(function) != "Class" {
			frames = outer
		}
	}
	s.attach(target, frames)
	return goja.Undefined()
}

// callers returns the stack of the script that has called Go.
func (s *stacks) callers() []goja.StackFrame { return visible(s.VM.CaptureCallStack(0, nil)) }

// builtin starts the names of the built-in files.
const builtin = "node:internal/"

// visible drops the frames that only make a coded error, and those of Go functions, other
// than the language's own that the user's code has called.
func visible(frames []goja.StackFrame) []goja.StackFrame {
	for len(frames) > 0 && (isNative(&frames[0]) || strings.HasPrefix(frames[0].SrcName(), builtin+"errors/")) {
		frames = frames[1:]
	}
	kept := frames[:0]
	for i, frame := range frames {
		if !isNative(&frame) || !strings.ContainsAny(frame.FuncName(), "./<") && i+1 < len(frames) && !strings.HasPrefix(frames[i+1].SrcName(), builtin) {
			kept = append(kept, frame)
		}
	}
	return kept
}

var builtinFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\n +at (.* \()?` + builtin + `[\w/]+:\d+:\d+\)?`)
})

// WithoutBuiltinFrames leaves only the user's frames in the stacks that text shows.
func WithoutBuiltinFrames(text string) string { return builtinFrame().ReplaceAllString(text, "") }

func isNative(frame *goja.StackFrame) bool { return frame.SrcName() == "<native>" }

// after returns the frames outside the innermost call of function.
func after(frames []goja.StackFrame, function *goja.Object) (outer []goja.StackFrame, found bool) {
	for i := range frames {
		if hidden.Runs(&frames[i], function) {
			return visible(frames[i+1:]), true
		}
	}
	return nil, false
}

// attach gives target a stack, whose text is made when it is first read.
func (s *stacks) attach(target *goja.Object, frames []goja.StackFrame) {
	var stack goja.Value
	if limit := s.base.Get("stackTraceLimit"); limit != nil && goja.IsNumber(limit) {
		frames = slices.Clone(frames[:max(0, min(limit.ToInteger(), int64(len(frames))))])
	} else {
		frames, stack = nil, goja.Undefined()
	}
	get := func(goja.FunctionCall) goja.Value {
		if stack == nil {
			// Making the text runs scripts, which may ask for it again, or throw.
			var text goja.Value
			stack = goja.Undefined()
			defer func() { stack = text }()
			text = s.format(target, frames)
			frames = nil
			return text
		}
		return stack
	}
	set := func(call goja.FunctionCall) goja.Value {
		if heir, ok := call.This.(*goja.Object); ok && heir != target {
			must(heir.DefineDataProperty("stack", call.Argument(0), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		} else {
			stack, frames = call.Argument(0), nil
		}
		return goja.Undefined()
	}
	must(target.DefineAccessorProperty("stack", s.VM.ToValue(get), s.VM.ToValue(set), goja.FLAG_TRUE, goja.FLAG_FALSE))
}

func (s *stacks) format(target *goja.Object, frames []goja.StackFrame) goja.Value {
	if prepare, ok := goja.AssertFunction(s.base.Get("prepareStackTrace")); ok && !s.preparing {
		s.preparing = true
		defer func() { s.preparing = false }()
		toCallSites, _ := goja.AssertFunction(s.Load("language/call_sites.js").ToObject(s.VM).Get("toCallSites"))
		sites, err := toCallSites(goja.Undefined(), s.places(frames))
		must(err)
		stack, err := prepare(s.base, target, sites)
		must(err)
		return stack
	}
	return s.VM.ToValue(heading(target) + s.listing(frames))
}

func heading(target *goja.Object) string {
	name, message := "Error", ""
	if value := target.Get("name"); value != nil && !goja.IsUndefined(value) {
		name = value.String()
	}
	if value := target.Get("message"); value != nil && !goja.IsUndefined(value) {
		message = value.String()
	}
	if name == "" || message == "" {
		return name + message
	}
	return name + ": " + message
}

func (s *stacks) listing(frames []goja.StackFrame) string {
	var text strings.Builder
	for _, frame := range frames {
		text.WriteString("\n    at " + s.describe(frame))
	}
	return text.String()
}

func functionName(frame goja.StackFrame) string {
	if name := frame.FuncName(); name != "<anonymous>" {
		return name
	}
	return ""
}

func (s *stacks) describe(frame goja.StackFrame) string {
	place := "<anonymous>"
	if p := s.Position(frame); p.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", p.Filename, p.Line, p.Column)
	}
	if name := functionName(frame); name != "" {
		return name + " (" + place + ")"
	}
	return place
}

// places returns frames as the type Place of binding.d.ts.
func (s *stacks) places(frames []goja.StackFrame) goja.Value {
	items := make([]any, len(frames))
	for i, frame := range frames {
		p := s.Position(frame)
		items[i] = s.VM.NewArray(functionName(frame), p.Filename, p.Line, p.Column, s.describe(frame))
	}
	return s.VM.NewArray(items...)
}

// adopt rewrites the frames of a stack that is still as goja wrote it.
func (s *stacks) adopt(thrown *goja.Object) {
	if hidden.Kind(thrown) != "Error" {
		return
	}
	stack := thrown.Get("stack")
	if stack == nil || !goja.IsString(stack) || !strings.HasSuffix(stack.String(), "\n") {
		return
	}
	frames := s.VM.Try(func() { panic(thrown) }).Stack()
	var native goja.StringBuilder
	for _, frame := range frames {
		native.WriteUTF8String("\n\tat ")
		frame.WriteToValueBuilder(&native)
	}
	if start, ok := strings.CutSuffix(stack.String(), native.String().String()+"\n"); ok {
		frames = visible(slices.Clone(frames))
		_ = thrown.Set("stack", start+s.listing(frames[:min(len(frames), defaultLimit)])) // a frozen error stays as it is
	}
}

// must passes on a script's throw or interrupt.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
