// Duplex, a Readable that has the members of Writable too.
const { Stream } = require('./base.js');
const { begin } = require('./lifecycle.js');
const { ReadState } = require('./read_state.js');
const { Readable } = require('./readable.js');
const { adopt, define, derive } = require('./support.js');
const { writableMembers } = require('./writable.js');
const { WriteState } = require('./write_state.js');

/** @typedef {import('./types.js').Duplex} Instance */
/** @typedef {import('./types.js').Options} Options */

const Duplex = /** @type {typeof import('./types.js').Duplex} */ (derive(
  /** @type {(this: Instance, options?: Options) => unknown} */
  function Duplex(options) {
    if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
    options ??= {};
    /** @type {ReadState} */
    this._readableState = new ReadState(options, this, true);
    /** @type {WriteState} */
    this._writableState = new WriteState(options, this, true);
    this.allowHalfOpen = options.allowHalfOpen !== false;
    if (options.readable === false) Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
    if (options.writable === false) Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
    adopt(this, options, ['read', 'write', 'writev', 'final', 'destroy', 'construct']);
    Reflect.apply(Stream, this, [options]);
    begin(this, options);
    return undefined;
  },
  Readable,
));

define(/** @type {object} */ (Duplex.prototype), writableMembers);
define(Duplex.prototype, {
  get destroyed() { return Boolean(this._readableState?.destroyed && this._writableState?.destroyed); },
  set destroyed(value) {
    if (this._readableState && this._writableState) this._readableState.destroyed = this._writableState.destroyed = value;
  },
});

Object.assign(Duplex, {
  /** @type {(source: unknown) => Instance} */
  from: (source) => require('./duplex_from.js').duplexFrom(source, 'body'),
  /** @type {(pair: unknown, options?: Options) => Instance} */
  fromWeb: (pair, options) => require('./from_web.js').duplexFromWeb(pair, options),
  /** @type {(duplex: unknown, options?: object) => object} */
  toWeb: (duplex, options) => require('./to_web.js').duplexToWeb(duplex, options),
});

module.exports = { Duplex };
