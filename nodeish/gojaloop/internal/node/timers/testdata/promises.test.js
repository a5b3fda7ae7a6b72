'use strict';
const assert = require('node:assert');
const { getEventListeners } = require('node:events');
const promises = require('node:timers/promises');
const { promisify } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('they fulfil with the value, and leave no listener', async () => {
  const { signal } = new AbortController();
  assert.deepStrictEqual([await promises.setTimeout(1, 'a', { signal }), await promises.setImmediate('b', { signal })], ['a', 'b']);
  assert.deepStrictEqual(getEventListeners(signal, 'abort'), []);
  assert.strictEqual(promisify(setTimeout), promises.setTimeout);
  assert.strictEqual(await promises.scheduler.yield(), undefined);
});

test('a signal rejects them, before or after the start', async () => {
  for (const start of [(o) => promises.setTimeout(1e6, 0, o), (o) => promises.setImmediate(0, o), (o) => promises.scheduler.wait(1e6, o), (o) => promises.setInterval(1e6, 0, o).next()]) {
    const controller = new AbortController();
    controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    const started = start({ signal: controller.signal });
    controller.abort('why');
    await assert.rejects(started, { name: 'AbortError', cause: 'why' });
    await assert.rejects(start({ signal: controller.signal }), { name: 'AbortError', cause: 'why' });
    for (const options of [1, { ref: 1 }, { signal: {} }]) await assert.rejects(start(options), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('an interval yields in turn until it is left', async () => {
  const iterator = promises.setInterval(1, 'tick')[Symbol.asyncIterator]();
  const results = await Promise.all([iterator.next(), iterator.next(), iterator.return('end'), iterator.next()]);
  assert.deepStrictEqual(results.map(({ value, done }) => [value, done]), [['tick', false], ['tick', false], ['end', true], [undefined, true]]);
  assert.ok(!process.getActiveResourcesInfo().includes('Timeout'));
});

test('an interval delivers the periods that passed before an abort', async () => {
  const controller = new AbortController();
  const iterator = promises.setInterval(1, 'tick', { signal: controller.signal });
  await iterator.next();
  await promises.setTimeout(1);
  await promises.setTimeout(1);
  controller.abort();
  assert.strictEqual((await iterator.next()).value, 'tick');
  await assert.rejects(async () => { for (;;) assert.strictEqual((await iterator.next()).done, false); }, { name: 'AbortError' });
});
