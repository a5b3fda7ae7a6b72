package ordertest

import (
	"fmt"
	"strconv"
	"strings"
)

// prelude declares what the statements use. The interpreter mirrors it.
var prelude = fmt.Sprintf(`'use strict';
const timers = [], timerNames = [], immediates = [], promises = [], resolvers = [], removers = [];
const runs = new Map(), reasons = new Map();
class Thrown extends Error {}
function show(x) {
  if (Array.isArray(x)) return '[' + x.map(show).join() + ']';
  if (x instanceof Thrown) return x.message;
  if (x instanceof Error) return x.errors ? 'none' + show(x.errors) : 'cycle';
  return x?.status ? show(x.value ?? x.reason) : String(x);
}
function enter(name, ...values) {
  host.log([name, ...values.map(show)].join(':'));
  runs.set(name, (runs.get(name) ?? 0) + 1);
  return runs.get(name) <= %d;
}
function keep(slot, name, timer) {
  timerNames[slot] = name;
  return timers[slot] = timer;
}
// A timeout that has fired, been cleared and then been refreshed holds Node's
// loop for a callback that never comes. That bug is not copied, so avoid it.
function clear(slot) {
  clearTimeout(timers[slot]);
  if (runs.has(timerNames[slot])) timers[slot] = undefined;
}
function pending(slot) {
  return new Promise((resolve, reject) => { resolvers[slot] = { resolve, reject }; });
}
function listen(slot, event, f) {
  process.on(event, f);
  if (event !== 'uncaughtException') removers[slot] = () => process.removeListener(event, f);
}
function remember(promise, reason) {
  reasons.set(promise, reason);
  return reason;
}
function onSettled(promise, f) {
  const later = (x) => process.nextTick(f, x);
  promise.then(later, later);
}
for (let i = 0; i < %d; i++) promises[i] = pending(i);
`, mostRuns, slots)

// A form is how a step is named in a trace, and written in JavaScript. In the
// text, #id, #slot, #n, #name, #0 and #all stand for the step's fields and inputs.
// #body is its callback, which begins by logging its name and the given values.
type form struct{ name, text, values string }

