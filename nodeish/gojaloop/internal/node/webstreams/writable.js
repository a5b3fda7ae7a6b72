// WritableStream, its writer and its controller.
const { illegalConstructor, invalidType, invalidValue } = require('../errors/index.js');
const { Sink, WriteLock } = require('./sink.js');
const { algorithmOf, attach, attempt, dictionary, faceFor, ignore, invalidState, methodOf, publish, reportStatus, strategyOf, unwrapper } = require('./support.js');

const sinkOf = unwrapper(Sink, 'WritableStream');
const controlledOf = unwrapper(Sink, 'WritableStreamDefaultController');
const lockOf = unwrapper(WriteLock, 'WritableStreamDefaultWriter');

/** @param {unknown} stream */
function unlocked(stream) {
  const sink = sinkOf(stream);
  if (sink.lock !== null) throw invalidState('WritableStream is locked');
  return sink;
}

/** @param {unknown} writer */
function held(writer) {
  const { sink } = lockOf(writer);
  if (sink === null) throw invalidState('Writer is not bound to a WritableStream');
  return sink;
}

class WritableStreamDefaultController {
  constructor() { throw illegalConstructor(); }
  get signal() { return controlledOf(this).aborter.signal; }
  /** @param {unknown} [reason] */
  error(reason = undefined) { controlledOf(this).error(reason); }
}

class WritableStreamDefaultWriter {
  /** @param {unknown} stream */
  constructor(stream) { attach(this, new WriteLock(sinkOf(stream, 'stream'))); }
  get closed() { return attempt(() => lockOf(this).closed.promise); }
  get desiredSize() { return held(this).desiredSize; }
  get ready() { return attempt(() => lockOf(this).ready.promise); }
  /** @param {unknown} [reason] */
  abort(reason = undefined) { return attempt(() => held(this).abort(reason)); }
  close() { return attempt(() => held(this).close()); }
  releaseLock() { lockOf(this).release(); }
  /** @param {unknown} [chunk] */
  write(chunk = undefined) { return attempt(() => held(this).write(chunk)); }
}

class WritableStream {
  /**
   * @param {unknown} [underlying]
   * @param {unknown} [strategy]
   */
  constructor(underlying = {}, strategy = undefined) {
    if (underlying === null) throw invalidType('sink', 'object', underlying);
    const methods = dictionary(underlying, 'sink');
    const sink = new Sink(strategyOf(strategy, 1));
    if (methods.type !== undefined) throw invalidValue('type', methods.type, undefined, RangeError);
    const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((name) => methodOf(methods, `sink.${name}`));
    const controller = faceFor(WritableStreamDefaultController, sink);
    attach(this, sink);
    sink.start({ start: () => start?.(controller), write: algorithmOf((chunk) => write?.(chunk, controller)), close: algorithmOf(close), abort: algorithmOf(abort) });
  }

  get locked() { return sinkOf(this).lock !== null; }
  /** @param {unknown} [reason] */
  abort(reason = undefined) { return attempt(() => unlocked(this).abort(reason)); }
  close() { return attempt(() => unlocked(this).close()); }
  getWriter() {
    sinkOf(this);
    return new WritableStreamDefaultWriter(this);
  }
}

Object.defineProperty(WritableStream.prototype, Symbol.for('gojaloop.transfer'), {
  value() {
    unlocked(this);
    const { readable, writable } = new (require('./transform.js').TransformStream)();
    readable.pipeTo(this).catch(ignore);
    return writable;
  },
});
publish(WritableStreamDefaultController, []);
publish(WritableStreamDefaultWriter, (writer) => {
  const { closed, ready, sink } = lockOf(writer);
  return { close: closed.promise, ready: ready.promise, desiredSize: sink?.desiredSize };
});
publish(WritableStream, (stream) => ({ locked: sinkOf(stream).lock !== null, state: sinkOf(stream).state }));
reportStatus(WritableStream, (stream) => {
  const sink = sinkOf(stream);
  return { kind: 'writable', state: sink.state, closed: () => sink.settled.promise, fail: (reason) => sink.error(reason) };
});

module.exports = { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter, sinkOf };
