'use strict';
const assert = require('node:assert');
const { buffer } = require('node:stream/consumers');
const web = require('node:stream/web');
const { inspect } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

const turn = () => new Promise(setImmediate);

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

function controlled(source, strategy) {
  let controller;
  const stream = new ReadableStream({ ...source, start(given) { controller = given; } }, strategy);
  return [stream, controller];
}

test('the classes are globals that check their receivers', async () => {
  for (const name of ['ReadableStream', 'ReadableStreamBYOBReader', 'TextDecoderStream']) assert.strictEqual(web[name], globalThis[name]);
  assert.throws(() => ReadableStream.prototype.locked, { code: 'ERR_INVALID_THIS' });
  await assert.rejects(WritableStream.prototype.close.call({}), { code: 'ERR_INVALID_THIS' });
  assert.throws(() => new ReadableStreamDefaultController(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
  assert.throws(() => new ReadableStream({}, { highWaterMark: -1 }), RangeError);
  assert.strictEqual(inspect(new WritableStream()), "WritableStream { locked: false, state: 'writable' }");
});

test('a source is pulled up to the mark', async () => {
  const [stream, controller] = controlled({ pull(each) { each.enqueue(new Uint8Array(4)); } }, new ByteLengthQueuingStrategy({ highWaterMark: 10 }));
  await turn();
  assert.strictEqual(controller.desiredSize, -2);
  controller.close();
  assert.throws(() => controller.enqueue(1), { code: 'ERR_INVALID_STATE' });
  assert.strictEqual((await all(stream)).length, 3);
});

test('releasing a reader fails its reads and frees the stream', async () => {
  const stream = new ReadableStream();
  const reader = stream.getReader();
  const reading = reader.read();
  assert.throws(() => stream.getReader(), TypeError);
  reader.releaseLock();
  await assert.rejects(reading, TypeError);
  await assert.rejects(reader.closed, TypeError);
  assert.strictEqual(stream.locked, false);
});

test('leaving a loop cancels the source', async () => {
  let closed = false;
  for await (const value of ReadableStream.from((function* () { try { yield 1; } finally { closed = true; } })())) if (value) break;
  assert.ok(closed);
});

test('a reader with its own buffer gets whole elements, and at least as many as it asks for', async () => {
  const [stream, controller] = controlled({ type: 'bytes' });
  const reader = stream.getReader({ mode: 'byob' });
  const view = new Uint16Array(4);
  const reading = reader.read(view, { min: 2 });
  assert.strictEqual(view.byteLength, 0);
  controller.enqueue(new Uint8Array([1, 1, 2]));
  controller.byobRequest.view.set([2, 3]);
  controller.byobRequest.respond(2);
  assert.deepStrictEqual((await reading).value, new Uint16Array([0x101, 0x202]));
  controller.close();
  assert.deepStrictEqual((await reader.read(new Uint8Array(4))).value, new Uint8Array([3]));
  assert.deepStrictEqual(await reader.read(new Uint8Array(4)), { value: new Uint8Array(0), done: true });
});

test('a byte stream allocates for a default reader', async () => {
  const stream = new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: 8,
    pull({ byobRequest }) {
      assert.throws(() => byobRequest.respond(9), RangeError);
      byobRequest.respond(3);
    },
  });
  const { value } = await stream.getReader().read();
  assert.deepStrictEqual([value.length, value.buffer.byteLength], [3, 8]);
});

test('tee feeds both branches, and cancels once both have', async () => {
  const [bytes, controller] = controlled({ type: 'bytes' });
  const [left, right] = bytes.tee();
  const reading = left.getReader({ mode: 'byob' }).read(new Uint8Array(4));
  controller.enqueue(new Uint8Array([7]));
  controller.close();
  assert.deepStrictEqual([(await reading).value, (await right.getReader().read()).value], [new Uint8Array([7]), new Uint8Array([7])]);
  let reasons;
  await Promise.all(new ReadableStream({ cancel(given) { reasons = given; } }).tee().map((branch, i) => branch.cancel(i)));
  assert.deepStrictEqual(reasons, [0, 1]);
});

test('a writer feels backpressure, and an abort waits for the write under way', async () => {
  const log = [];
  const { promise, resolve } = Promise.withResolvers();
  const writer = new WritableStream({
    write(_, { signal }) {
      signal.onabort = () => log.push('signal');
      return promise;
    },
    abort(reason) { log.push(reason); },
  }, new CountQueuingStrategy({ highWaterMark: 2 })).getWriter();
  const writes = Promise.allSettled([writer.write(1), writer.write(2)]);
  await turn();
  assert.strictEqual(writer.desiredSize, 0);
  const aborting = writer.abort('stop');
  await turn();
  assert.deepStrictEqual(log, ['signal']);
  resolve();
  await aborting;
  assert.deepStrictEqual([log, (await writes).map(({ status }) => status)], [['signal', 'stop'], ['fulfilled', 'rejected']]);
});

test('a pipe carries errors both ways, and heeds a signal', async () => {
  const log = [];
  const source = (pull) => new ReadableStream({ pull, cancel(reason) { log.push(`cancel ${reason}`); } });
  const sink = (write) => new WritableStream({ write, abort(reason) { log.push(`abort ${reason}`); } });
  await assert.rejects(source((each) => each.error('a')).pipeTo(sink()));
  await assert.rejects(source((each) => each.enqueue(1)).pipeTo(sink(() => Promise.reject('b'))));
  await assert.rejects(source().pipeTo(sink(), { signal: AbortSignal.abort('c'), preventAbort: true }));
  assert.deepStrictEqual(log, ['abort a', 'cancel b', 'cancel c']);
});

test('a transform flushes, and can stop early', async () => {
  const flushing = new TransformStream({ transform(n, each) { each.enqueue(n + 1); }, flush(each) { each.enqueue('end'); } });
  assert.deepStrictEqual(await all(ReadableStream.from([1, 2]).pipeThrough(flushing)), [2, 3, 'end']);
  const stopping = new TransformStream({ transform(n, each) { each.enqueue(n); each.terminate(); } });
  assert.deepStrictEqual(await all(ReadableStream.from([1, 2]).pipeThrough(stopping)), [1]);
});

test('text survives a cut within a character', async () => {
  const text = ReadableStream.from(['a\ud83d', '\ude00', '\ud83d']).pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream());
  assert.strictEqual((await all(text)).join(''), 'a😀\ufffd');
});

test('each format of compression goes there and back, and refuses broken input', async () => {
  const data = Buffer.alloc(200000, 'squeeze');
  for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
    const packed = await buffer(ReadableStream.from([data]).pipeThrough(new CompressionStream(format)));
    const unpack = (...chunks) => buffer(ReadableStream.from(chunks).pipeThrough(new DecompressionStream(format)));
    assert.ok(packed.length < 2000 && data.equals(await unpack(packed)));
    await assert.rejects(unpack(packed.subarray(0, -3)), TypeError);
  }
  assert.throws(() => new CompressionStream('rar'), { code: 'ERR_INVALID_ARG_VALUE' });
});
