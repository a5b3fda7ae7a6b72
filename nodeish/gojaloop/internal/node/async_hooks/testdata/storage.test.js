'use strict';
const assert = require('node:assert');
const { AsyncLocalStorage, AsyncResource, executionAsyncId } = require('node:async_hooks');
const { EventEmitterAsyncResource } = require('node:events');
const { test } = require('../../../../testdata/harness.js');

const storage = new AsyncLocalStorage();

test('a store follows every kind of callback, and its neighbours have their own', async () => {
  const schedulers = [process.nextTick, queueMicrotask, setImmediate, (f) => setTimeout(f, 1), (f) => require('node:fs').stat(__filename, f)];
  const job = async () => {
    const seen = [];
    for (const schedule of schedulers) seen.push(await new Promise((resolve) => { schedule(() => resolve(storage.getStore())); }), storage.getStore());
    await { then(resolve) { setImmediate(resolve); } };
    return [...new Set([...seen, storage.getStore()])];
  };
  assert.deepStrictEqual(await Promise.all([storage.run('a', job), storage.run('b', job)]), [['a'], ['b']]);
  assert.strictEqual(storage.getStore(), undefined);
});

test('run, exit, enterWith and disable', async () => {
  const other = new AsyncLocalStorage({ defaultValue: 'none', name: 'other' });
  assert.throws(() => storage.run('a', () => { throw new Error(`${storage.getStore()} ${other.getStore()}`); }), /a none/);
  assert.deepStrictEqual(storage.run('a', () => other.run('b', () => storage.exit(() => [storage.getStore(), other.getStore()]))), [undefined, 'b']);
  await null;
  other.enterWith('c');
  await null;
  assert.strictEqual(other.getStore(), 'c');
  other.disable();
  assert.notStrictEqual(other.getStore(), 'c');
});

test('snapshots, bound functions and resources keep the context that made them', () => {
  const read = () => storage.getStore();
  const [snapshot, bound, resource, emitter] = storage.run('kept', () => [
    AsyncLocalStorage.snapshot(), AsyncResource.bind(read), new AsyncResource('job'), new EventEmitterAsyncResource({ name: 'source' }),
  ]);
  storage.run('other', () => {
    const seen = [snapshot(read), bound(), resource.runInAsyncScope(read)];
    emitter.on('x', () => seen.push(read())).emit('x');
    assert.deepStrictEqual([...seen, read()], ['kept', 'kept', 'kept', 'kept', 'other']);
  });
  assert.strictEqual(resource.runInAsyncScope(executionAsyncId), resource.asyncId());
  assert.throws(() => new AsyncResource(), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('run takes back its own store and no other', () => {
  const [first, second] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
  first.run('outer', () => {
    first.run('inner', () => {
      first.enterWith('replaced');
      second.enterWith('entered');
    });
    assert.deepStrictEqual([first.getStore(), second.getStore()], ['outer', 'entered']);
  });
  assert.deepStrictEqual([first.getStore(), second.getStore()], [undefined, 'entered']);
});
