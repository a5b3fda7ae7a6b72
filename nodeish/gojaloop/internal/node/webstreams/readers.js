// The readers of a ReadableStream, and its async iterator.
const { checkNumber } = require('../errors/checks.js');
const { invalidValue, outOfRange } = require('../errors/index.js');
const { ByteSource } = require('./byte_source.js');
const { Lock, Source } = require('./source.js');
const { attach, attempt, dictionary, invalidState, publish, unwrapper } = require('./support.js');

/** @typedef {{ value: unknown, done: boolean }} Result */

class DefaultLock extends Lock {}
class ByobLock extends Lock {}

const sourceOf = unwrapper(Source, 'ReadableStream');
const defaultOf = unwrapper(DefaultLock, 'ReadableStreamDefaultReader');
const byobOf = unwrapper(ByobLock, 'ReadableStreamBYOBReader');

/** @param {Lock} lock */
function held({ source }) {
  if (source === null) throw invalidState('The reader is not attached to a stream');
  return source;
}

/**
 * @param {(request: import('./source.js').Request) => void} ask
 * @returns {Promise<Result>}
 */
const resultOf = (ask) => new Promise((resolve, reject) => {
  ask({ chunk: (value) => resolve({ value, done: false }), close: (value) => resolve({ value, done: true }), error: reject });
});

class ReadableStreamDefaultReader {
  /** @param {unknown} stream */
  constructor(stream) { attach(this, new DefaultLock(sourceOf(stream, 'stream'))); }
  read() { return resultOf((request) => held(defaultOf(this)).read(request)); }
  releaseLock() { defaultOf(this).release(); }
  get closed() { return attempt(() => defaultOf(this).closed.promise); }
  /** @param {unknown} [reason] */
  cancel(reason = undefined) { return attempt(() => held(defaultOf(this)).cancel(reason)); }
}

class ReadableStreamBYOBReader {
  /** @param {unknown} stream */
  constructor(stream) {
    const source = sourceOf(stream, 'stream');
    if (source.lock === null && !(source instanceof ByteSource)) throw invalidValue('stream', stream, 'must be a byte stream');
    attach(this, new ByobLock(source, true));
  }

  /**
   * @param {ArrayBufferView} view
   * @param {{ min?: number }} [options]
   */
  read(view, options = undefined) {
    return resultOf((request) => {
      const lock = byobOf(this);
      /** @type {(view: unknown, name: string) => void} */
      const check = require('./controllers.js').checkOwnView;
      check(view, 'view');
      if (view.byteLength === 0) throw invalidState('View or Viewed ArrayBuffer is zero-length or detached');
      const { min = 1 } = dictionary(options, 'options');
      checkNumber(min, 'options.min');
      if (!Number.isInteger(min) || min <= 0) throw invalidValue('options.min', min, 'must be an integer greater than 0');
      if (min > (Object(view).length ?? view.byteLength)) throw outOfRange('options.min', '<= view.length', min);
      /** @type {ByteSource} */ (held(lock)).readInto(view, min, request);
    });
  }

  releaseLock() { byobOf(this).release(); }
  get closed() { return attempt(() => byobOf(this).closed.promise); }
  /** @param {unknown} [reason] */
  cancel(reason = undefined) { return attempt(() => held(byobOf(this)).cancel(reason)); }
}

publish(ReadableStreamDefaultReader, (reader) => ({ readRequests: defaultOf(reader).requests.length, close: defaultOf(reader).closed.promise }));
publish(ReadableStreamBYOBReader, (reader) => ({ readIntoRequests: byobOf(reader).requests.length, close: byobOf(reader).closed.promise }));

/**
 * @param {Source} source
 * @param {boolean} preventCancel
 * @returns {AsyncIterableIterator<unknown>}
 */
function iterate(source, preventCancel) {
  const lock = new Lock(source);
  /** @type {Promise<unknown> | undefined} */
  let latest;
  /**
   * @param {() => Promise<Result>} step runs once the steps before it have ended
   * @param {Promise<unknown>} [first] what it waits for if there are none
   */
  const inTurn = (step, first) => latest = (latest ?? first)?.then(step, step) ?? step();
  return Object.assign(Object.create(require('../module/generators.js').AsyncIteratorPrototype), {
    next: () => inTurn(() => resultOf((request) => {
      if (lock.source === null) return request.close();
      return source.read({
        chunk: request.chunk,
        close() {
          lock.release();
          request.close();
        },
        error(reason) {
          lock.release();
          request.error(reason);
        },
      });
    }), Promise.resolve()), // the first read lets a new source start
    return: (/** @type {unknown} */ value) => inTurn(async () => {
      const cancelling = lock.source !== null && !preventCancel && source.cancel(value);
      lock.release();
      await cancelling;
      return { value, done: true };
    }),
  });
}

module.exports = { ReadableStreamBYOBReader, ReadableStreamDefaultReader, iterate, sourceOf };
