// The JavaScript halves of streams that cross to or from Go. Each function takes the calls that
// go to Go, and returns those that Go makes.
const { Buffer } = require('../buffer/index.js');
const { invalidType } = require('../errors/index.js');
const streams = require('../stream/index.js');

/** @typedef {import('../stream/types.js').Callback} Callback */
/** @typedef {import('../stream/types.js').Duplex} Duplex */
/** @typedef {{ readable: boolean, writable: boolean }} Sides */

/**
 * @typedef {object} GoStream
 * @property {() => void} read
 * @property {(bytes: unknown) => unknown} write returns an error, or whether there is room for more
 * @property {() => boolean} end returns whether the stream has finished already
 * @property {(error: unknown) => void} destroy
 */

/** @param {GoStream & Sides} go */
function toScript(go) {
  /** @type {Callback | undefined} */
  let waiting;
  /** @type {(outcome: unknown, done: Callback) => void} */
  const answer = (outcome, done) => {
    if (outcome === false) waiting = done;
    else done(outcome === true ? null : outcome);
  };
  const Kind = go.readable && go.writable ? streams.Duplex : go.readable ? streams.Readable : streams.Writable;
  const stream = /** @type {Duplex} */ (new Kind({
    read: () => go.read(),
    write: (chunk, _encoding, done) => answer(go.write(chunk), done),
    final: (done) => answer(go.end(), done),
    destroy(error, done) {
      go.destroy(error);
      done(error);
    },
  }));
  return {
    stream,
    push: (/** @type {ArrayBuffer | null} */ bytes) => stream.push(bytes && Buffer.from(bytes)),
    proceed() {
      const done = waiting;
      waiting = undefined;
      done?.();
    },
    destroy: (/** @type {unknown} */ error) => stream.destroy(error),
  };
}

/**
 * @typedef {object} GoFeed
 * @property {(bytes: Uint8Array) => boolean} push
 * @property {() => void} end
 * @property {() => void} proceed answers a write or an end
 * @property {(error: unknown) => void} fail
 */

/** @param {GoFeed & Sides} go @param {Duplex} stream */
function fromScript(go, stream) {
  if (go.readable && typeof stream?.pipe !== 'function') throw invalidType('stream', ['Readable'], stream);
  if (go.writable && typeof stream?.write !== 'function') throw invalidType('stream', ['Writable'], stream);
  let isListening = false;
  /** @type {Callback} */
  const proceed = (error) => (error ? go.fail(error) : go.proceed());
  /** @param {unknown} chunk */
  const push = (chunk) => {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk, stream.readableEncoding ?? 'utf8') : chunk;
    if (!(bytes instanceof Uint8Array)) go.fail(invalidType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk));
    else if (!go.push(bytes)) stream.pause();
  };
  if (go.readable) streams.finished(stream, { writable: false }, (/** @type {unknown} */ error) => (error ? go.fail(error) : go.end()));
  if (go.writable) streams.finished(stream, { readable: false }, (/** @type {unknown} */ error) => error && go.fail(error));
  return {
    read() {
      if (!isListening) stream.on('data', push);
      isListening = true;
      stream.resume();
    },
    write: (/** @type {ArrayBuffer} */ bytes) => stream.write(Buffer.from(bytes), proceed),
    end: () => (stream.writableFinished ? go.proceed() : stream.end(proceed)),
    destroy: (/** @type {unknown} */ error) => stream.destroy(error),
  };
}

module.exports = { toScript, fromScript };
