// The module readline/promises.
const { checkBoolean, checkInteger } = require('../errors/checks.js');
const { isWritable } = require('../stream/status.js');
const { errors, nextTick } = require('../stream/support.js');
const { codes } = require('./cursor.js');
const { BaseInterface, question } = require('./interface.js');

class Interface extends BaseInterface {}
Object.defineProperty(Interface.prototype, 'question', { value: question, writable: true, configurable: true });

/** @param {import('./interface.js').Arguments} args */
function createInterface(...args) { return new Interface(...args); }

/** Collects movements of the cursor, to send them at once. */
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  /**
   * @param {import('./types.js').Output} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options = undefined) {
    if (!isWritable(stream)) throw errors().invalidType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    checkBoolean(this.#autoCommit, 'options.autoCommit');
  }

  /** @param {string} code */
  #add(code) {
    if (!this.#autoCommit) this.#pending += code;
    else if (code !== '') nextTick(() => { this.#stream.write(code); });
    return this;
  }

  /**
   * @param {number} x
   * @param {number | null} [y]
   */
  cursorTo(x, y = undefined) {
    checkInteger(x, 'x');
    checkInteger(y ?? 0, 'y');
    return this.#add(codes.cursorTo(x, y ?? undefined));
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    checkInteger(dx, 'dx');
    checkInteger(dy, 'dy');
    return this.#add(codes.moveCursor(dx, dy));
  }

  /** @param {number} direction */
  clearLine(direction) {
    checkInteger(direction, 'dir', -1, 1);
    return this.#add(codes.clearLine(direction));
  }

  clearScreenDown() { return this.#add(codes.clearScreenDown()); }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => { this.#stream.write(text, resolve); });
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface };
