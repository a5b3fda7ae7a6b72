'use strict';
const assert = require('node:assert');
const timers = require('node:timers');
const { test } = require('../../../../testdata/harness.js');

test('a callback gets its handle and its arguments', async () => {
  for (const start of [(f) => setTimeout(f, 1, 'a', 'b'), (f) => setImmediate(f, 'a', 'b')]) {
    let handle;
    const [self, args] = await new Promise((resolve) => { handle = start(function (...given) { resolve([this, given]); }); });
    assert.strictEqual(self, handle);
    assert.deepStrictEqual(args, ['a', 'b']);
    assert.strictEqual(handle._destroyed, true);
  }
  assert.strictEqual(timers.setTimeout, setTimeout);
  assert.throws(() => setInterval('code', 1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('every way to clear works', async () => {
  const fired = [];
  const ways = [clearTimeout, clearInterval, (t) => clearTimeout(Number(t)), (t) => clearTimeout(`${t}`), (t) => t.close(), (t) => t[Symbol.dispose]()];
  ways.forEach((clear, i) => clear(setTimeout(() => fired.push(i), 1)));
  clearImmediate(setImmediate(() => fired.push('immediate')));
  for (const other of [undefined, null, {}, 'a']) for (const clear of [clearTimeout, clearImmediate]) clear(other);
  await timers.promises.setTimeout(1);
  await timers.promises.setImmediate();
  assert.deepStrictEqual(fired, []);
});

test('refresh re-arms a timeout that has fired', () => new Promise((resolve) => {
  let calls = 0;
  const timer = setTimeout(() => (++calls === 2 ? resolve() : setImmediate(() => timer.refresh())), 1);
}));

test('an immediate has no reference once it has run', async () => {
  const immediate = setImmediate(() => {});
  assert.deepStrictEqual([immediate.unref().hasRef(), immediate.ref().hasRef()], [false, true]);
  await timers.promises.setImmediate();
  assert.strictEqual(immediate.ref().hasRef(), false);
});
