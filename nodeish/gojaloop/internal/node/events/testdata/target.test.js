'use strict';
const assert = require('node:assert');
const { addAbortListener, once } = require('node:events');
const { inspect } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('a target calls each listener once, in order, until it is stopped', () => {
  const target = new EventTarget();
  const calls = [];
  const twice = (event) => calls.push([event.detail, event.currentTarget === target, event.eventPhase]);
  const removed = () => calls.push('removed');
  target.addEventListener('x', twice);
  target.addEventListener('x', twice);
  target.addEventListener('x', { handleEvent() { target.removeEventListener('x', removed); } }, { once: true });
  target.addEventListener('x', removed);
  target.addEventListener('x', (event) => { event.preventDefault(); event.stopImmediatePropagation(); });
  target.addEventListener('x', () => calls.push('stopped'));
  const event = new CustomEvent('x', { detail: 7, cancelable: true });
  assert.strictEqual(target.dispatchEvent(event), false);
  assert.deepStrictEqual([calls, event.target, event.currentTarget], [[[7, true, 2]], target, null]);
  assert.throws(() => target.dispatchEvent({ type: 'x' }), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => new Event(), { code: 'ERR_MISSING_ARGS' });
});

test("a listener's throw is uncaught, and the others still run", async () => {
  const target = new EventTarget();
  target.addEventListener('x', () => { throw new Error('why'); });
  const heard = once(target, 'x');
  const uncaught = once(process, 'uncaughtException');
  target.dispatchEvent(new Event('x'));
  assert.deepStrictEqual([(await heard)[0].type, (await uncaught)[0].message], ['x', 'why']);
});

test('an abort reaches followers, and listeners that others would stop', () => {
  const controller = new AbortController();
  const { signal } = controller;
  const follower = AbortSignal.any([AbortSignal.any([signal]), new AbortController().signal]);
  const target = new EventTarget();
  const calls = [];
  target.addEventListener('x', () => calls.push('never'), { signal });
  signal.onabort = (event) => { calls.push(event.isTrusted && follower.aborted); event.stopImmediatePropagation(); };
  addAbortListener(signal, () => calls.push('sure'));
  follower.addEventListener('abort', () => calls.push('follower'));
  controller.abort();
  controller.abort('again');
  target.dispatchEvent(new Event('x'));
  assert.deepStrictEqual(calls, [true, 'sure', 'follower']);
  assert.throws(() => follower.throwIfAborted(), { name: 'AbortError', code: 20, message: 'This operation was aborted' });
  assert.strictEqual(inspect(controller), 'AbortController { signal: AbortSignal { aborted: true } }');
  assert.throws(() => new AbortSignal(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
});

test('a timeout aborts with a DOMException', async () => {
  const alive = setTimeout(assert.fail, 60000);
  const signal = AbortSignal.timeout(1);
  await once(signal, 'abort');
  clearTimeout(alive);
  const { reason } = signal;
  assert.ok(reason instanceof DOMException && reason instanceof Error);
  assert.deepStrictEqual([reason.name, reason.code], ['TimeoutError', DOMException.TIMEOUT_ERR]);
  assert.deepStrictEqual([new DOMException().name, new DOMException('m', { name: 'DataCloneError', cause: 1 }).code], ['Error', 25]);
});
