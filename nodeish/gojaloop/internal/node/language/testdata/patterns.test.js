'use strict';
const assert = require('node:assert');
const { inspect } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('classes of surrogates are told apart', () => {
  const literal = /[\ud800-\udbff][\udc00-\udfff]|[^\ud800-\udfff]/g;
  for (const pattern of [literal, new RegExp(literal.source, 'g'), RegExp(literal, 'gi'), RegExp('[\ud800-\udbff][\udc00-\udfff]|\\w', 'g')]) {
    assert.deepStrictEqual('a👍🏽\ud800b'.match(pattern), ['a', '👍', '🏽', 'b']);
    assert.deepStrictEqual([...'👍b'.matchAll(pattern)].map((match) => match.index), [0, 2]);
  }
  assert.strictEqual(String(literal), String.raw`/[\ud800-\udbff][\udc00-\udfff]|[^\ud800-\udfff]/g`);
  assert.strictEqual(inspect(structuredClone(/👍/g)), '/👍/g');
  assert.deepStrictEqual('a👍b'.split(/[\ud83d\ud83e][\udc00-\udfff]/), ['a', 'b']);
  assert.strictEqual('-a!👍'.replace(/[-\ud83d][\w-\udc4d]/g, '.'), '.!.');
});

test('one emoji is not taken for another', () => {
  assert.deepStrictEqual('😀 x🎉 👍 y🏽'.match(/x🎉|y🏽|😀|\ud83d\udc4d/g), ['😀', 'x🎉', '👍', 'y🏽']);
  assert.deepStrictEqual(['👍-😀', '👍-👍'].map((text) => /^(👍)-(😀)$/.test(text)), [true, false]);
});

test('the constructor takes the flags v and d', () => {
  assert.deepStrictEqual('aÉé1'.match(new RegExp('[\\p{L}--[a-z]]', 'gv')), ['É', 'é']);
  assert.deepStrictEqual([...new RegExp('a(b)', 'd').exec('xab').indices], [[1, 3], [2, 3]]);
  assert.deepStrictEqual([...RegExp(/(b)/, 'dv').exec('ab').indices[1]], [1, 2]);
  for (const flags of ['uv', 'vv', 'dd', 'vx']) assert.throws(() => new RegExp('a', flags), SyntaxError);
  assert.throws(() => new RegExp('['.repeat(1e5), 'v'), SyntaxError);
});

test('RegExp is the class of literals', () => {
  const pattern = /a/g;
  assert.strictEqual(pattern.constructor, RegExp);
  assert.strictEqual(RegExp(pattern), pattern);
  assert.notStrictEqual(new RegExp(pattern), pattern);
  assert.deepStrictEqual([RegExp.name, RegExp.length, String(RegExp()), RegExp(pattern, 'i').flags], ['RegExp', 2, '/(?:)/', 'i']);
  class Own extends RegExp {}
  assert.ok(new Own('a') instanceof Own && new Own('👍') instanceof Own && new Own('a', 'v') instanceof Own);
  assert.strictEqual(Own[Symbol.species], Own);
});
