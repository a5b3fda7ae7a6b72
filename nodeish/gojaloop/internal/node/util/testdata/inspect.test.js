'use strict';
const assert = require('node:assert');
const { inspect } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

const shows = (value, text, options) => assert.strictEqual(inspect(value, options), text);

test('primitives', () => {
  shows([-0, 5n, null, undefined, Symbol('s'), true], '[ -0, 5n, null, undefined, Symbol(s), true ]');
  shows(["it's", 'a\'"', '\'"`', '\n\x00\x7f\\\ud800😀'], String.raw`[ "it's", ${'`a\'"`'}, '\'"${'`'}', '\n\x00\x7F\\\ud800😀' ]`);
  shows(-1234567.12345, '-1_234_567.123_45', { numericSeparator: true });
  shows('abcdef', "'ab'... 4 more characters", { maxStringLength: 2 });
  shows('the first line of two\nthe second', "'the first line of two\\n' +\n  'the second'", { breakLength: 20 });
});

test('each kind of object', () => {
  class Cache extends Map {}
  const rejected = Promise.reject(1);
  rejected.catch(() => {});
  for (const [value, text] of [
    [new Cache([[1, { a: 2 }]]), 'Cache(1) [Map] { 1 => { a: 2 } }'],
    [new Set('a'), "Set(1) { 'a' }"],
    [new WeakSet(), 'WeakSet { <items unknown> }'],
    [Promise.resolve([1]), 'Promise { [ 1 ] }'],
    [rejected, 'Promise { <rejected> 1 }'],
    [new Promise(() => {}), 'Promise { <pending> }'],
    [Object.assign(new Date(0), { a: 1 }), '1970-01-01T00:00:00.000Z { a: 1 }'],
    [new Date(NaN), 'Invalid Date'],
    [Object.setPrototypeOf(/a/gi, null), '[RegExp: null prototype] /a/gi'],
    [Object.assign(Object('ab'), { c: 1 }), "[String: 'ab'] { c: 1 }"],
    [Object(1n), '[BigInt: 1n]'],
    [Object.assign(new Int16Array([1, -2]), { n: 1 }), 'Int16Array(2) [ 1, -2, n: 1 ]'],
    [new Uint8Array([1, 255]).buffer, 'ArrayBuffer { [Uint8Contents]: <01 ff>, [byteLength]: 2 }'],
    [Cache, '[class Cache extends Map]'],
    [[async () => {}, function* steps() {}], '[ [AsyncFunction (anonymous)], [GeneratorFunction: steps] ]'],
    [(function () { return arguments; })(1), "[Arguments] { '0': 1 }"],
    [Object.create(null), '[Object: null prototype] {}'],
    [{ 'a-b': 1, get c() { return 1; }, [Symbol('d')]: 2 }, "{ 'a-b': 1, c: [Getter], Symbol(d): 2 }"],
    [Object.assign([], { 2: 'x', 4e9: 'y', z: 1 }), "[ <2 empty items>, 'x', <3999999997 empty items>, 'y', z: 1 ]"],
  ]) shows(value, text);
});

test('an iterator shows what is left, and does not advance', () => {
  const map = new Map([[1, 2], [3, 4], [5, 6]]);
  const entries = map.entries();
  entries.next();
  map.delete(1);
  shows(entries, '[Map Entries] { [ 3, 4 ], [ 5, 6 ] }');
  shows([map.keys(), new Set([7]).values()], '[ [Map Iterator] { 3, 5 }, [Set Iterator] { 7 } ]');
  assert.deepStrictEqual(entries.next().value, [3, 4]);
});

test('a proxy springs no trap', () => {
  const proxy = new Proxy([1], new Proxy({}, { get() { throw new Error('sprung'); } }));
  assert.match(inspect(proxy), /\[ 1 \]/);
  shows(new Proxy([1], {}), 'Proxy [ [ 1 ], {} ]', { showProxy: true });
  const { proxy: revoked, revoke } = Proxy.revocable({}, {});
  revoke();
  shows(revoked, '<Revoked Proxy>');
});

test('depth, cycles and limits', () => {
  const ring = { a: { b: { c: {} }, d: { e: { f: 1 } } } };
  ring.self = ring;
  shows(ring, '<ref *1> { a: { b: { c: {} }, d: { e: [Object] } }, self: [Circular *1] }', { breakLength: 120 });
  shows([1, 2, 3], '[ 1, ... 2 more items ]', { maxArrayLength: 1 });
  assert.match(inspect(new Uint8Array(5e7)), /\.\.\. 49999900 more items\n\]$/);
  let chain = null;
  for (let i = 0; i < 20000; i++) chain = [chain];
  assert.match(inspect(chain, { depth: null, compact: true, breakLength: Infinity }), /Inspection interrupted prematurely/);
});

test('layouts', () => {
  shows(Array.from({ length: 12 }, (_, i) => i * 9), '[\n   0,  9, 18, 27, 36,\n  45, 54, 63, 72, 81,\n  90, 99\n]');
  shows(['あ', 'b', 'cc', 'd', 'e', 'f', 'g'], "[\n  'あ', 'b', 'cc',\n  'd',  'e', 'f',\n  'g'\n]");
  shows({ a: [1], b: 2 }, '{\n  a: [\n    1\n  ],\n  b: 2\n}', { compact: false });
  shows({ alpha: 1, beta: 2 }, '{ alpha: 1,\n  beta: 2 }', { compact: true, breakLength: 10 });
  shows({ a: { b: { c: { d: 1 } } } }, '{\n  a: { b: { c: { d: 1 } } }\n}', { depth: null });
});

test('options', () => {
  shows({ b: 1, a: 2 }, '{ a: 2, b: 1 }', { sorted: true });
  shows({ get a() { return 1; } }, '{ a: [Getter: 1] }', { getters: true });
  shows([1], '[ 1, [length]: 1 ]', { showHidden: true });
  shows(['a', 1], "[ \x1b[32m'a'\x1b[39m, \x1b[33m1\x1b[39m ]", { colors: true });
  inspect.defaultOptions = { depth: 0 };
  const shallow = inspect({ a: { b: 1 } });
  inspect.defaultOptions.depth = 2;
  assert.strictEqual(shallow, '{ a: [Object] }');
});

test('a custom method', () => {
  class Box {
    [inspect.custom](depth, options, inner) { return `Box<${depth} ${inner(this.item, options)}>`; }
  }
  shows([Object.assign(new Box(), { item: 'x' })], "[ Box<1 'x'> ]");
  shows(new Box(), 'Box {}', { customInspect: false });
});

test('errors', () => {
  class LateError extends Error {}
  const error = Object.assign(new LateError('too late', { cause: 3 }), { code: 'E' });
  assert.match(inspect(error), /^LateError: too late\n {4}at [^]* \{\n {2}code: 'E',\n {2}\[cause\]: 3\n\}$/);
  shows([Object.assign(new RangeError('x'), { stack: '' })], '[ [RangeError: x] ]');
  assert.throws(() => null.x, (thrown) => /^TypeError: .*\n {4}at .*inspect\.test\.js:\d+:\d+/.test(inspect(thrown)));
});
