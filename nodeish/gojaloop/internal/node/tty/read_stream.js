// tty.ReadStream.
const binding = require('../process/binding');
const { failureOf } = require('../process/failure.js');
const { Input, native } = require('../process/input.js');
const { checkedTerminal } = require('./checks.js');

class ReadStream extends Input {
  isRaw = false;
  isTTY = true;

  /**
   * @param {number} fd
   * @param {object} [options]
   */
  constructor(fd, options) {
    super(checkedTerminal(fd), { highWaterMark: 0, ...options }); // keys that nobody has asked for stay with the terminal
  }

  /** @param {unknown} mode */
  setRawMode(mode) {
    const error = binding.setRawMode(this[native], Boolean(mode));
    if (error === null) this.isRaw = Boolean(mode);
    else this.emit('error', failureOf(error, 'setRawMode'));
    return this;
  }
}

module.exports = { ReadStream };
