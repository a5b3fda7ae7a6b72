// Writable. Its machinery is in write_state.js.
const { Stream } = require('./base.js');
const { begin, destroy, dispose, fail, lifecycleMethods } = require('./lifecycle.js');
const { adopt, checkEncoding, define, derive, ignore, nextTick, streamError } = require('./support.js');
const { WriteState } = require('./write_state.js');

/** @typedef {import('./types.js').Writable} Instance */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('./types.js').Callback} Callback */

const Writable = /** @type {typeof import('./types.js').Writable} */ (derive(
  /** @type {(this: Instance, options?: Options) => unknown} */
  function Writable(options) {
    if (!(this instanceof Writable) && !this?._readableState) return Reflect.construct(Writable, [options]);
    options ??= {};
    /** @type {WriteState} */
    this._writableState = new WriteState(options, this, this._readableState !== undefined);
    adopt(this, options, ['write', 'writev', 'final', 'destroy', 'construct']);
    Reflect.apply(Stream, this, [options]);
    begin(this, options);
    return undefined;
  },
  Stream,
));

// A Duplex counts as a Writable, though it inherits from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @type {(this: Function, value: Instance | undefined) => boolean} */
  value(value) {
    return Function.prototype[Symbol.hasInstance].call(this, value) || (this === Writable && value?._writableState instanceof WriteState);
  },
});

/**
 * The members that Duplex has too.
 * @type {Partial<Instance> & ThisType<Instance>}
 */
const writableMembers = {
  _write(chunk, encoding, done) {
    if (!this._writev) throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_write()');
    this._writev([{ chunk, encoding, callback: ignore }], done);
  },
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return this._writableState.write(chunk, undefined, encoding) === true;
    return this._writableState.write(chunk, encoding ?? undefined, typeof callback === 'function' ? callback : null) === true;
  },
  end(chunk, encoding, callback) {
    const state = this._writableState;
    if (typeof chunk === 'function') [chunk, callback] = [null, /** @type {Callback} */ (chunk)];
    else if (typeof encoding === 'function') callback = encoding;
    const result = chunk === null || chunk === undefined || state.write(chunk, typeof encoding === 'string' ? encoding : undefined, null);
    if (state.corked > 0) {
      state.corked = 1;
      this.uncork();
    }
    let refusal = typeof result === 'boolean' ? null : result;
    if (refusal === null && !state.ending && !state.errored) {
      state.ending = true;
      state.finishIfIdle(true);
      state.ended = true;
    } else if (typeof callback === 'function' && (state.finished || state.destroyed)) {
      refusal ??= streamError(state.finished ? 'ERR_STREAM_ALREADY_FINISHED' : 'ERR_STREAM_DESTROYED', 'end');
    }
    if (typeof callback !== 'function') return this;
    if (refusal || state.errored || state.finished) nextTick(callback, refusal ?? state.errored);
    else if (state.endCallbacks.length === 0) state.endCallbacks = [callback];
    else state.endCallbacks.push(callback);
    return this;
  },
  cork() { this._writableState.corked++; },
  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    if (!state.writing) state.flush();
  },
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = checkEncoding(typeof encoding === 'string' ? encoding.toLowerCase() : encoding);
    return this;
  },
  destroy(error, callback) {
    const state = this._writableState;
    if (state && !state.destroyed && (state.buffered.length > 0 || state.endCallbacks.length > 0)) nextTick(() => state.abandon());
    destroy.call(this, error, callback);
    return this;
  },

  // These are also read on the prototype and before the constructor has run, when there is no state.
  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending && !state.ended;
  },
  set writable(value) { if (this._writableState) this._writableState.writable = Boolean(value); },
  get writableAborted() {
    const state = this._writableState;
    return Boolean(state && state.writable !== false && (state.destroyed || state.errored) && !state.finished);
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state) && state.needDrain && !state.destroyed && !state.ending;
  },
  get writableBuffer() { return this._writableState?.getBuffer(); },
  get writableCorked() { return this._writableState?.corked ?? 0; },
  get writableEnded() { return this._writableState?.ending ?? false; },
  get writableFinished() { return this._writableState?.finished ?? false; },
  get writableHighWaterMark() { return this._writableState?.highWaterMark; },
  get writableLength() { return this._writableState?.length; },
  get writableObjectMode() { return this._writableState?.objectMode ?? false; },
};
Reflect.set(writableMembers, '_writev', null);

define(Writable.prototype, lifecycleMethods);
define(Writable.prototype, writableMembers);
define(Writable.prototype, {
  pipe() {
    fail(this, streamError('ERR_STREAM_CANNOT_PIPE'));
    return /** @type {never} */ (undefined);
  },
  [Symbol.asyncDispose]() { return dispose(this, this.writableFinished); },
  get errored() { return this._writableState?.errored ?? null; },
  get closed() { return this._writableState?.closed ?? false; },
  get destroyed() { return this._writableState?.destroyed ?? false; },
  set destroyed(value) { if (this._writableState) this._writableState.destroyed = value; },
});

Object.assign(Writable, {
  WritableState: WriteState,
  /** @type {(target: unknown, options?: Options) => Instance} */
  fromWeb: (target, options) => require('./from_web.js').writableFromWeb(target, options),
  /** @type {(target: unknown) => object} */
  toWeb: (target) => require('./to_web.js').writableToWeb(target),
});

module.exports = { Writable, writableMembers };
