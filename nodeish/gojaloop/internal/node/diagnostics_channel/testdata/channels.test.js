'use strict';
const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const channels = require('node:diagnostics_channel');
const { test } = require('../../../../testdata/harness.js');

test('a channel is found by its name, and publishes inside its stores', () => {
  const channel = channels.channel('jobs');
  const storage = new AsyncLocalStorage();
  const seen = [];
  const subscriber = (data, name) => seen.push([data, name, storage.getStore()]);
  assert.strictEqual(channels.hasSubscribers('jobs'), false);
  channels.subscribe('jobs', subscriber);
  channel.publish(1);
  channel.bindStore(storage, (data) => data * 10);
  assert.strictEqual(channel.runStores(2, (n) => n + storage.getStore(), null, 3), 23);
  assert.deepStrictEqual(seen, [[1, 'jobs', undefined], [2, 'jobs', 20]]);
  assert.deepStrictEqual([channel.unsubscribe(subscriber), channel.unsubscribe(subscriber), channel.unbindStore(storage), channel.hasSubscribers], [true, false, true, false]);
  assert.throws(() => channels.channel(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a tracing channel reports the stages of each style of call', async () => {
  const tracing = channels.tracingChannel('work');
  const seen = [];
  const note = (stage) => [stage, (trace) => seen.push(`${stage}${trace.result ?? trace.error ?? ''}`)];
  tracing.subscribe(Object.fromEntries(['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map(note)));
  assert.strictEqual(tracing.traceSync(() => 1), 1);
  await assert.rejects(tracing.tracePromise(() => Promise.reject(2)));
  await new Promise((resolve) => { tracing.traceCallback((done) => setImmediate(done, null, 3), -1, {}, null, resolve); });
  assert.strictEqual(seen.join(' '), 'start end1 start end error2 asyncStart2 asyncEnd2 start end asyncStart3 asyncEnd3');
});
