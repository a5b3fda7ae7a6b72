'use strict';
const assert = require('node:assert');
const { onNode, test } = require('../../../../testdata/harness.js');

const refuses = (...calls) => calls.forEach((call) => assert.throws(call, RangeError, String(call)));
const huge = 2 ** 50;

test('an absurd size is a RangeError', () => {
  class Bytes extends Uint8Array {}
  refuses(
    () => new ArrayBuffer(huge), () => new ArrayBuffer({ valueOf: () => huge }), () => new SharedArrayBuffer(huge),
    () => new ArrayBuffer(1).transfer(huge), () => new Bytes(huge), () => new Float64Array(String(huge)),
    () => new Uint8Array({ length: huge }), () => Uint8Array.from({ length: huge }),
    () => 'x'.repeat(huge), () => String.prototype.repeat.call(1, huge), () => 'x'.padStart(huge), () => 'x'.padEnd(huge),
    () => Math.max.apply(null, { length: huge }), () => Reflect.apply(Math.max, null, { length: huge }),
    () => Reflect.construct(Array, { length: huge }), () => BigInt.asUintN(huge, -1n),
  );
  if (onNode) return; // it would try these
  refuses(() => Array.from({ length: 2 ** 31 }), () => new Array(2 ** 31).fill(0), () => new Array(2 ** 31).join('x'));
});

test('endless recursion within built-in functions is a RangeError', () => {
  const ring = [], error = new Error();
  ring.push(ring, ring);
  error.message = error;
  let deep = [];
  for (let i = 0; i < 20_000; i++) deep = [deep];
  refuses(() => ring.flat(Infinity), () => String(error), () => String(deep));
  if (!onNode) refuses(() => JSON.parse('['.repeat(200_000)));
  assert.strictEqual(String([[1], [2]]), '1,2');
});

test('the limits leave ordinary calls alone', () => {
  let conversions = 0;
  const two = { valueOf: () => ++conversions && 2 };
  assert.deepStrictEqual([new ArrayBuffer(two).byteLength, 'ab'.repeat(two), 'a'.padEnd(two, '\ud800'), conversions], [2, 'abab', 'a\ud800', 3]);
  assert.deepStrictEqual([''.repeat(2 ** 30), String.prototype.padStart.call(7, 2, 0), JSON.parse(1), JSON.parse(null)], ['', '07', 1, null]);
  assert.deepStrictEqual([1, [2, [[3]]]].flat(Infinity), [1, 2, 3]);
  const brackets = `"${'['.repeat(200_000)}`;
  assert.strictEqual(JSON.parse(JSON.stringify(brackets)), brackets);
  assert.strictEqual(new Uint8Array(2).slice().constructor, Uint8Array);
  assert.throws(() => String.prototype.repeat.call(null, 1), TypeError);
});

test('the record of the latest match says that it is missing', () => {
  if (!onNode) assert.throws(() => RegExp.$1, { code: 'ERR_NOT_IMPLEMENTED', message: /RegExp\.\$1/ });
});
