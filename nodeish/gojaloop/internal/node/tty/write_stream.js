// tty.WriteStream.
const binding = require('../process/binding');
const { failureOf } = require('../process/failure.js');
const { Output } = require('../process/output.js');
const { checkedTerminal } = require('./checks.js');
const { getColorDepth, hasColors } = require('./colors.js');

/** @typedef {(error?: Error | null) => void} Callback */

const readline = () => require('../readline/index.js');

class WriteStream extends Output {
  /** @type {number | undefined} */
  columns;
  /** @type {number | undefined} */
  rows;

  /** @param {number} fd */
  constructor(fd) {
    super(checkedTerminal(fd));
    const size = binding.terminalSize(fd);
    if (Array.isArray(size)) [this.columns, this.rows] = size;
  }

  _refreshSize() {
    const size = binding.terminalSize(this.fd);
    if (!Array.isArray(size)) {
      this.emit('error', failureOf(size, 'getWindowSize'));
    } else if (size[0] !== this.columns || size[1] !== this.rows) {
      [this.columns, this.rows] = size;
      this.emit('resize');
    }
  }

  getWindowSize() { return [this.columns, this.rows]; }

  /** @type {(x: number, y?: number | Callback, callback?: Callback) => boolean} */
  cursorTo(x, y, callback) { return readline().cursorTo(this, x, y, callback); }

  /** @type {(dx: number, dy: number, callback?: Callback) => boolean} */
  moveCursor(dx, dy, callback) { return readline().moveCursor(this, dx, dy, callback); }

  /** @type {(direction: number, callback?: Callback) => boolean} */
  clearLine(direction, callback) { return readline().clearLine(this, direction, callback); }

  /** @type {(callback?: Callback) => boolean} */
  clearScreenDown(callback) { return readline().clearScreenDown(this, callback); }
}
Object.assign(WriteStream.prototype, { isTTY: true, getColorDepth, hasColors });

module.exports = { WriteStream };
