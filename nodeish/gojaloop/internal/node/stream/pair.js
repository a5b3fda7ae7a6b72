// stream.duplexPair.
const { Duplex } = require('./duplex.js');
const { nextTick } = require('./support.js');

/** @typedef {import('./types.js').Callback} Callback */

class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #other = this;
  /**
   * The callback of the other side's write, which waits until this side reads.
   * @type {Callback | null}
   */
  #onRead = null;

  /** @param {import('./types.js').Options} [options] */
  static pair(options) {
    const [first, second] = [new DuplexSide(options), new DuplexSide(options)];
    first.#other = second;
    second.#other = first;
    return [first, second];
  }

  _read() {
    const done = this.#onRead;
    this.#onRead = null;
    done?.();
  }

  /** @type {import('./types.js').Duplex['_write']} */
  _write(chunk, encoding, done) {
    if (!this.writableObjectMode && Object(chunk).length === 0) {
      nextTick(done); // pushing nothing would lead to no read
      return;
    }
    this.#other.push(chunk, encoding === 'buffer' ? undefined : encoding);
    this.#other.#onRead = done;
  }

  /** @param {Callback} done */
  _final(done) {
    this.#other.on('end', done);
    this.#other.push(null);
  }
}

/** @param {import('./types.js').Options} [options] */
const duplexPair = (options) => DuplexSide.pair(options);

module.exports = { duplexPair };
