'use strict';
const assert = require('node:assert');
const EventEmitter = require('node:events');
const { test } = require('../../../../testdata/harness.js');

test('listeners run in order, and a change counts from the next event', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const last = () => calls.push('last');
  emitter.once('x', function (word) {
    calls.push(word, this === emitter);
    emitter.off('x', last).on('x', () => calls.push('new'));
  }).on('x', last).prependListener('x', () => calls.push('first'));
  assert.strictEqual(emitter.emit('x', 'once'), true);
  emitter.emit('x');
  assert.deepStrictEqual(calls, ['first', 'once', true, 'last', 'first', 'new']);
  assert.strictEqual(emitter.removeAllListeners('x').emit('x'), false);
  assert.deepStrictEqual([emitter.eventNames(), emitter._eventsCount], [[], 0]);
});

test('old-style subclasses share no listeners', () => {
  function Child() { EventEmitter.call(this); }
  Child.prototype = new EventEmitter();
  new Child().on('x', assert.fail);
  assert.strictEqual(new Child().listenerCount('x'), 0);
  const bare = Object.create(EventEmitter.prototype).on('x', assert.fail);
  assert.deepStrictEqual([bare.listeners('x'), EventEmitter.prototype.listenerCount('x')], [[assert.fail], 0]);
});

test('adding and removing are events, with the listener unwrapped', () => {
  const seen = [];
  const emitter = new EventEmitter().on('removeListener', (name, f) => seen.push(['off', name, f])).on('newListener', (name, f) => seen.push(['on', name, f]));
  emitter.once('x', assert.fail);
  assert.strictEqual(emitter.rawListeners('x')[0].listener, assert.fail);
  assert.strictEqual(emitter.listenerCount('x', assert.fail), 1);
  emitter.off('x', assert.fail);
  assert.deepStrictEqual(seen, [['on', 'x', assert.fail], ['off', 'x', assert.fail]]);
});

test('an error that nobody hears is thrown', () => {
  let monitored = 0;
  const emitter = new EventEmitter().on(EventEmitter.errorMonitor, () => monitored++);
  assert.throws(() => emitter.emit('error', new RangeError('x')), RangeError);
  assert.throws(() => emitter.emit('error', 'x'), { code: 'ERR_UNHANDLED_ERROR', message: "Unhandled error. ('x')", context: 'x' });
  assert.strictEqual(monitored, 2);
  assert.throws(() => emitter.on('x', 1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => emitter.setMaxListeners(-1), { code: 'ERR_OUT_OF_RANGE' });
});

test('too many listeners give one warning', async () => {
  process.removeAllListeners('warning');
  const emitter = new EventEmitter().setMaxListeners(1).on('x', assert.fail).on('x', assert.fail).on('x', assert.fail);
  const [warning] = await EventEmitter.once(process, 'warning');
  assert.deepStrictEqual([warning.name, warning.count, warning.emitter], ['MaxListenersExceededWarning', 2, emitter]);
});

test('a captured rejection becomes an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true }).on('x', () => Promise.reject('why'));
  emitter.emit('x');
  assert.deepStrictEqual(await EventEmitter.once(emitter, 'error'), ['why']);
});

test('once ends at the event, an error or an abort, and leaves no listener', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const wait = () => EventEmitter.once(emitter, 'x', { signal: controller.signal });
  const outcomes = [() => emitter.emit('x', 1, 2), () => emitter.emit('error', 'why'), () => controller.abort('enough')].map((end) => {
    const waiting = wait();
    end();
    return waiting;
  });
  const [heard, failed, aborted] = await Promise.allSettled(outcomes);
  assert.deepStrictEqual([heard.value, failed.reason, aborted.reason.code, aborted.reason.cause], [[1, 2], 'why', 'ABORT_ERR', 'enough']);
  assert.deepStrictEqual([emitter.eventNames(), EventEmitter.getEventListeners(controller.signal, 'abort')], [[], []]);
});

test('on yields what came before a failure, and pauses a source that runs ahead', async () => {
  const flow = [];
  const emitter = Object.assign(new EventEmitter(), { pause: () => flow.push('pause'), resume: () => flow.push('resume') });
  const events = EventEmitter.on(emitter, 'x', { highWaterMark: 1 });
  emitter.emit('x', 1);
  emitter.emit('x', 2);
  assert.deepStrictEqual([(await events.next()).value, (await events.next()).value], [[1], [2]]);
  emitter.emit('x', 3);
  emitter.emit('error', new Error('why'));
  assert.deepStrictEqual((await events.next()).value, [3]);
  await assert.rejects(events.next(), /why/);
  assert.deepStrictEqual([(await events.next()).done, flow, emitter.eventNames()], [true, ['pause', 'resume'], []]);
});
