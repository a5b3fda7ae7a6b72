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

/** The names of the fields are Node's, because packages read and write them. */
class State {
  /**
   * @param {import('./types.js').Options} options
   * @param {'readable' | 'writable' | undefined} side of a duplex stream, whose sides have options of their own
   */
  constructor(options, side) {
    this.objectMode = Boolean(options.objectMode || (side && options[`${side}ObjectMode`]));
    const name = side && (options.highWaterMark ?? null) === null ? /** @type {const} */ (`${side}HighWaterMark`) : 'highWaterMark';
    this.highWaterMark = options[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) throw errors().invalidValue(`options.${name}`, this.highWaterMark);
    this.defaultEncoding = checkEncoding(options.defaultEncoding ?? 'utf8');
    this.emitClose = options.emitClose !== false;
    this.autoDestroy = options.autoDestroy !== false;
    /** How much is buffered, in bytes, characters or objects. */
    this.length = 0;
    /** True while the stream is inside _read or _write, when events must wait for a later tick. */
    this.sync = true;
    this.ended = false;
    this.constructed = true;
    this.destroyed = false;
    this.closed = false;
    this.closeEmitted = false;
    /** @type {unknown} */
    this.errored = null;
    this.errorEmitted = false;
  }

  revive() {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
  }
}

module.exports = { State, getDefaultHighWaterMark, setDefaultHighWaterMark };
