// The stream classes. They are plain functions, since packages subclass them with call.
const { Buffer } = require('../buffer/buffer.js');
const { Transform, finished } = require('../stream/index.js');
const { define, derive, nextTick } = require('../stream/support.js');
const { constants } = require('./constants.js');
const { Handle } = require('./handle.js');
const { numberOf, settingsOf } = require('./options.js');

/** @typedef {import('../stream/types.js').Callback} Callback */
/** @typedef {import('./options.js').Options} Options */

/** What takes the next step, once the output so far has been read. */
const waiting = Symbol('waiting');
const settings = Symbol('settings');

/**
 * @typedef {import('../stream/types.js').Transform & {
 *   _handle: Handle | null, _closed: boolean, _level: number, _strategy: number, bytesWritten: number,
 *   [waiting]: (() => void) | null, [settings]: import('./options.js').Settings,
 *   flush(kind?: number | Callback, callback?: Callback): void,
 *   params(level: unknown, strategy: unknown, callback?: Callback): void,
 *   reset(): void,
 *   close(callback?: Callback): void,
 *   _processChunk(chunk: Uint8Array, kind: number, callback?: Callback): Uint8Array | undefined,
 * }} Engine
 */

/**
 * The empty chunks that stand for a flush among the writes, and their kinds.
 * @type {WeakMap<Uint8Array, number>}
 */
const flushMarks = new WeakMap();

/** @param {Engine} engine */
function handleOf(engine) {
  if (!engine._handle) throw require('../errors/index.js').codedError(Error, 'ERR_INTERNAL_ASSERTION', 'zlib binding closed');
  return engine._handle;
}

/** @param {Engine} engine */
function release(engine) {
  engine._handle?.close();
  engine._handle = null;
}

/**
 * Pushes all that input yields, no faster than it is read.
 * @type {(engine: Engine, input: Uint8Array, flush: number, done: Callback) => void}
 */
function pump(engine, input, flush, done) {
  const handle = handleOf(engine);
  const { chunkSize } = handle.settings;
  /** @type {(error: unknown, progress: import('./binding').Progress) => void} */
  const next = (error, progress) => {
    if (engine.destroyed) return done();
    if (error) return done(error);
    const [output, used, more, surplus] = progress;
    const size = output.byteLength;
    engine.bytesWritten += used;
    let hasRoom = true;
    for (let at = 0; at < size && !engine.destroyed; at += chunkSize) hasRoom = engine.push(Buffer.from(output, at, Math.min(chunkSize, size - at)));
    if (engine.destroyed) return done();
    if (surplus) engine.push(null);
    if (!more) return done();
    if (hasRoom) return handle.step(next);
    engine[waiting] = () => (engine.destroyed ? done() : handle.step(next));
    return undefined;
  };
  handle.step(next, input, flush);
}

/** @param {Engine} engine */
function proceed(engine) {
  const step = engine[waiting];
  engine[waiting] = null;
  step?.();
}

function ZlibBase() {}
derive(ZlibBase, Transform);

define(/** @type {Engine} */ (ZlibBase.prototype), {
  get _closed() { return !this._handle; },
  get _level() { return this[settings].level; },
  get _strategy() { return this[settings].strategy; },

  _transform(chunk, _, done) {
    const input = /** @type {Uint8Array} */ (chunk);
    const handle = handleOf(this);
    const isLast = this.writableEnded && this.writableLength === input.length;
    pump(this, input, isLast ? handle.lastFlush : handle.flushOf(flushMarks.get(input) ?? this[settings].flush), done);
  },

  _flush(done) { pump(this, new Uint8Array(0), handleOf(this).lastFlush, done); },

  _read(size) {
    if (this[waiting]) proceed(this);
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, done) {
    release(this);
    proceed(this);
    done(error);
  },

  // Packages such as minizlib call this, and keep the handle open by replacing its close.
  _processChunk(chunk, kind, callback) {
    const handle = handleOf(this);
    if (typeof callback === 'function') {
      pump(this, chunk, handle.flushOf(kind), callback);
      return undefined;
    }
    try {
      return handle.convertSync(chunk, handle.flushOf(kind));
    } finally {
      this.bytesWritten = handle.used;
      release(this);
    }
  },

  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { kinds, full } = this[settings].flushes;
    const chosen = numberOf(kind, 'kind', 0, kinds.length - 1, full);
    if (this.writableFinished) {
      if (callback) nextTick(callback);
    } else if (this.writableEnded) {
      if (callback) this.once('end', callback);
    } else {
      const mark = Buffer.alloc(0);
      flushMarks.set(mark, chosen);
      this.write(mark, callback);
    }
  },

  params(level, strategy, callback) {
    const { format, level: oldLevel, strategy: oldStrategy } = this[settings];
    const newLevel = numberOf(level, 'level', -1, 9, oldLevel);
    const newStrategy = numberOf(strategy, 'strategy', 0, 4, oldStrategy);
    if (format === 'brotli' || format === 'zstd' || (newLevel === oldLevel && newStrategy === oldStrategy)) {
      if (callback) nextTick(callback);
      return;
    }
    this.flush(constants.Z_SYNC_FLUSH, () => {
      if (this.destroyed) return;
      handleOf(this).params(newLevel, newStrategy);
      callback?.();
    });
  },

  reset() { handleOf(this).reset(); },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});

/**
 * @param {string} name
 * @param {import('./binding').Format} format
 * @param {boolean} compresses
 */
function makeClass(name, format, compresses) {
  /** @type {(this: Engine, options?: Options) => unknown} */
  const Class = function (options) {
    if (!(this instanceof Class)) return Reflect.construct(Class, [options]);
    const chosen = settingsOf(format, compresses, options ?? {});
    Reflect.apply(Transform, this, [{ ...options, flush: undefined, encoding: null, objectMode: false, writableObjectMode: false, decodeStrings: true }]);
    this[settings] = chosen;
    this[waiting] = null;
    this._handle = new Handle(chosen);
    this.bytesWritten = 0;
    return undefined;
  };
  Object.defineProperty(Class, 'name', { value: name });
  return /** @type {new (options?: Options) => Engine} */ (derive(Class, ZlibBase));
}

module.exports = { makeClass };
