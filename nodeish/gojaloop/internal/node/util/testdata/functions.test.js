'use strict';
const assert = require('node:assert');
const util = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('format', () => {
  const ring = {};
  ring.ring = ring;
  assert.strictEqual(util.format('%s|%d|%i|%f|%j|%O|%c|%%|%x', 1n, '0x10', '2.5', '2.5', ring, [1], 'css'), '1n|16|2|2.5|[Circular]|[ 1 ]||%|%x');
  assert.strictEqual(util.format('%s %s %s', { a: { b: 1 } }, { toString: () => 'own' }), '{ a: [Object] } own %s');
  assert.strictEqual(util.format('%%'), '%%');
  assert.strictEqual(util.format(1, 'a', ['b']), "1 a [ 'b' ]");
  assert.strictEqual(util.formatWithOptions({ colors: true }, '%d', 1, 2), '1 \x1b[33m2\x1b[39m');
});

test('types go by what a value is, not by its prototype', () => {
  const samples = {
    isMap: new Map(), isSet: new Set(), isWeakMap: new WeakMap(), isWeakSet: new WeakSet(), isDate: new Date(), isRegExp: /a/,
    isPromise: Promise.resolve(), isNativeError: new TypeError(), isProxy: new Proxy({}, {}), isDataView: new DataView(new ArrayBuffer(1)),
    isArrayBuffer: new ArrayBuffer(1), isUint8Array: new Uint8Array(1), isFloat64Array: new Float64Array(1), isMapIterator: new Map().keys(),
    isSetIterator: new Set().values(), isGeneratorObject: (function* () {})(), isGeneratorFunction: function* () {}, isAsyncFunction: async () => {},
    isNumberObject: Object(1), isStringObject: Object(''), isBooleanObject: Object(true), isSymbolObject: Object(Symbol()), isBigIntObject: Object(1n),
    isArgumentsObject: (function () { return arguments; })(),
  };
  for (const [name, value] of Object.entries(samples)) {
    assert.strictEqual(util.types[name](Object.create(Object.getPrototypeOf(value))), false, name);
    Object.setPrototypeOf(value, null);
    assert.deepStrictEqual(Object.keys(samples).filter((other) => util.types[other](value)), [name]);
  }
  assert.strictEqual(require('node:util/types'), util.types);
});

test('promisify and callbackify', async () => {
  const receiver = { base: 1, add: util.promisify(function add(n, done) { done(n < 0 ? new RangeError() : null, this.base + n); }) };
  assert.strictEqual(await receiver.add(2), 3);
  assert.strictEqual(receiver.add.name, 'add');
  await assert.rejects(receiver.add(-1), RangeError);
  const own = () => {};
  assert.strictEqual(util.promisify(Object.assign(() => {}, { [util.promisify.custom]: own })), own);
  assert.strictEqual(await util.promisify(util.callbackify(async (n) => n + 1))(1), 2);
  await assert.rejects(util.promisify(util.callbackify(() => Promise.reject(0)))(), { code: 'ERR_FALSY_VALUE_REJECTION', reason: 0 });
});

