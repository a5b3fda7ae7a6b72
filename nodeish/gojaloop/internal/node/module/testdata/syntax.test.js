// This file is itself lowered: it holds the syntax that goja lacks.
'use strict';
const assert = require('node:assert');
const { test, onNode } = require('../../../../testdata/harness.js');

// Returns what body logs, each with the number of promise jobs that have passed.
async function timeline(body) {
  const lines = [];
  let jobs = 0;
  const counting = (async () => { for (; jobs < 60; jobs++) await 0; })();
  await Promise.all([body((text) => lines.push(`${text}@${jobs}`)), counting]);
  return lines.join(' ');
}

test('an async generator has the real chain', () => {
  async function* declared() {}
  const expression = async function* () {};
  const functions = Object.getPrototypeOf(expression);
  const iterators = Object.getPrototypeOf(functions.prototype);
  assert.deepStrictEqual([functions.constructor.name, expression.name, Object.getPrototypeOf(declared) === functions], ['AsyncGeneratorFunction', 'expression', true]);
  assert.deepStrictEqual(Reflect.ownKeys(iterators), [Symbol.asyncIterator, Symbol.asyncDispose]);
  assert.ok(declared() instanceof declared);
  assert.strictEqual(Object.getPrototypeOf(Object.getPrototypeOf({ async* method() {} }.method())), functions.prototype);
  return assert.rejects(functions.prototype.next.call({}), TypeError);
});

test('it sees this, super and its arguments', async () => {
  class Base { value() { return 1; } }
  class Derived extends Base { two = 2; async* [Symbol.asyncIterator]({ three } = { three: 3 }) { yield* [super.value(), this.two, three, arguments.length]; } }
  assert.deepStrictEqual(await Array.fromAsync(new Derived()), [1, 2, 3, 0]);
});

test('a break waits for all of finally', async () => {
  assert.strictEqual(await timeline(async (log) => {
    async function* source() { try { yield 1; } finally { await 0; log('cleaned'); await 0; log('closed'); } }
    for await (const value of source()) { log(value); break; }
    log('after');
  }), '1@2 cleaned@4 closed@5 after@6');
});

test('requests queue, and return awaits inside its try', async () => {
  assert.strictEqual(await timeline(async (log) => {
    async function* source() { log(yield Promise.resolve('a')); try { return Promise.reject('b'); } catch (error) { yield error; } }
    const it = source();
    await Promise.all([it.next(), it.next('sent'), it.next(), it.return(Promise.resolve('c')), it.throw('d'), source().return('e')].map((each) => each.then(({ value }) => log(value), log)));
  }), 'sent@1 a@2 e@2 b@4 undefined@4 c@5 d@5');
});

test('yield* passes on next, throw and return', async () => {
  assert.strictEqual(await timeline(async (log) => {
    async function* inner() { try { yield 1; } catch (error) { yield error; } finally { await 0; log('inner'); } }
    async function* outer() { try { yield* [Promise.resolve(0)]; yield* inner(); log('never'); } finally { log('outer'); } }
    const it = outer();
    for (const [method, value] of [['next'], ['next'], ['throw', 2], ['return', 3], ['next']]) log((await it[method](value)).value);
  }), '0@3 1@8 2@11 inner@14 outer@15 3@16 undefined@17');
});

test('for await and using forget the failure of an earlier turn', async () => {
  const seen = [];
  for (const fails of [true, false]) {
    try { for await (const value of [1]) if (fails) throw value; } catch (error) { seen.push(error); }
    try { using _resource = { [Symbol.dispose]() { seen.push('disposed'); } }; if (fails) throw 2; } catch (error) { seen.push(error); }
  }
  assert.deepStrictEqual(seen, [1, 'disposed', 2, 'disposed']);
  await assert.rejects(async () => { for await (const value of 1) seen.push(value); }, TypeError);
});

test('await using disposes in reverse, and keeps both errors', async () => {
  await assert.rejects(async () => {
    await using _first = { async [Symbol.asyncDispose]() { throw 'first'; } };
    using _second = { [Symbol.dispose]() { throw 'second'; } };
  }, { name: 'SuppressedError', error: 'first', suppressed: 'second' });
});

test('yield* in a plain generator stays synchronous', async () => {
  function* inner() { return yield 1; }
  function* outer() { yield* [yield* inner(), 3]; }
  const generator = outer();
  assert.deepStrictEqual([generator.next().value, generator.next(2).value, ...generator], [1, 2, 3]);
  async function* around() { yield* [[...(function* () { yield* 'ab'; })()]]; }
  assert.deepStrictEqual(await Array.fromAsync(around()), [['a', 'b']]);
});

test('the flag v', () => {
  const matches = (pattern) => 'abc-xyz1é&😀'.match(pattern).join(' ');
  assert.strictEqual(matches(/[\p{L}--[a-y]]/gv), 'z é');
  assert.strictEqual(matches(/[[a-z]&&[^b-y]]/gv), 'a z');
  assert.strictEqual(matches(/[^[\w--\d]\-]+/gv), '1é&😀');
  assert.strictEqual(matches(/[\q{ab|abc|y}&[😀]]/gv), 'abc y & 😀');
  const emoji = ['😀', '\u2764\ufe0f', '1\ufe0f\u20e3', '👍🏽', '🇨🇭', '👩🏽\u200d💻'];
  assert.deepStrictEqual(`a1#\u2764${emoji.join('')}`.match(/\p{RGI_Emoji}/gv), emoji);
  if (!onNode) assert.throws(() => /[\q{ab|cd}--\q{ab}]/v, { name: 'SyntaxError', message: /two sets of strings is not supported/ });
});

test('the flag d', () => {
  const pattern = /(?<=(a))(?<word>b|[(])(x)?(?:c)(\2)/dg;
  const [{ indices }] = 'zabcb'.matchAll(pattern);
  assert.deepStrictEqual([...indices], [[2, 5], [1, 2], [2, 3], undefined, [4, 5]]);
  assert.deepStrictEqual([indices.groups.word, pattern.hasIndices], [[2, 3], true]);
});
