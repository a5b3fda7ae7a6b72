// Transform and PassThrough.
const { Duplex } = require('./duplex.js');
const { adopt, define, derive, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {import('./types.js').Options} Options */

/** The callback of a write whose output has filled the readable side. */
const heldBack = Symbol('heldBack');
/** @typedef {import('./types.js').Transform & { [heldBack]?: Callback | null }} Instance */

/**
 * @this {Instance}
 * @param {Callback} [done]
 */
function final(done) {
  /** @type {(error?: unknown, last?: unknown) => void} */
  const conclude = (error, last) => {
    if (error) {
      if (done) done(error);
      else this.destroy(error);
      return;
    }
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    done?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(conclude);
  else conclude();
}

/**
 * A stream with a _final of its own is flushed after that.
 * @this {Instance}
 */
function onPrefinish() {
  if (this._final !== final) final.call(this);
}

const Transform = /** @type {typeof import('./types.js').Transform} */ (derive(
  /** @type {(this: Instance, options?: Options) => unknown} */
  function Transform(options) {
    if (!(this instanceof Transform)) return Reflect.construct(Transform, [options]);
    options ??= {};
    if ((options.highWaterMark ?? options.readableHighWaterMark) === 0) {
      // A stream that is to buffer nothing does not buffer on its writable side either.
      options = { ...options, highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark: options.writableHighWaterMark || 0 };
    }
    Reflect.apply(Duplex, this, [options]);
    this._readableState.sync = false;
    adopt(this, options, ['transform', 'flush']);
    this.on('prefinish', onPrefinish);
    return undefined;
  },
  Duplex,
));

define(/** @type {Instance} */ (Transform.prototype), {
  _final: final,
  _transform() { throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_transform()'); },
  _write(chunk, encoding, done) {
    const output = this._readableState;
    const before = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return done(error);
      if (result !== undefined && result !== null) this.push(result);
      if (output.ended) nextTick(done); // the end of the output is to be seen before more input comes
      else if (output.length < output.highWaterMark || output.length === before || this._writableState.ended) done();
      else this[heldBack] = done;
      return undefined;
    });
  },
  _read() {
    const done = this[heldBack];
    if (!done) return;
    this[heldBack] = null;
    done();
  },
});

const PassThrough = /** @type {typeof Transform} */ (derive(
  /** @type {(this: Instance, options?: Options) => unknown} */
  function PassThrough(options) {
    return this instanceof PassThrough ? Reflect.apply(Transform, this, [options]) : Reflect.construct(PassThrough, [options]);
  },
  Transform,
));

define(PassThrough.prototype, { _transform(chunk, _, done) { done(null, chunk); } });

module.exports = { PassThrough, Transform };
