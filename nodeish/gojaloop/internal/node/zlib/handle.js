// One compressor or decompressor, which the streams and the one-call forms share.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { constants } = require('./constants.js');

/** @typedef {import('../buffer/index.js').Buffer} Bytes */
/** @typedef {import('./binding').Progress} Progress */

const errors = () => require('../errors/index.js');
const cutShort = 3;
const withoutMatches = -2;

/**
 * Gives a library's error the plain form that it has in Node.
 * @param {unknown} error
 */
function withErrno(error) {
  const { code, message } = /** @type {import('../errors/index.js').CodedError} */ (error);
  const errno = Reflect.get(constants, `${code}`.replace('ERR__', 'BROTLI_DECODER_'));
  return errno === undefined ? error : Object.assign(new Error(message), { errno, code });
}

/** Gathers output up to a limit. */
class Output {
  /** @type {Bytes[]} */
  #chunks = [];
  #size = 0;
  #limit;

  /** @param {number} limit */
  constructor(limit) { this.#limit = limit; }

  /** @param {ArrayBuffer} memory */
  add(memory) {
    this.#size += memory.byteLength;
    if (this.#size > this.#limit) throw errors().codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${this.#limit} bytes`);
    this.#chunks.push(Buffer.from(memory));
  }

  join() { return this.#chunks.length === 1 ? this.#chunks[0] : Buffer.concat(this.#chunks); }
}

class Handle {
  #codec;
  /** Bytes of input so far. */
  used = 0;
  busy = false;

  /** @param {import('./options.js').Settings} settings */
  constructor(settings) {
    this.settings = settings;
    this.#codec = this.#open();
  }

  get #level() {
    const { level, strategy } = this.settings;
    return strategy === constants.Z_HUFFMAN_ONLY && level !== 0 ? withoutMatches : level;
  }

  #open() {
    const { format, compresses, windowBits, dictionary, checksum, pledgedSize } = this.settings;
    return binding.open(format, compresses, windowBits, dictionary, checksum, pledgedSize);
  }

  /**
   * Returns the binding's kind of flush for the library's.
   * @param {number} kind
   */
  flushOf(kind) { return this.settings.flushes.kinds[kind] ?? 0; }

  /** The binding's kind of flush for the end of the input. */
  get lastFlush() {
    const { compresses, finishFlush } = this.settings;
    return Math.max(this.flushOf(finishFlush), compresses ? 0 : cutShort);
  }

  /**
   * Takes a step off the loop. Without input, it goes on with the last.
   * @param {(error: unknown, progress: Progress) => void} done
   * @param {Uint8Array} [input]
   * @param {number} [flush]
   */
  step(done, input, flush) {
    binding.step((error, progress) => {
      this.busy = false;
      if (!error) this.used += progress[1];
      done(error && withErrno(error), progress);
    }, this.#codec, input, flush, this.#level);
    this.busy = true;
  }

  /** @type {(input: Uint8Array, flush: number) => Bytes} */
  convertSync(input, flush) {
    const output = new Output(this.settings.maxOutputLength);
    try {
      for (let progress = binding.step(undefined, this.#codec, input, flush, this.#level); ; progress = binding.step(undefined, this.#codec)) {
        output.add(progress[0]);
        this.used += progress[1];
        if (!progress[2]) return output.join();
      }
    } catch (error) {
      throw withErrno(error);
    }
  }

  /** @type {(input: Uint8Array, flush: number, done: (error: unknown, result?: Bytes) => void) => void} */
  convert(input, flush, done) {
    const output = new Output(this.settings.maxOutputLength);
    /** @type {(error: unknown, progress: Progress) => void} */
    const next = (error, progress) => {
      if (error) return done(error);
      try {
        output.add(progress[0]);
      } catch (tooLarge) {
        return done(tooLarge);
      }
      return progress[2] ? this.step(next) : done(null, output.join());
    };
    this.step(next, input, flush);
  }

  /**
   * Takes effect with the next input.
   * @type {(level: number, strategy: number) => void}
   */
  params(level, strategy) { Object.assign(this.settings, { level, strategy }); }

  reset() {
    if (this.busy) throw errors().codedError(Error, 'ERR_INVALID_STATE', 'Cannot reset zlib stream while a write is in progress');
    binding.close(this.#codec);
    this.#codec = this.#open();
  }

  close() { binding.close(this.#codec); }
}

module.exports = { Handle };
