// A Readable on a descriptor, which reads and holds the loop only while the script wants data.
const { Buffer } = require('../buffer/index.js');
const { Readable } = require('../stream/index.js');
const binding = require('./binding');
const { failureOf } = require('./failure.js');

const native = Symbol('native');

class Input extends Readable {
  /** Stops or starts to match the stream's state. */
  #update;
  #wanted = false;
  #referenced = true;

  /**
   * @param {number} fd
   * @param {object} [options]
   */
  constructor(fd, options) {
    super(options);
    this.fd = fd;
    this[native] = binding.openInput(fd, (error, data) => {
      this.#wanted = false;
      try {
        if (error !== null) this.destroy(failureOf(error, 'read'));
        else this.#wanted = this.push(data === undefined ? null : Buffer.from(data)) || this.#wanted;
      } finally {
        this.#update();
      }
    });
    this.#update = () => {
      const paused = this.readableFlowing === false && this.listenerCount('readable') === 0;
      const error = binding.setReading(this[native], this.#wanted && !paused, this.#referenced);
      if (error !== null) this.destroy(failureOf(error, 'read'));
    };
    this.on('pause', this.#update);
  }

  _read() {
    this.#wanted = true;
    this.#update();
  }

  /**
   * A stream that was paused in the midst of a read does not call _read again.
   * @param {number} [size]
   */
  read(size) {
    if (this.#wanted) this.#update();
    return super.read(size);
  }

  /**
   * @param {Error | null} error
   * @param {(error?: Error | null) => void} done
   */
  _destroy(error, done) {
    binding.closeInput(this[native]);
    done(error);
  }

  ref() { return this.#setReferenced(true); }
  unref() { return this.#setReferenced(false); }

  /** @param {boolean} referenced */
  #setReferenced(referenced) {
    this.#referenced = referenced;
    this.#update();
    return this;
  }
}

module.exports = { Input, native };
