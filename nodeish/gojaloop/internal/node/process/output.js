// A Writable on a descriptor. Each write is done when it returns, so that none is lost at exit.
const { Writable } = require('../stream/index.js');
const binding = require('./binding');
const { failureOf } = require('./failure.js');

class Output extends Writable {
  /** @param {number} fd */
  constructor(fd) {
    super({ decodeStrings: false });
    this.fd = fd;
    this.readable = false;
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {(error?: Error | null) => void} done
   */
  _write(chunk, encoding, done) {
    const data = typeof chunk === 'string' && encoding !== 'utf8' ? require('../buffer/index.js').Buffer.from(chunk, encoding) : chunk;
    const error = binding.write(this.fd, data);
    done(error && failureOf(error, 'write'));
  }
}

module.exports = { Output };
