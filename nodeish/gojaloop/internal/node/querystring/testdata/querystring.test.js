'use strict';
const assert = require('node:assert');
const querystring = require('node:querystring');
const { test } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same } = assert;
const entries = (...args) => Object.entries(querystring.parse(...args));

test('parse gathers repeated names, and forgives bad escapes', () => {
  same(entries('a=1&&b&a=2=3&a=+%C3%A9&__proto__=%zz%C3'), [['a', ['1', '2=3', ' é']], ['b', ''], ['__proto__', '%zz\ufffd']]);
  same(entries('a::1;;b::2', ';;', '::'), [['a', '1'], ['b', '2']]);
  same(entries(undefined), []);
});

test('parse stops at maxKeys', () => {
  const text = 'a&'.repeat(1001);
  same([undefined, 2, 0, Infinity].map((maxKeys) => querystring.parse(text, null, null, { maxKeys }).a.length), [1000, 2, 1001, 1001]);
});

test('stringify writes only plain values', () => {
  equal(querystring.stringify({ 'a b': ['é', 1e21], c: true, d: 1n, e: null, f: NaN, g: {}, h: [] }), 'a%20b=%C3%A9&a%20b=1e%2B21&c=true&d=1&e=&f=&g=');
  equal(querystring.encode({ a: 1, b: 2 }, ';', ':'), 'a:1;b:2');
  equal(querystring.stringify('a'), '');
  assert.throws(() => querystring.stringify({ a: '\ud800' }), { name: 'URIError', code: 'ERR_INVALID_URI' });
});

test('the coding can be replaced', () => {
  const upper = (text) => text.toUpperCase();
  same(entries('a=b+c', null, null, { decodeURIComponent: upper }), [['A', 'B%20C']]);
  same(entries('a=%41', null, null, { decodeURIComponent() { throw new Error('no'); } }), [['a', 'A']]);
  equal(querystring.stringify({ a: 'b c' }, null, null, { encodeURIComponent: upper }), 'A=B C');
  const { escape, unescape } = querystring;
  Object.assign(querystring, { escape: upper, unescape: upper });
  same([querystring.stringify({ a: 'b' }), entries('a=b')], ['A=B', [['A', 'B']]]);
  Object.assign(querystring, { escape, unescape });
  same(querystring.unescapeBuffer('%ff+%', true), Buffer.of(0xff, 0x20, 0x25));
});
