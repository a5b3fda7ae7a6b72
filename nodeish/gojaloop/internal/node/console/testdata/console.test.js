'use strict';
const assert = require('node:assert');
const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { test } = require('../../../../testdata/harness.js');

// Returns what body prints, with "!" before what goes to stderr.
function printed(body, options, isTTY) {
  let text = '';
  const stream = (mark) => Object.assign(new Writable({
    write(chunk, _, done) {
      text += mark + chunk;
      done();
    },
  }), { isTTY });
  body(new Console({ stdout: stream(''), stderr: stream('!'), ...options }));
  return text;
}

test('each method has its stream, and works apart from its console', () => {
  assert.strictEqual(printed(({ log, info, debug, warn, error }) => [log, info, debug, warn, error].forEach((method, i) => method('%d', i, [i]))),
    '0 [ 0 ]\n1 [ 1 ]\n2 [ 2 ]\n!3 [ 3 ]\n!4 [ 4 ]\n');
  assert.strictEqual(printed((c) => c.dir({ a: { b: 1 } }, { depth: 0 })), '{ a: [Object] }\n');
  assert.strictEqual(printed((c) => [1, 0].forEach((value) => c.assert(value, 'no %s', 'way'))), '!Assertion failed: no way\n');
  assert.match(printed(function tracer(c) { c.trace('here'); }), /^!Trace: here\n {4}at tracer /);
});

test('groups, counts and times', () => {
  assert.strictEqual(printed((c) => {
    c.group('g');
    c.log('a\nb');
    c.count();
    c.groupEnd();
    c.count();
    c.countReset();
    c.count();
  }, { groupIndentation: 3 }), 'g\n   a\n   b\n   default: 1\ndefault: 2\ndefault: 1\n');
  assert.match(printed((c) => {
    c.time('t');
    c.timeLog('t', 'more');
    c.timeEnd('t');
  }), /^t: [\d.]+m?s more\nt: [\d.]+m?s\n$/);
});

test('table', () => {
  assert.strictEqual(printed((c) => c.table([{ a: '字' }, 5])), `\
┌─────────┬──────┬────────┐
│ (index) │ a    │ Values │
├─────────┼──────┼────────┤
│ 0       │ '字' │        │
│ 1       │      │ 5      │
└─────────┴──────┴────────┘
`);
  assert.match(printed((c) => c.table(new Map([['k', [1]]]))), /│ Key │ Values │\n.*\n│ 0 +│ 'k' │ \[ 1 \] {2}│/);
});

test('colours', () => {
  assert.strictEqual(printed((c) => c.log(1), { colorMode: true }), '\x1b[33m1\x1b[39m\n');
  assert.strictEqual(printed((c) => c.log(1), { colorMode: false }, true), '1\n');
  assert.throws(() => printed(() => {}, { colorMode: true, inspectOptions: { colors: true } }), { code: 'ERR_INCOMPATIBLE_OPTION_PAIR' });
});

test('a failing stream is ignored unless asked', async () => {
  const throwing = () => new Writable({ write() { throw new RangeError(); } });
  new Console(throwing()).log('a');
  assert.throws(() => new Console({ stdout: throwing(), ignoreErrors: false }).log('a'), RangeError);
  const failing = new Writable({ write(_, __, done) { setImmediate(done, new Error('late')); } });
  new Console(failing).log('a');
  await new Promise((resolve) => { failing.on('close', resolve); });
  assert.throws(() => new Console({}), { code: 'ERR_CONSOLE_WRITABLE_STREAM' });
});

test('the global console follows process.stdout, and publishes its calls', () => {
  const { write } = process.stdout;
  const seen = [];
  const subscriber = (args) => seen.push(args.join('+'));
  const channel = require('node:diagnostics_channel').channel('console.info');
  channel.subscribe(subscriber);
  process.stdout.write = (text) => seen.push(text);
  console.info('a', 'b');
  process.stdout.write = write;
  channel.unsubscribe(subscriber);
  assert.deepStrictEqual(seen, ['a+b', 'a b\n']);
  assert.ok(console instanceof Console);
  assert.strictEqual(require('node:console'), console);
});
