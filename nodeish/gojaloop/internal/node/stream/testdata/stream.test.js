'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const stream = require('node:stream');
const { inherits } = require('node:util');
const { test } = require('../../../../testdata/harness.js');

const { Readable, Writable, Duplex, Transform, PassThrough } = stream;
const turn = () => new Promise(setImmediate);
const idle = (options) => new Readable({ read() {}, ...options });

function trace(emitter, names, log = []) {
  for (const name of names) emitter.on(name, (value) => log.push(value === undefined ? name : `${name} ${value.code ?? value.message ?? value}`));
  return log;
}

test('a flowing stream emits its events in order', async () => {
  const source = idle();
  source.push('a');
  const log = trace(source, ['resume', 'data', 'end', 'close']);
  process.nextTick(() => log.push('tick'));
  await turn();
  source.push('b');
  source.push(null);
  await turn();
  assert.deepStrictEqual(log, ['resume', 'data a', 'tick', 'data b', 'end', 'close']);
  assert.deepStrictEqual([source.readable, source.readableEnded, source.destroyed, source.readableAborted], [false, true, true, false]);
});

test('read takes exact sizes across chunks, and unshift gives back', () => {
  const source = idle();
  for (const chunk of ['ab', new Uint8Array([99, 100]), 'efg']) source.push(chunk);
  assert.strictEqual(String(source.read(3)), 'abc');
  source.unshift('X');
  assert.strictEqual(source.read(6), null);
  assert.strictEqual(source.readableLength, 5);
  source.push(null);
  assert.strictEqual(String(source.read(6)), 'Xdefg');
});

test('a large read raises the high-water mark, within a limit', () => {
  const source = idle({ highWaterMark: 4 });
  assert.deepStrictEqual([source.push('abc'), source.push('d')], [true, false]);
  source.read(100);
  assert.strictEqual(source.readableHighWaterMark, 128);
  assert.throws(() => source.read(2 ** 30 + 1), { code: 'ERR_OUT_OF_RANGE' });
});

test('an encoding keeps a character whole, also one that is already buffered', async () => {
  const source = idle();
  source.push(Buffer.from([0x61, 0xe2]));
  source.setEncoding('utf8');
  source.push(Buffer.from([0x82, 0xac, 0xe2]));
  source.push(null);
  assert.strictEqual((await source.toArray()).join(''), 'a€\ufffd');
});

test('object mode keeps many values of any kind in order', () => {
  const values = [0, '', false, ...Array(3000).keys()];
  const source = idle({ objectMode: true });
  for (const value of values) source.push(value);
  assert.deepStrictEqual(values.map(() => source.read()), values);
});

test('a readable listener holds the flow back until it goes', async () => {
  const source = idle();
  const listener = () => {};
  const log = trace(source.on('readable', listener), ['data']);
  source.push('a');
  await turn();
  assert.deepStrictEqual(log, []);
  source.off('readable', listener);
  await turn();
  assert.deepStrictEqual(log, ['data a']);
});

