// What the readable and the writable side of a stream both keep.
const { checkInteger } = require('../errors/checks.js');
const process = require('../process/index.js');
const { checkEncoding, errors } = require('./support.js');

const marks = { bytes: (process.platform === 'win32' ? 16 : 64) * 1024, objects: 16 };

/** @param {boolean} [objectMode] */
const getDefaultHighWaterMark = (objectMode) => (objectMode ? marks.objects : marks.bytes);

/**
 * @param {boolean} objectMode
 * @param {number} value
 */
function setDefaultHighWaterMark(objectMode, value) {
  checkInteger(value, 'value', 0);
  marks[objectMode ? 'objects' : 'bytes'] = value;
}

/** Stands for each list of a state until that gets an item, since an empty array costs goja half a kilobyte. */
const none = /** @type {never[]} */ (Object.freeze(/** @type {unknown} */ ([])));

/** These values are on the prototype, so that a stream pays only for those that change. */
const initial = {
  objectMode: false,
  defaultEncoding: 'utf8',
  emitClose: true,
  autoDestroy: true,
  /** How much is buffered, in bytes, characters or objects. */
  length: 0,
  /** True while the stream is inside _read or _write, when events must wait for a later tick. */
  sync: true,
  ended: false,
  constructed: true,
  destroyed: false,
  closed: false,
  closeEmitted: false,
  errored: /** @type {unknown} */ (null),
  errorEmitted: false,
};

/** The names of the fields are Node's, because packages read and write them. */
class State extends /** @type {new () => typeof initial} */ (/** @type {unknown} */ (Object)) {
  /**
   * @param {import('./types.js').Options} options
   * @param {'readable' | 'writable' | undefined} side of a duplex stream, whose sides have options of their own
   */
  constructor(options, side) {
    super();
    if (options.objectMode || (side && options[`${side}ObjectMode`])) this.objectMode = true;
    const name = side && (options.highWaterMark ?? null) === null ? /** @type {const} */ (`${side}HighWaterMark`) : 'highWaterMark';
    this.highWaterMark = options[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) throw errors().invalidValue(`options.${name}`, this.highWaterMark);
    if ((options.defaultEncoding ?? null) !== null) this.defaultEncoding = checkEncoding(/** @type {string} */ (options.defaultEncoding));
    if (options.emitClose === false) this.emitClose = false;
    if (options.autoDestroy === false) this.autoDestroy = false;
  }

  revive() {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
  }
}

Object.assign(State.prototype, initial);

module.exports = { State, none, getDefaultHighWaterMark, setDefaultHighWaterMark };
