'use strict';
const assert = require('node:assert');
const hooks = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const { test } = require('../../../../testdata/harness.js');

const observed = (options) => new Promise((resolve) => {
  new PerformanceObserver((list, observer) => {
    observer.disconnect();
    resolve(list.getEntries());
  }).observe(options);
});

test('the clock', () => {
  assert.strictEqual(hooks.performance, performance);
  assert.ok(performance instanceof EventTarget);
  assert.ok(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000);
  assert.throws(() => new Performance(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
});

test('marks and measures', () => {
  const detail = { a: 1 };
  performance.mark('late', { startTime: 30 });
  const early = performance.mark('early', { startTime: 10, detail });
  assert.deepStrictEqual(early.toJSON(), { name: 'early', entryType: 'mark', startTime: 10, duration: 0, detail });
  assert.notStrictEqual(early.detail, detail);
  const span = (...args) => {
    const { startTime, duration } = performance.measure('span', ...args);
    return [startTime, duration];
  };
  assert.deepStrictEqual([span('early', 'late'), span({ end: 'late' }), span({ end: 'late', duration: 5 }), span({ start: 2, duration: 5 })], [[10, 20], [0, 30], [25, 5], [2, 5]]);
  assert.throws(() => span({ start: 1, end: 2, duration: 1 }), { code: 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS' });
  assert.throws(() => performance.mark('a', { startTime: -1 }), { code: 'ERR_PERFORMANCE_INVALID_TIMESTAMP' });
  assert.deepStrictEqual(performance.getEntriesByType('mark').map(({ name }) => name), ['early', 'late']);
  assert.strictEqual(performance.getEntriesByName('span').length, 4);
  performance.clearMarks('early');
  performance.clearMeasures();
  assert.throws(() => span('early'), { name: 'SyntaxError' });
  assert.deepStrictEqual(performance.getEntries().map(({ name }) => name), ['late']);
  performance.clearMarks();
});

test('an observer gets its types in one batch, and on request the earlier ones', async () => {
  performance.mark('before');
  const batches = [observed({ entryTypes: ['mark'] }), observed({ type: 'mark', buffered: true })];
  performance.mark('a');
  performance.measure('other');
  performance.mark('b');
  assert.deepStrictEqual((await Promise.all(batches)).map((entries) => entries.map(({ name }) => name)), [['a', 'b'], ['before', 'a', 'b']]);
});

test('resource timings wait for room in their buffer', async () => {
  const mark = (url) => performance.markResourceTiming({ startTime: 1, endTime: 4, encodedBodySize: 10 }, url, 'fetch', globalThis, '', {}, 200);
  performance.setResourceTimingBufferSize(1);
  const { duration, transferSize, responseStatus } = mark('first');
  assert.deepStrictEqual([duration, transferSize, responseStatus], [3, 310, 200]);
  mark('second');
  await new Promise((resolve) => {
    performance.addEventListener('resourcetimingbufferfull', () => resolve(performance.clearResourceTimings()), { once: true });
  });
  assert.deepStrictEqual(performance.getEntriesByType('resource').map(({ name }) => name), ['second']);
});

test('timerify waits for a promise', async () => {
  const histogram = hooks.createHistogram();
  const entries = observed({ type: 'function' });
  const result = performance.timerify(async function work(n) { return sleep(1, n + 1); }, { histogram })(1);
  assert.strictEqual(histogram.count, 0);
  assert.deepStrictEqual([await result, histogram.count], [2, 1]);
  assert.deepStrictEqual((await entries).map(({ name, detail }) => [name, detail]), [['work', [1]]]);
});

test('a loop that has not waited is fully used', () => {
  const before = performance.eventLoopUtilization();
  for (const start = performance.now(); performance.now() - start < 1;);
  const { idle, utilization } = performance.eventLoopUtilization(before);
  assert.deepStrictEqual([idle, utilization], [0, 1]);
});

test('histograms', () => {
  const histogram = hooks.createHistogram();
  for (const value of [2, 4, 4, 4, 5, 5, 7, 9n]) histogram.record(value);
  const { min, max, mean, stddev, count } = histogram;
  assert.deepStrictEqual([min, max, mean, stddev, count, histogram.percentile(50), histogram.percentiles.get(75)], [2, 9, 5, 2, 8, 4, 5]);
  const other = hooks.createHistogram();
  other.record(1e9);
  histogram.add(other);
  assert.ok(Math.abs(histogram.max - 1e9) < 1e6);
  histogram.reset();
  assert.strictEqual(histogram.count, 0);
  assert.throws(() => histogram.record(0), { code: 'ERR_OUT_OF_RANGE' });
});

test('monitorEventLoopDelay records while it is enabled', async () => {
  const histogram = hooks.monitorEventLoopDelay({ resolution: 1 });
  assert.deepStrictEqual([histogram.enable(), histogram.enable()], [true, false]);
  while (histogram.count === 0) await sleep(1);
  assert.deepStrictEqual([histogram.disable(), histogram.disable()], [true, false]);
  assert.ok(histogram.max > 0);
});
