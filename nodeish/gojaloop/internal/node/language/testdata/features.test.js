'use strict';
const assert = require('node:assert');
const { types } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('Array.fromAsync', async () => {
  assert.deepStrictEqual(await Array.fromAsync([Promise.resolve(1), 2], async (n, i) => n + i), [1, 3]);
  assert.deepStrictEqual(await Array.fromAsync({ length: 1, 0: Promise.resolve('a') }), ['a']);
  let closed = 0;
  const counter = (n = 0) => ({ [Symbol.asyncIterator]: () => ({ next: async () => ({ value: n, done: ++n > 2 }), return: async () => ({ done: ++closed }) }) });
  assert.deepStrictEqual(await Array.fromAsync(counter()), [0, 1]);
  await assert.rejects(Array.fromAsync(counter(), () => { throw new RangeError(); }), RangeError);
  assert.strictEqual(closed, 1);
  await assert.rejects(Array.fromAsync(null), TypeError);
});

test('Promise.any explains itself', () => assert.rejects(Promise.any([Promise.reject(1)]), { message: 'All promises were rejected', errors: [1] }));

test('weak references to what is alive', () => {
  for (const target of [{}, Symbol('s')]) assert.strictEqual(new WeakRef(target).deref(), target);
  for (const target of [1, Symbol.for('s')]) assert.throws(() => new WeakRef(target), TypeError);
  const registry = new FinalizationRegistry(() => {});
  registry.register(registry, 1, test);
  assert.deepStrictEqual([registry.unregister(test), registry.unregister(test)], [true, false]);
  assert.throws(() => registry.register(test, test), TypeError);
});

test('stacks of disposers', async () => {
  const order = [];
  const stack = new DisposableStack();
  stack.use({ [Symbol.dispose]() { throw new Error('last'); } });
  stack.adopt('adopted', (value) => order.push(value));
  stack.defer(() => { throw new Error('first'); });
  const moved = stack.move();
  assert.throws(() => stack.defer(() => {}), ReferenceError);
  assert.throws(() => moved.dispose(), (error) => error instanceof SuppressedError && error.error.message === 'last' && error.suppressed.message === 'first');
  const later = new AsyncDisposableStack();
  later.use({ [Symbol.dispose]: () => order.push('sync') });
  later.use({ [Symbol.asyncDispose]: async () => order.push(await 'async') });
  await later.disposeAsync();
  assert.deepStrictEqual([order, later.disposed], [['adopted', 'async', 'sync'], true]);
});

test('structuredClone copies each kind, and keeps what is shared', () => {
  const buffer = new Uint8Array([1, 2, 3, 4]).buffer;
  const value = {
    map: new Map([[{}, new Set([1n])]]), date: new Date(1), regexp: /a/gi, boxed: Object('s'), sparse: Object.assign([], { 2: 1, name: 'n' }),
    bytes: new Uint8Array(buffer, 1, 2), view: new DataView(buffer), error: new RangeError('r', { cause: [1] }),
  };
  value.self = value;
  const copy = structuredClone(value);
  assert.deepStrictEqual(copy, value);
  for (const key of Object.keys(value)) assert.notStrictEqual(copy[key], value[key]);
  assert.ok(copy.self === copy && copy.bytes.buffer === copy.view.buffer && copy.view.buffer !== buffer);
  assert.deepStrictEqual(structuredClone(new (class { a = 1; })()), { a: 1 });
});

test('structuredClone transfers, and refuses', () => {
  const buffer = new Uint8Array([7]).buffer;
  for (const bad of [() => {}, Symbol('s'), new WeakMap(), Promise.resolve(), new Proxy({}, {})]) {
    assert.throws(() => structuredClone([bad], { transfer: [buffer] }), { name: 'DataCloneError' });
  }
  assert.throws(() => structuredClone(1, { transfer: [{}] }), { name: 'DataCloneError' });
  assert.deepStrictEqual([new Uint8Array(structuredClone(buffer, { transfer: [buffer] }))[0], buffer.detached], [7, true]);
});

test('shared memory', () => {
  const memory = new SharedArrayBuffer(8);
  assert.deepStrictEqual([types.isSharedArrayBuffer(memory), types.isArrayBuffer(memory), memory instanceof ArrayBuffer, memory.slice(2).byteLength], [true, false, false, 6]);
  const cells = new Int32Array(memory);
  assert.deepStrictEqual([Atomics.store(cells, 1, 5), Atomics.add(cells, 1, 2), Atomics.compareExchange(cells, 1, 7, 9), Atomics.load(cells, 1)], [5, 5, 7, 9]);
  assert.deepStrictEqual([Atomics.wait(cells, 1, 0), Atomics.wait(cells, 0, 0, 1), Atomics.notify(cells, 0)], ['not-equal', 'timed-out', 0]);
  assert.throws(() => Atomics.load(cells, 2), RangeError);
  assert.throws(() => Atomics.load(new Float32Array(1), 0), TypeError);
});

test('structuredClone refuses what is marked as uncloneable', () => {
  const { markAsUncloneable, MessagePort: Port } = require('node:worker_threads');
  const marked = {};
  [marked, 1, null].forEach((value) => markAsUncloneable(value));
  assert.throws(() => structuredClone([marked]), { name: 'DataCloneError' });
  assert.strictEqual(MessagePort, Port);
});
