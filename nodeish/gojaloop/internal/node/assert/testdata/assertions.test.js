'use strict';
const assert = require('node:assert');
const { test } = require('../../../../testdata/harness.js');

// These tests cannot lean on what they test.
function failure(body) {
  try {
    body();
  } catch (error) {
    return error;
  }
  throw new Error(`this did not fail: ${body}`);
}

function expect(actual, expected) {
  if (actual !== expected) throw new Error(`got ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
}

function holds(method, a, b) {
  try {
    assert[method](a, b);
    return true;
  } catch (error) {
    expect(error.code, 'ERR_ASSERTION');
    return false;
  }
}

function ring(extra) {
  const object = { extra };
  object.self = object;
  return object;
}

test('strict, loose and partial comparison', () => {
  class Point { x = 1; }
  const key = Symbol('key');
  [
    [NaN, NaN, 'slp'], [0, -0, 'l'], [1, '1', 'l'], [null, {}, ''], [[1], { 0: 1 }, ''],
    [{ a: [1, { b: 2 }] }, { a: [1, { b: 2 }] }, 'slp'], [{ a: 1, b: 2 }, { a: 1 }, 'p'], [{ a: 1 }, { a: 1, b: undefined }, ''],
    [new Point(), { x: 1 }, 'lp'], [{ [key]: 1 }, { [key]: 2 }, 'l'], [[1, 2, 3], [1, 3], 'p'], [[1, 2, 3], [3, 1], ''],
    [Array(2), [undefined, undefined], ''], [Object.assign(Array(9).fill(0), { a: 1 }), Object.assign(Array(9).fill(0), { a: 2 }), ''],
    [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }]), 'slp'], [new Set([{}, {}]), new Set([{}, { a: 1 }]), ''], [new Set([1, 2]), new Set([2]), 'p'],
    [new Map([[{}, 1], [{}, 2]]), new Map([[{}, 2], [{}, 1]]), 'slp'], [new Map([[1, 1]]), new Map([['1', 1]]), 'l'], [new Map([[1, 1]]), new Map([[1, 2]]), ''],
    [new Date(1), new Date(1), 'slp'], [new Date(1), new Date(2), ''], [/a/g, /a/i, ''], [Object(1), Object(2), ''],
    [new Uint8Array([1, 2]), new Uint8Array([1, 2]), 'slp'], [new Uint8Array([1, 2]), new Uint8Array([2]), 'p'], [new Uint8Array(1), new Int8Array(1), ''],
    [new Float64Array([0]), new Float64Array([-0]), 'l'], [new Uint8Array([1]).buffer, new Uint8Array([2]).buffer, ''],
    [new Error('a'), new Error('a'), 'slp'], [new Error('a'), new Error('b'), ''], [new Error('a', { cause: 1 }), new Error('a'), 'p'],
    [new WeakMap(), new WeakMap(), ''], [ring(1), ring(1), 'slp'], [ring(1), ring(2), ''],
  ].forEach(([a, b, modes], i) => {
    const found = ['deepStrictEqual', 'deepEqual', 'partialDeepStrictEqual'].map((method, mode) => (holds(method, a, b) ? 'slp'[mode] : '')).join('');
    expect(`${i}: ${found}`, `${i}: ${modes}`);
    expect(holds('notDeepStrictEqual', a, b), !modes.includes('s'));
    expect(holds('notDeepEqual', a, b), !modes.includes('l'));
  });
});

test('shallow comparison', () => {
  expect(['equal', 'notEqual', 'strictEqual', 'notStrictEqual'].map((method) => holds(method, 1, '1')).join(), 'true,false,false,true');
  expect(failure(() => assert.strict.equal(1, '1')).operator, 'strictEqual');
  expect(require('node:assert/strict'), assert.strict);
  expect(failure(() => assert.equal(1)).code, 'ERR_MISSING_ARGS');
});

test('messages', () => {
  const message = (body) => failure(body).message;
  expect(message(() => assert.strictEqual(1, 2)), 'Expected values to be strictly equal:\n\n1 !== 2\n');
  expect(message(() => assert.strictEqual('left side', 'left hand')), "Expected values to be strictly equal:\n+ actual - expected\n\n+ 'left side'\n- 'left hand'\n        ^\n");
  expect(message(() => assert.deepStrictEqual({ a: 1, b: [2] }, { b: [2, 3] }, 'mine')), 'mine\n+ actual - expected\n\n  {\n+   a: 1,\n    b: [\n      2,\n-     3\n    ]\n  }\n');
  expect(message(() => assert.deepStrictEqual([...'abcdefghi'], [...'abcdefghj'])).split('\n').slice(2, 12).join('|'),
    "... Skipped lines||  [|    'a',|    'b',|    'c',|    'd',|...|    'h',|+   'i'");
  expect(message(() => assert.strictEqual({}, {})), 'Values have same structure but are not reference-equal:\n\n{}\n');
  expect(message(() => assert.notStrictEqual(1, 1)), 'Expected "actual" to be strictly unequal to: 1');
  expect(message(() => assert.ok('a)'.length > 5)), "The expression evaluated to a falsy value:\n\n  assert.ok('a)'.length > 5)\n");
  expect(message(() => assert.match('a', /b/)), "The input did not match the regular expression /b/. Input:\n\n'a'\n");
  expect(message(() => assert.ifError(new Error('lost'))), 'ifError got unwanted exception: lost');
  expect(message(() => assert.fail()), 'Failed');
});

test('the error', () => {
  const error = failure(function caller() { assert.strictEqual(1, 2); });
  expect([error instanceof assert.AssertionError, error.name, error.actual, error.expected, error.generatedMessage].join(), 'true,AssertionError,1,2,true');
  expect(/^AssertionError \[ERR_ASSERTION\]: [^]*?\n {4}at (\w+)/.exec(error.stack)[1], 'caller');
  const own = new RangeError();
  expect(failure(() => assert(false, own)), own);
});

test('throws', () => {
  const error = Object.assign(new TypeError('bad'), { code: 7 });
  const thrower = () => { throw error; };
  for (const expected of [undefined, TypeError, /bad/, { code: 7, message: /b/ }, (thrown) => thrown === error]) expect(holds('throws', thrower, expected), true);
  for (const expected of [RangeError, /good/, { code: '7' }, { other: undefined }, () => 1, new Error('bad')]) expect(holds('throws', thrower, expected), false);
  expect(failure(() => assert.throws(() => {}, TypeError)).message, 'Missing expected exception (TypeError).');
  expect(failure(() => assert.throws(thrower, 'bad')).code, 'ERR_AMBIGUOUS_ARGUMENT');
  expect(holds('doesNotThrow', thrower, TypeError), false);
  expect(failure(() => assert.doesNotThrow(thrower, RangeError)), error);
  expect(holds('throws', function endless() { endless(); }, RangeError), true);
});

test('rejects', async () => {
  const outcome = (promise) => promise.then(() => 'held', (error) => error.code);
  expect(await outcome(assert.rejects(Promise.reject(new TypeError()), TypeError)), 'held');
  expect(await outcome(assert.rejects(Promise.reject(new TypeError()), RangeError)), 'ERR_ASSERTION');
  expect(await outcome(assert.rejects(async () => {})), 'ERR_ASSERTION');
  expect(await outcome(assert.rejects(() => 1)), 'ERR_INVALID_RETURN_VALUE');
  expect(await outcome(assert.doesNotReject(async () => {})), 'held');
  expect(await outcome(assert.doesNotReject(Promise.reject(new Error()))), 'ERR_ASSERTION');
});

test('the class Assert', () => {
  new assert.Assert({ skipPrototype: true }).deepStrictEqual(new (class {})(), {});
  new assert.Assert({ strict: false }).equal(1, '1');
  expect(failure(() => new assert.Assert({ diff: 'full' }).equal(1, '1')).diff, 'full');
});

test('a difference in private state is shown', () => {
  assert.throws(() => assert.deepStrictEqual([new URL('http://one/')], [new URL('http://two/')]), /http:\/\/two/);
});
