// The web's streams on top of Node's.
const { checkObject, checkOneOf } = require('../errors/checks.js');
const web = require('../webstreams/index.js');
const { finished } = require('./finished.js');
const { has, isReadable, isWritable, tearDown } = require('./status.js');
const { bufferClass, errors, ignore } = require('./support.js');

/** @typedef {import('./types.js').Duplex} Stream */
/** @typedef {{ close(): void, error(reason: unknown): void, enqueue(chunk: unknown): void, desiredSize: number, byobRequest?: { respond(count: number): void } | null }} Controller */

/** @param {unknown} cause */
const asAbort = (cause) => (Object(cause).code === 'ERR_STREAM_PREMATURE_CLOSE' ? new (errors().AbortError)(undefined, { cause }) : cause);

/**
 * @param {unknown} given
 * @param {{ strategy?: object, type?: string }} [options]
 */
function readableToWeb(given, options = {}) {
  if (typeof Object(given)._readableState !== 'object') throw errors().invalidType('streamReadable', 'stream.Readable', given);
  checkObject(options, 'options');
  const { type } = options;
  checkOneOf(type, 'options.type', ['bytes', undefined]);
  const source = /** @type {Stream} */ (given);
  if (!isReadable(source)) {
    return new web.ReadableStream({ type, start: (/** @type {Controller} */ controller) => (source.errored ? controller.error(source.errored) : controller.close()) });
  }
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = source;
  const size = type || objectMode ? undefined : (/** @type {Uint8Array | string} */ chunk) => chunk.length;
  let cancelled = false;
  return new web.ReadableStream({
    type,
    /** @param {Controller} controller */
    start(controller) {
      source.pause();
      finished(source, { writable: false }, (error) => {
        if (cancelled) return;
        if (error) {
          controller.error(asAbort(error));
        } else {
          controller.close();
          controller.byobRequest?.respond(0);
        }
      });
      source.on('data', (/** @type {unknown} */ chunk) => {
        if (cancelled) return;
        // A copy, since the reader may take away memory that other Buffers share.
        controller.enqueue(chunk instanceof bufferClass() && (type || !objectMode) ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) source.pause();
      });
    },
    pull() { source.resume(); },
    /** @param {unknown} reason */
    cancel(reason) {
      cancelled = true;
      tearDown(source, reason);
    },
  }, options.strategy ?? { highWaterMark, size });
}

/** @param {unknown} given */
function writableToWeb(given) {
  if (!has(given, 'write') || !has(given, 'on')) throw errors().invalidType('streamWritable', 'stream.Writable', given);
  const target = /** @type {Stream} */ (given);
  if (!isWritable(target)) {
    const closed = new web.WritableStream();
    closed.close();
    return closed;
  }
  /**
   * The write that waits for 'drain', or the close that waits for 'finish'.
   * @type {PromiseWithResolvers<void> | undefined}
   */
  let pending;
  const { writableObjectMode: objectMode, writableHighWaterMark: highWaterMark } = target;
  return new web.WritableStream({
    /** @param {Controller} controller */
    start(controller) {
      target.on('drain', () => pending?.resolve());
      finished(target, { readable: false }, (error) => {
        if (error) pending?.reject(asAbort(error));
        else pending?.resolve();
        if (error || !pending) controller.error(asAbort(error) ?? new (errors().AbortError)());
      });
    },
    /** @param {unknown} chunk */
    write(chunk) {
      pending = undefined;
      target.write(!objectMode && chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : chunk);
      return target.writableNeedDrain ? (pending = Promise.withResolvers()).promise : undefined;
    },
    close() {
      if (target.writableEnded) return undefined;
      pending = Promise.withResolvers();
      target.end();
      return pending.promise;
    },
    /** @param {unknown} reason */
    abort(reason) { tearDown(target.on('error', ignore), reason); },
  }, { highWaterMark, size: objectMode ? undefined : (/** @type {unknown} */ chunk) => Object(chunk).byteLength ?? Object(chunk).length ?? 1 });
}

/**
 * @param {unknown} duplex
 * @param {{ readableType?: string, type?: string }} [options]
 */
function duplexToWeb(duplex, options = {}) {
  const { _readableState: reading, _writableState: writing } = Object(duplex);
  if (typeof reading !== 'object' || typeof writing !== 'object') throw errors().invalidType('duplex', 'stream.Duplex', duplex);
  checkObject(options, 'options');
  if (options.readableType === undefined && options.type !== undefined) {
    require('../process/index.js').emitWarning("Passing 'options.type' to Duplex.toWeb() is deprecated. To specify the ReadableStream type, use 'options.readableType'.", 'DeprecationWarning', 'DEP0201');
  }
  return { writable: writableToWeb(duplex), readable: readableToWeb(duplex, { type: options.readableType ?? options.type }) };
}

module.exports = { duplexToWeb, readableToWeb, writableToWeb };
