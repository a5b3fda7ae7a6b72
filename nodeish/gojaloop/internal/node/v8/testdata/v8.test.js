'use strict';
const assert = require('node:assert');
const { deserialize, serialize } = require('node:v8');
const { test } = require('../../../../testdata/harness.js');

test('values come back as they went', () => {
  const values = [
    undefined, null, true, false, 0, -0, -1, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, NaN, 1.5, 0n, -(2n ** 70n), '', 'é', '€\ud800', 'ж'.repeat(9000),
    [], [1, , 3, ,], Object.assign([1], { named: 2 }), { 1: 'a', b: { c: [] } }, JSON.parse('{"__proto__": 1}'),
    new Date(1e12), /a.b/gis, new Map([[[1], [2]]]), new Set([1, 'a']), Object(1), Object('a'), Object(false), Object(1n),
    new Uint8Array([1, 2]).buffer, Buffer.from('abc'), new Float64Array([1, 2, 3]).subarray(1), new BigInt64Array([-1n]), new DataView(new ArrayBuffer(2)),
  ];
  for (const value of [...values, values]) assert.deepStrictEqual(deserialize(serialize(value)), value);
});

test('an object that occurs twice stays one', () => {
  const shared = [new Date(0), /a/, Buffer.from('a'), Object('a'), new Error('a'), new Map()];
  shared.push(shared);
  const [first, second] = deserialize(serialize([shared, [...shared]]));
  assert.strictEqual(first.at(-1), first);
  first.forEach((item, i) => assert.strictEqual(item, second[i]));
});

test('an error keeps its type, stack and cause', () => {
  const error = new RangeError('too far', { cause: { why: 1 } });
  const copy = deserialize(serialize(error));
  assert.deepStrictEqual([copy.constructor, copy.message, copy.stack, copy.cause], [RangeError, 'too far', error.stack, { why: 1 }]);
});

test("the bytes are V8's", () => {
  const value = { a: [-1, 1n], b: '€', c: Buffer.from('z') };
  const bytes = 'ff0f6f220161410249015a100100000000000000240002220162' + '6302ac20' + '2201635c0a017a7b03';
  assert.strictEqual(serialize(value).toString('hex'), bytes);
  assert.deepStrictEqual(deserialize(Buffer.from(bytes, 'hex')), value);
});

test('what cannot be copied is refused', () => {
  for (const value of [() => {}, Symbol('a'), new WeakMap(), Promise.resolve(), new Proxy({}, {})]) {
    assert.throws(() => serialize({ value }), /could not be cloned/);
  }
});

test('bad input is refused', () => {
  const bytes = serialize({ a: [1, 'b'], c: new Map([[1n, 1.5]]) });
  for (let end = 0; end < bytes.length; end++) assert.throws(() => deserialize(bytes.subarray(0, end)), /Unable to deserialize/);
  assert.throws(() => deserialize(Buffer.from([0xff, 0x7f, 0x30])), /unsupported version/);
  assert.throws(() => deserialize('text'), { code: 'ERR_INVALID_ARG_TYPE' });
});
