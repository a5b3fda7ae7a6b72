// Node's streams on top of the web's.
const { checkBoolean, checkObject } = require('../errors/checks.js');
const { webStatusOf } = require('./status.js');
const { errors, ignore, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {import('./types.js').Destroyable} Stream */
/**
 * @typedef {object} Side
 * @property {Options} methods
 * @property {(stream: Stream) => void} attach
 * @property {(error: unknown) => Promise<unknown> | undefined} release
 */

/**
 * @param {unknown} stream
 * @param {string} name
 * @param {'ReadableStream' | 'WritableStream'} type
 */
function checkKind(stream, name, type) {
  if (webStatusOf(stream)?.kind !== (type === 'ReadableStream' ? 'readable' : 'writable')) throw errors().invalidType(name, type, stream);
}

/**
 * The tick keeps what done throws from becoming a rejection.
 * @param {Promise<unknown>} promise
 * @param {Callback} done
 */
const report = (promise, done) => { promise.then(() => nextTick(done), (error) => nextTick(done, error)); };

/**
 * @param {import('../webstreams/readable.js').ReadableStream} source
 * @returns {Side}
 */
function readingSide(source) {
  const reader = /** @type {import('../webstreams/readers.js').ReadableStreamDefaultReader} */ (source.getReader());
  return {
    methods: {
      /** @this {import('./types.js').Readable} */
      read() { reader.read().then(({ done, value }) => { this.push(done ? null : value); }, (error) => { this.destroy(error); }); },
    },
    attach(stream) { reader.closed.catch((error) => { stream.destroy(error); }); },
    release: (error) => (webStatusOf(source)?.state === 'readable' ? reader.cancel(error) : undefined),
  };
}

/**
 * @param {import('../webstreams/writable.js').WritableStream} target
 * @returns {Side}
 */
function writingSide(target) {
  const writer = target.getWriter();
  return {
    methods: {
      write(chunk, _, done) { report(writer.ready.then(() => writer.write(chunk)), done); },
      writev(writes, done) { report(writer.ready.then(() => Promise.all(writes.map(({ chunk }) => writer.write(chunk)))), done); },
      final(done) { report(writer.close(), done); },
    },
    attach(stream) {
      writer.closed.then(() => {
        if (!stream._writableState?.ending) stream.destroy(streamError('ERR_STREAM_PREMATURE_CLOSE'));
      }, (error) => { stream.destroy(error); });
    },
    release(error) {
      if (webStatusOf(target)?.state !== 'writable') return undefined;
      return error ? writer.abort(error) : writer.close();
    },
  };
}

/**
 * @template {Stream} Instance
 * @param {new (options: Options) => Instance} Class
 * @param {Options} options
 * @param {() => Side[]} lock runs once the options have passed
 */
function adapt(Class, options, lock) {
  checkObject(options, 'options');
  const { highWaterMark, encoding, signal, objectMode = false, decodeStrings = true, allowHalfOpen = false } = options;
  checkBoolean(objectMode, 'options.objectMode');
  checkBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !require('../buffer/index.js').Buffer.isEncoding(encoding)) throw errors().invalidValue('options.encoding', encoding);
  const sides = lock();
  const stream = new Class(Object.assign({
    highWaterMark, encoding, signal, objectMode, decodeStrings, allowHalfOpen,
    /** @type {(error: unknown, done: Callback) => void} */
    destroy(error, done) { report(Promise.all(sides.map((side) => side.release(error))).catch(ignore), () => done(error)); },
  }, ...sides.map((side) => side.methods)));
  for (const side of sides) side.attach(stream);
  return stream;
}

/**
 * @param {unknown} source
 * @param {Options} [options]
 */
function readableFromWeb(source, options = {}) {
  checkKind(source, 'readableStream', 'ReadableStream');
  return adapt(require('./readable.js').Readable, options, () => [readingSide(Object(source))]);
}

/**
 * @param {unknown} target
 * @param {Options} [options]
 */
function writableFromWeb(target, options = {}) {
  checkKind(target, 'writableStream', 'WritableStream');
  return adapt(require('./writable.js').Writable, options, () => [writingSide(Object(target))]);
}

/**
 * @param {unknown} [pair]
 * @param {Options} [options]
 */
function duplexFromWeb(pair = {}, options = {}) {
  checkObject(pair, 'pair');
  const { readable, writable } = Object(pair);
  checkKind(readable, 'pair.readable', 'ReadableStream');
  checkKind(writable, 'pair.writable', 'WritableStream');
  return adapt(require('./duplex.js').Duplex, options, () => [writingSide(writable), readingSide(readable)]);
}

module.exports = { duplexFromWeb, readableFromWeb, writableFromWeb };