test('inherits', () => {
  function Child() {}
  util.inherits(Child, Map);
  assert.ok(new Child() instanceof Map);
  assert.strictEqual(Child.super_, Map);
  assert.throws(() => util.inherits(Child, {}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('deprecate warns once for each code', () => {
  const { emitWarning } = process;
  const warnings = [];
  process.emitWarning = (message) => warnings.push(message);
  const results = ['first', 'second'].map((message) => util.deprecate((n) => n + 1, message, 'OLD1')).flatMap((f) => [f(1), f(2)]);
  process.emitWarning = emitWarning;
  assert.deepStrictEqual([results, warnings], [[2, 3, 2, 3], ['first']]);
});

test('text for terminals', () => {
  const style = (format, text) => util.styleText(format, text, { validateStream: false });
  assert.strictEqual(style(['bold', 'red'], `a${style('blue', 'b')}c`), '\x1b[1m\x1b[31ma\x1b[34mb\x1b[31mc\x1b[39m\x1b[22m');
  assert.throws(() => style('mauve', ''), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.strictEqual(util.stripVTControlCharacters('\x1b[1;31ma\x1b[2K\x1b]8;;http://x\x07b\x1b]8;;\x07'), 'ab');
});

test('parseArgs', () => {
  const options = { all: { type: 'boolean', short: 'a' }, file: { type: 'string', short: 'f', multiple: true }, level: { type: 'string', default: '1' } };
  const parse = (line, more) => util.parseArgs({ args: line.split(' '), options, ...more });
  const { values, positionals } = parse('-afx --file=y -f z w -- --all', { allowPositionals: true });
  assert.deepStrictEqual([{ ...values }, positionals], [{ all: true, file: ['x', 'y', 'z'], level: '1' }, ['w', '--all']]);
  assert.strictEqual(parse('--no-all', { allowNegative: true }).values.all, false);
  assert.deepStrictEqual(parse('--what=1 -f x', { strict: false, tokens: true }).tokens, [
    { kind: 'option', name: 'what', rawName: '--what', index: 0, value: '1', inlineValue: true },
    { kind: 'option', name: 'file', rawName: '-f', index: 1, value: 'x', inlineValue: false },
  ]);
  assert.throws(() => parse('--what'), { code: 'ERR_PARSE_ARGS_UNKNOWN_OPTION' });
  assert.throws(() => parse('w'), { code: 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL' });
  for (const line of ['--file', '--all=1', '--file -a']) assert.throws(() => parse(line), { code: 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE' });
});

test('parseEnv', () => {
  const text = '# note\r\nexport A = one # why\r\nB="two\\n#"\nC=\'x\ny\' # z\nnothing\nD=\nA2=`a=b`';
  assert.deepStrictEqual({ ...util.parseEnv(text) }, { A: 'one', B: 'two\n#', C: 'x\ny', D: '', A2: 'a=b' });
});

test('MIMEType', () => {
  const type = new util.MIMEType(' Text/HTML ; Charset="a\\"b";x; charset=second;q=1 ');
  assert.deepStrictEqual([type.essence, [...type.params]], ['text/html', [['charset', 'a"b'], ['q', '1']]]);
  type.subtype = 'Plain';
  type.params.set('q', '');
  assert.strictEqual(JSON.stringify(type), JSON.stringify('text/plain;charset="a\\"b";q=""'));
  for (const text of ['text', 'a b/c', 'a/']) assert.throws(() => new util.MIMEType(text), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('system errors', () => {
  const [errno] = [...util.getSystemErrorMap()].find(([, [name]]) => name === 'ENOENT');
  assert.deepStrictEqual([util.getSystemErrorName(errno), util.getSystemErrorMessage(errno)], ['ENOENT', 'no such file or directory']);
  assert.strictEqual(util.getSystemErrorName(-99999), 'Unknown system error -99999');
  assert.throws(() => util.getSystemErrorName(1), { code: 'ERR_OUT_OF_RANGE' });
});

test('the small ones', function outer() {
  const [site] = util.getCallSites(1);
  assert.deepStrictEqual([site.functionName, site.scriptName], ['outer', __filename]);
  assert.strictEqual(util.toUSVString('a\ud800'), 'a\ufffd');
  assert.deepStrictEqual(util.diff(['a', 'b', 'c'], ['a', 'x', 'c', 'd']), [[0, 'a'], [1, 'b'], [-1, 'x'], [0, 'c'], [-1, 'd']]);
  assert.strictEqual(util.debuglog('no-such-section').enabled, false);
});

test('aborted', async () => {
  const controller = new AbortController();
  const events = [];
  const waiting = util.aborted(controller.signal, controller).then(() => events.push('resolved'));
  await null;
  events.push('abort');
  controller.abort();
  await waiting;
  assert.deepStrictEqual(events, ['abort', 'resolved']);
});
