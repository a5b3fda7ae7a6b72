'use strict';
const assert = require('node:assert');
const { Readable, Writable, Duplex, PassThrough, compose } = require('node:stream');
const consumers = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('../../../../testdata/harness.js');

const numbers = () => Readable.from([1, 2, 3, 4]);
const into = (list) => new Writable({ objectMode: true, write(chunk, _, done) { list.push(chunk); done(); } });
async function* double(source) { for await (const value of source) yield value * 2; }

test('finished tells an end from an early close, also afterwards', async () => {
  const whole = numbers().resume();
  await finished(whole);
  await finished(whole);
  await assert.rejects(finished(numbers().destroy()), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  await finished(new PassThrough().end('unread'), { readable: false });
  await assert.rejects(finished(new PassThrough(), { signal: AbortSignal.abort() }), { name: 'AbortError' });
  await assert.rejects(finished({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('pipeline joins stages of every kind', async () => {
  const list = [];
  await pipeline([1, 2], double, new PassThrough({ objectMode: true }), new TransformStream(), into(list));
  assert.deepStrictEqual(list, [2, 4]);
  assert.strictEqual(await pipeline(numbers(), async (source) => Readable.from(source).reduce((a, b) => a + b)), 10);
});

test('a failure anywhere in a pipeline destroys every stream', async () => {
  for (const culprit of [0, 1, 2]) {
    const stages = [new PassThrough(), new PassThrough(), new PassThrough()];
    const running = pipeline(stages);
    stages[culprit].destroy(new Error('broken'));
    await assert.rejects(running, { message: 'broken' });
    assert.ok(stages.every((stage) => stage.destroyed));
  }
});

test('the stream that pipeline returns is left to its reader', async () => {
  let output;
  assert.ifError(await new Promise((resolve) => { output = require('node:stream').pipeline(numbers(), double, resolve); }));
  assert.strictEqual(output.listenerCount('error'), 0);
  assert.deepStrictEqual(await output.toArray(), [2, 4, 6, 8]);
});

test('pipeline heeds its options', async () => {
  const target = into([]);
  await pipeline(numbers(), target, { end: false });
  assert.strictEqual(target.writable, true);
  await assert.rejects(pipeline(new PassThrough(), target, { signal: AbortSignal.abort() }), { name: 'AbortError' });
  await assert.rejects(pipeline(numbers(), () => 1), { code: 'ERR_INVALID_RETURN_VALUE' });
});

test('leaving a loop destroys the stream and closes its source, unless asked not to', async () => {
  let closed = false;
  const source = Readable.from((function* () { try { for (;;) yield 1; } finally { closed = true; } })());
  for await (const value of source.iterator({ destroyOnReturn: false })) if (value) break;
  assert.strictEqual(source.destroyed, false);
  for await (const value of source) if (value) break;
  await assert.rejects(finished(source), { name: 'AbortError' });
  assert.ok(closed);
});

test('the operators work like those of an array', async () => {
  assert.deepStrictEqual(await numbers().filter(async (n) => n > 1).map((n) => n * 10).flatMap((n) => [n, n + 1]).drop(1).take(3).toArray(), [21, 30, 31]);
  assert.deepStrictEqual(await Promise.all(['some', 'every', 'find'].map((name) => numbers()[name]((n) => n > 2))), [true, false, 3]);
  await assert.rejects(Readable.from([]).reduce(() => {}), { code: 'ERR_MISSING_ARGS' });
  await assert.rejects(numbers().forEach(() => { throw new Error('visit'); }), { message: 'visit' });
  assert.throws(() => numbers().map(() => {}, { concurrency: 0 }), { code: 'ERR_OUT_OF_RANGE' });
});

test('map keeps the order and the limit of its concurrency', async () => {
  let running = 0;
  let most = 0;
  const mapped = numbers().map(async (n) => {
    most = Math.max(most, ++running);
    for (let i = n; i < 5; i++) await new Promise(setImmediate);
    running--;
    return n;
  }, { concurrency: 2 });
  assert.deepStrictEqual([await mapped.toArray(), most], [[1, 2, 3, 4], 2]);
});

test('compose and Duplex.from make one stream of several things', async () => {
  assert.deepStrictEqual(await numbers().pipe(compose(double, double)).toArray(), [4, 8, 12, 16]);
  assert.deepStrictEqual(await Duplex.from(Promise.resolve('late')).toArray(), ['late']);
  const list = [];
  const pair = Duplex.from({ readable: numbers(), writable: into(list) });
  await finished(pair.end('in').resume());
  assert.deepStrictEqual(list, ['in']);
  assert.throws(() => compose(into([]), double), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('the consumers gather a stream', async () => {
  const split = () => Readable.from([Buffer.from([0x22, 0xe2]), Buffer.from([0x82, 0xac, 0x22])]);
  assert.strictEqual(await consumers.json(split()), '€');
  assert.strictEqual(String(await consumers.buffer(split())), '"€"');
  assert.strictEqual((await consumers.blob(split())).size, 5);
});

test('data and errors cross to the web and back', async () => {
  const duplex = Duplex.fromWeb(Duplex.toWeb(new PassThrough()));
  assert.strictEqual(await consumers.text(duplex.end('there and back')), 'there and back');
  const source = new PassThrough();
  const reading = Readable.fromWeb(Readable.toWeb(source)).toArray();
  source.destroy(new Error('lost'));
  await assert.rejects(reading, { message: 'lost' });
  const failing = Writable.toWeb(new Writable({ write(_chunk, _encoding, done) { done(new Error('full')); } }));
  await assert.rejects(pipeline(['a'], Writable.fromWeb(failing)), { message: 'full' });
});