test('misuse is reported with its code', async () => {
  const cases = {
    ERR_STREAM_PUSH_AFTER_EOF: [idle(), (each) => [each.push(null), each.push('a')]],
    ERR_INVALID_ARG_TYPE: [idle(), (each) => each.push(1)],
    ERR_METHOD_NOT_IMPLEMENTED: [new Readable(), (each) => each.read()],
    ERR_STREAM_WRITE_AFTER_END: [new PassThrough(), (each) => each.end().write('a')],
    ERR_MULTIPLE_CALLBACK: [new Writable({ write(_chunk, _encoding, done) { done(); done(); } }), (each) => each.write('a')],
    ERR_STREAM_CANNOT_PIPE: [new Writable(), (each) => each.pipe(new Writable())],
  };
  for (const [code, [each, misuse]] of Object.entries(cases)) {
    misuse(each);
    assert.strictEqual((await once(each, 'error'))[0].code, code);
  }
  assert.throws(() => new Writable().write(null), { code: 'ERR_STREAM_NULL_VALUES' });
  assert.throws(() => new Writable().write('a', 'klingon'), { code: 'ERR_UNKNOWN_ENCODING' });
  assert.throws(() => new Duplex({ writableHighWaterMark: -1 }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a writable stream drains, then finishes in order', async () => {
  const log = [];
  const target = new Writable({
    highWaterMark: 2,
    write(chunk, _, done) { log.push(`write ${chunk}`); setImmediate(done); },
    final(done) { log.push('final'); done(); },
  });
  trace(target, ['drain', 'prefinish', 'finish', 'close'], log);
  assert.deepStrictEqual([target.write('a'), target.write('b', () => log.push('written'))], [true, false]);
  await once(target, 'drain');
  await once(target.end('c', () => log.push('ended')), 'close');
  assert.deepStrictEqual(log, ['write a', 'write b', 'drain', 'written', 'write c', 'final', 'prefinish', 'ended', 'finish', 'close']);
});

test('corked writes go to writev together', () => {
  const batches = [];
  const target = new Writable({ decodeStrings: false, writev(writes, done) { batches.push(writes.map(({ encoding }) => encoding)); done(); } });
  target.cork();
  target.write('a', 'latin1');
  target.write(new Uint8Array(1));
  assert.strictEqual(target.writableLength, 2);
  target.uncork();
  target.write('b');
  assert.deepStrictEqual(batches, [['latin1', 'buffer'], ['utf8']]);
});

test('a failed write fails those behind it', async () => {
  const target = new Writable({ write(_chunk, _encoding, done) { setImmediate(done, new Error('full')); } });
  const log = trace(target, ['finish', 'error', 'close']);
  for (const name of 'ab') target.write(name, (error) => log.push(`${name} ${error.message}`));
  target.end((error) => log.push(`end ${error.message}`));
  await new Promise((resolve) => target.on('close', resolve));
  assert.deepStrictEqual(log, ['a full', 'b full', 'end full', 'error full', 'close']);
});

test('construct holds writes and destroy back', async () => {
  for (const [act, next] of [[(each) => each.write('a'), 'write'], [(each) => each.destroy(), 'destroy']]) {
    const log = [];
    let open;
    act(new Writable({ construct(done) { open = done; }, write() { log.push('write'); }, destroy() { log.push('destroy'); } }));
    await turn();
    assert.deepStrictEqual(log, []);
    open();
    await turn();
    assert.deepStrictEqual(log, [next]);
  }
});

test('a signal destroys the stream', async () => {
  const controller = new AbortController();
  const source = idle({ signal: controller.signal });
  controller.abort('why');
  await assert.rejects(source.toArray(), { name: 'AbortError', cause: 'why' });
  assert.deepStrictEqual([stream.isErrored(source), stream.isReadable(source), stream.isDisturbed(source)], [true, false, true]);
});

test('a pipe goes at the pace of its slowest target, until that is unpiped', async () => {
  let made = 0;
  const source = new Readable({ objectMode: true, highWaterMark: 1, read() { this.push(made < 50 ? made++ : null); } });
  const stuck = source.pipe(new Writable({ objectMode: true, highWaterMark: 1, write() {} }));
  const all = source.pipe(new PassThrough({ objectMode: true })).toArray();
  await turn();
  assert.ok(made < 5);
  source.unpipe(stuck);
  assert.strictEqual((await all).length, 50);
  assert.deepStrictEqual([stuck.writableEnded, stuck.listenerCount('drain'), stuck.listenerCount('error')], [false, 0, 0]);
});

test('a transform waits for its reader, and flushes', async () => {
  let calls = 0;
  const twice = new Transform({ highWaterMark: 2, transform(chunk, _, done) { calls++; done(null, `${chunk}${chunk}`); }, flush(done) { done(null, '!'); } });
  twice.write('a');
  twice.write('b');
  await turn();
  assert.strictEqual(calls, 1);
  assert.strictEqual((await twice.end().toArray()).join(''), 'aabb!');
});

test('a duplex that may not be half open ends with its input', async () => {
  const duplex = new Duplex({ allowHalfOpen: false, read() { this.push(null); } });
  await once(duplex.resume(), 'finish');
  assert.ok(duplex instanceof Writable && duplex instanceof Readable);
});

test('the sides of a pair hear each other', async () => {
  const [left, right] = stream.duplexPair();
  left.end('ping');
  assert.strictEqual(String((await once(right, 'data'))[0]), 'ping');
});

test('streams can be inherited from, and wrapped, in the old way', async () => {
  function Upper() { Transform.call(this); }
  inherits(Upper, Transform);
  Upper.prototype._transform = (chunk, _, done) => done(null, String(chunk).toUpperCase());
  const old = new stream.Stream();
  const results = [old.pipe(new Upper()).toArray(), Readable({ objectMode: true }).wrap(old).toArray()];
  old.emit('data', 'a');
  old.emit('end');
  assert.deepStrictEqual((await Promise.all(results)).map(String), ['A', 'a']);
});

test('the default high-water mark can be set', () => {
  stream.setDefaultHighWaterMark(true, 3);
  assert.strictEqual(new Duplex({ readableObjectMode: true }).readableHighWaterMark, 3);
  stream.setDefaultHighWaterMark(true, 16);
});
