// Readable. Its machinery is in read_state.js.
const { checkObject } = require('../errors/checks.js');
const { Stream } = require('./base.js');
const { begin, dispose, lifecycleMethods } = require('./lifecycle.js');
const { ReadState } = require('./read_state.js');
const { adopt, define, derive, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Readable} Instance */
/** @typedef {import('./types.js').Options} Options */

const Readable = /** @type {typeof import('./types.js').Readable} */ (derive(
  /** @type {(this: Instance, options?: Options) => unknown} */
  function Readable(options) {
    if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
    options ??= {};
    /** @type {ReadState} */
    this._readableState = new ReadState(options, this, this._writableState !== undefined);
    adopt(this, options, ['read', 'destroy', 'construct']);
    Reflect.apply(Stream, this, [options]);
    begin(this, options);
    return undefined;
  },
  Stream,
));

const emitter = Stream.prototype;

/** @param {Instance} stream */
function startFlowing(stream) {
  const state = stream._readableState;
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  state.flow();
  if (state.flowing && !state.reading) stream.read(0);
}

/**
 * Chooses the mode anew after 'readable' listeners have gone.
 * @param {Instance} stream
 */
function reviewMode(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && state.paused === false) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

/**
 * @this {Instance}
 * @param {string | symbol} name
 * @param {Function} listener
 */
function on(name, listener) {
  emitter.on.call(this, name, listener);
  const state = this._readableState;
  if (name === 'data') {
    state.dataListening = true;
    state.readableListening = this.listenerCount('readable') > 0;
    if (state.flowing !== false) this.resume();
  } else if (name === 'readable' && !state.endEmitted && !state.readableListening) {
    state.readableListening = state.needReadable = true;
    state.flowing = state.emittedReadable = false;
    if (state.length > 0) state.signalReadable();
    else if (!state.reading) nextTick(() => { this.read(0); });
  }
  return this;
}

/**
 * @this {Instance}
 * @param {string | symbol} name
 * @param {Function} listener
 */
function removeListener(name, listener) {
  emitter.removeListener.call(this, name, listener);
  if (name === 'readable') nextTick(reviewMode, this);
  else if (name === 'data') this._readableState.dataListening = this.listenerCount('data') > 0;
  return this;
}

define(Readable.prototype, lifecycleMethods);
define(Readable.prototype, {
  _read() { throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_read()'); },
  push(chunk, encoding) { return this._readableState.append(chunk, encoding); },
  unshift(chunk, encoding) { return this._readableState.prepend(chunk, encoding); },
  read(size = NaN) { return this._readableState.read(typeof size === 'number' && size !== Infinity ? Math.trunc(size) : Number.parseInt(String(size), 10)); },
  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },

  on,
  addListener: on,
  removeListener,
  off: removeListener,
  removeAllListeners(...given) {
    emitter.removeAllListeners.apply(this, given);
    if (given[0] === undefined || given[0] === 'readable') nextTick(reviewMode, this);
    return this;
  },

  isPaused() { return this._readableState.paused === true || this._readableState.flowing === false; },
  pause() {
    const state = this._readableState;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },
  resume() {
    const state = this._readableState;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) nextTick(startFlowing, this);
      state.resumeScheduled = true;
    }
    state.paused = false;
    return this;
  },

  pipe(target, options) {
    require('./pipe.js').pipe(this, Object(target), options);
    return target;
  },
  unpipe(target) {
    require('./pipe.js').unpipe(this, target);
    return this;
  },
  wrap(source) {
    require('./legacy.js').wrap(this, Object(source));
    return this;
  },
  iterator(options) {
    if (options !== undefined) checkObject(options, 'options');
    return require('./iterator.js').iterate(this, options?.destroyOnReturn !== false);
  },
  [Symbol.asyncIterator]() { return require('./iterator.js').iterate(this, true); },
  [Symbol.asyncDispose]() { return dispose(this, this.readableEnded); },

  // These are also read on the prototype and before the constructor has run, when there is no state.
  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) { if (this._readableState) this._readableState.readable = Boolean(value); },
  get readableAborted() {
    const state = this._readableState;
    return Boolean(state && state.readable !== false && (state.destroyed || state.errored) && !state.endEmitted);
  },
  get readableFlowing() { return this._readableState?.flowing; },
  set readableFlowing(value) { if (this._readableState) this._readableState.flowing = value; },
  get readableBuffer() { return this._readableState?.buffer.slice(this._readableState.bufferIndex); },
  get readableDidRead() { return this._readableState?.dataEmitted; },
  get readableEncoding() { return this._readableState?.encoding ?? null; },
  get readableEnded() { return this._readableState?.endEmitted ?? false; },
  get readableHighWaterMark() { return this._readableState?.highWaterMark; },
  get readableLength() { return this._readableState?.length; },
  get readableObjectMode() { return this._readableState?.objectMode ?? false; },
  get errored() { return this._readableState?.errored ?? null; },
  get closed() { return this._readableState?.closed ?? false; },
  get destroyed() { return this._readableState?.destroyed ?? false; },
  set destroyed(value) { if (this._readableState) this._readableState.destroyed = value; },
});

for (const name of /** @type {const} */ ([
  'compose', 'drop', 'filter', 'flatMap', 'map', 'take', 'every', 'find', 'forEach', 'reduce', 'some', 'toArray',
])) {
  // Written as a method, which has the name and refuses new.
  const { [name]: value } = {
    [name](/** @type {unknown[]} */ ...args) { return Reflect.apply(require('./operators.js')[name], undefined, [this, ...args]); },
  };
  Object.defineProperty(value, 'length', { value: 1 });
  Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
}

Object.assign(Readable, {
  ReadableState: ReadState,
  /** @type {(source: unknown, options?: Options) => Instance} */
  from: (source, options) => require('./from.js').from(Readable, source, options),
  /** @type {(source: { readableObjectMode?: boolean, objectMode?: boolean }, options?: Options) => Instance} */
  wrap: (source, options) => new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    destroy(error, done) {
      require('./status.js').tearDown(Object(source), error);
      done(error);
    },
  }).wrap(source),
  /** @type {(source: unknown, options?: Options) => Instance} */
  fromWeb: (source, options) => require('./from_web.js').readableFromWeb(source, options),
  /** @type {(source: unknown, options?: object) => object} */
  toWeb: (source, options) => require('./to_web.js').readableToWeb(source, options),
});

module.exports = { Readable };