var forms = [opCount]form{
	opTick:              {"tick", "process.nextTick(() => {#body});", ""},
	opMicrotask:         {"micro", "queueMicrotask(() => {#body});", ""},
	opTimeout:           {"timeout", "keep(#slot, #name, setTimeout(() => {#body}, #n));", ""},
	opInterval:          {"interval", "{ const self = keep(#slot, #name, setInterval(() => {#body}, #n)); }", ""},
	opImmediate:         {"immediate", "immediates[#slot] = setImmediate(() => {#body});", ""},
	opStat:              {"stat", "host.stat(() => {#body});", ""},
	opClose:             {"close", "host.close(() => {#body});", ""},
	opClearTimer:        {text: "clear(#slot);"},
	opRefresh:           {text: "timers[#slot]?.refresh();"},
	opRefTimer:          {text: "timers[#slot]?.ref();"},
	opUnrefTimer:        {text: "timers[#slot]?.unref();"},
	opClearImmediate:    {text: "clearImmediate(immediates[#slot]);"},
	opRefImmediate:      {text: "immediates[#slot]?.ref();"},
	opUnrefImmediate:    {text: "immediates[#slot]?.unref();"},
	opHasRef:            {name: "hasRef", text: "enter(#name, !!timers[#slot]?.hasRef(), !!immediates[#slot]?.hasRef());"},
	opStall:             {text: "host.stall(#n);"},
	opStallAndReadClock: {text: "host.stall(#n); clearTimeout(setTimeout(() => {}, 1000));"},
	opKeep:              {text: "promises[#slot] = #0;"},
	opResolve:           {text: "resolvers[#slot].resolve('v#id');"},
	opReject:            {text: "resolvers[#slot].reject(new Thrown('e#id'));"},
	opOnSettled:         {"settled", "onSettled(#0, (x) => {#body});", ", x"},
	opAwait:             {name: "await", text: "enter(#name, await #0);"},
	opTryAwait:          {name: "await", text: "try { enter(#name, await #0); } catch (x) { enter(#name, x); }"},
	opThrow:             {text: "throw new Thrown('e#id');"},
	opFail:              {text: "throw new Thrown('e#id');"},
	opExit:              {text: "process.exit(#n);"},
	opExitCode:          {text: "process.exitCode = #n;"},
	opOnUncaught:        {"uncaught", "listen(#slot, 'uncaughtException', (x, origin) => {#body});", ", x, origin === 'unhandledRejection'"},
	opOnMonitor:         {"monitor", "listen(#slot, 'uncaughtExceptionMonitor', (x, origin) => {#body});", ", x, origin === 'unhandledRejection'"},
	opOnUnhandled:       {"unhandled", "listen(#slot, 'unhandledRejection', (x, p) => {#body});", ", remember(p, x)"},
	opOnHandled:         {"handled", "listen(#slot, 'rejectionHandled', (p) => {#body});", ", reasons.get(p) ?? '?'"},
	opOnBeforeExit:      {"beforeExit", "listen(#slot, 'beforeExit', (code) => {#body});", ", code"},
	opOnExit:            {"exit", "listen(#slot, 'exit', (code) => {#body});", ", code"},
	opRemoveListener:    {text: "removers[#slot]?.();"},

	opKept:        {text: "promises[#slot]"},
	opResolved:    {text: "Promise.resolve('v#id')"},
	opRejected:    {text: "Promise.reject(new Thrown('e#id'))"},
	opPending:     {text: "pending(#slot)"},
	opSleep:       {text: "new Promise((done) => setTimeout(done, #n)).then(() => 'v#id')"},
	opStatPromise: {text: "new Promise((done) => host.stat(done)).then(() => 'v#id')"},
	opThen:        {"then", "#0.then((x) => {#body})", ", x"},
	opThenPromise: {"then", "#0.then((x) => {#body})", ", x"},
	opCatch:       {"catch", "#0.catch((x) => {#body})", ", x"},
	opFinally:     {"finally", "#0.finally(() => {#body})", ""},
	opAll:         {text: "Promise.all([#all]).then(show)"},
	opAllSettled:  {text: "Promise.allSettled([#all]).then(show)"},
	opRace:        {text: "Promise.race([#all])"},
	opAny:         {text: "Promise.any([#all])"},
	opAsync:       {"async", "(async () => {#body})()", ""},
}

func (s *step) name() string { return forms[s.op].name + strconv.Itoa(s.id) }

// JavaScript returns the program as a script. Besides Node's globals it needs an
// object named host, whose log, stall, stat and close act as those of [Host].
func (p *Program) JavaScript() string { return prelude + p.String() }

// String returns the script without the declarations that all scripts share.
func (p *Program) String() string { return statementsText(p.main.body) }

func statementsText(body []*step) string {
	var text strings.Builder
	for _, s := range body {
		text.WriteString(s.text() + "\n")
	}
	return text.String()
}

func (s *step) text() string {
	inputs := make([]string, len(s.inputs))
	for i, input := range s.inputs {
		inputs[i] = input.text()
	}
	pairs := []string{
		"#id", strconv.Itoa(s.id), "#slot", strconv.Itoa(s.slot), "#name", "'" + s.name() + "'",
		"#n", strconv.Itoa(s.number), "#all", strings.Join(inputs, ", "),
	}
	if len(inputs) > 0 {
		pairs = append(pairs, "#0", inputs[0])
	}
	if s.op.hasCallback() {
		pairs = append(pairs, "#body", s.callbackText(inputs))
	}
	return strings.NewReplacer(pairs...).Replace(forms[s.op].text)
}

func (s *step) callbackText(inputs []string) string {
	var spent, result string // what it returns without running its body, and after
	switch s.op {
	case opInterval:
		spent = " clearInterval(self)"
	case opThen, opCatch, opAsync:
		spent = fmt.Sprintf(" 'v%d'", s.id)
		result = "return" + spent + ";\n"
	case opThenPromise:
		spent, result = " Promise.resolve(x)", "return "+inputs[1]+";\n"
	}
	text := fmt.Sprintf("\nif (!enter('%s'%s)) return%s;\n%s%s", s.name(), forms[s.op].values, spent, statementsText(s.body), result)
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}
