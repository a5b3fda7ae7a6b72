'use strict';
const assert = require('node:assert');
const { test } = require('../../../../testdata/harness.js');

const names = (stack) => [...stack.matchAll(/^ {4}at (?:new )?(\w+)/gm)].map(([, name]) => name);

function withSetting(name, value, body) {
  const before = Error[name];
  Error[name] = value;
  try {
    return body();
  } finally {
    Error[name] = before;
  }
}

test('a stack has V8\'s format', () => {
  const [heading, frame] = (function maker() { return new RangeError('far').stack; })().split('\n');
  assert.strictEqual(heading, 'RangeError: far');
  assert.strictEqual(frame.replace(/:\d+\)$/, ''), `    at maker (${__filename}:18`);
});

test('the constructors are the language\'s own in all else', () => {
  for (const Type of [Error, TypeError, RangeError, SyntaxError, EvalError, URIError, ReferenceError]) {
    const error = Type('text', { cause: 1 });
    assert.deepStrictEqual([error.constructor, error.name, error.message, error.cause, Type.length], [Type, Type.name, 'text', 1, 1]);
    assert.ok(Error.isError(error) && error instanceof Error);
    assert.deepStrictEqual(Object.keys(error), []);
  }
  assert.deepStrictEqual(new AggregateError([1]).errors, [1]);
  assert.strictEqual(Object.getPrototypeOf(TypeError), Error);
  assert.throws(() => null.x, (error) => error.constructor === TypeError);
});

test('a subclass\'s constructors are left out, and its getters wait', () => {
  class Base extends Error {
    #name = 'Named';
    constructor() { super('m'); }
    get name() { return this.#name; }
  }
  class Leaf extends Base {
    constructor() { super(); }
  }
  const { stack } = (function maker() { return new Leaf(); })();
  assert.deepStrictEqual([stack.split('\n')[0], names(stack)[0]], ['Named: m', 'maker']);
});

test('captureStackTrace goes by the function, not by its name', () => {
  const target = {};
  const inner = function twin(above) { Error.captureStackTrace(target, above); };
  const outer = function twin(above) { inner(above); };
  const capture = (above) => {
    (function top() { outer(above); })();
    return names(target.stack).slice(0, 2);
  };
  assert.deepStrictEqual([capture(undefined), capture(inner), capture(outer)[0], capture(() => {})], [['twin', 'twin'], ['twin', 'top'], 'top', []]);
  assert.throws(() => Error.captureStackTrace(1), TypeError);
});

test('a stack can be replaced and limited', () => {
  const error = new Error('a');
  error.stack = 'mine';
  assert.strictEqual(error.stack, 'mine');
  assert.strictEqual(withSetting('stackTraceLimit', 0, () => new Error('a')).stack, 'Error: a');
  assert.strictEqual(names(withSetting('stackTraceLimit', 1, function one() { return new Error(); }).stack).join(), 'one');
});

test('prepareStackTrace gets call sites', () => {
  const [site] = withSetting('prepareStackTrace', (_, sites) => sites, function here() { return new Error().stack; });
  assert.deepStrictEqual([site.getFileName(), site.getLineNumber(), site.getFunctionName(), site.isNative(), site.isEval()], [__filename, 69, 'here', false, false]);
  assert.match(`${site}`, /^here \(.*:69:\d+\)$/);
  assert.match(withSetting('prepareStackTrace', () => new Error('inner').stack, () => new Error().stack), /^Error: inner\n/);
});
