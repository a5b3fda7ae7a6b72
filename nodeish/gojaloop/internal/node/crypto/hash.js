// Hashes and HMACs.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkInteger, checkObject, checkString } = require('../errors/checks.js');
const { LazyTransform } = require('./lazy_stream.js');
const { errors, maxSize, nothing, failure, isBinary, toBytes, toData, encoded, fieldsOf } = require('./support.js');

const finalized = () => failure('ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

/** @param {unknown} options */
function sizeOf(options) {
  const size = options === undefined ? undefined : fieldsOf(options).outputLength;
  if (size === undefined) return -1;
  checkInteger(size, 'options.outputLength', 0, maxSize);
  return size;
}

class Hash extends LazyTransform {
  /** @type {import('./binding').Hasher} */
  #hasher;
  #isDone = false;

  /**
   * @param {unknown} algorithm a name, or a Hash to copy
   * @param {unknown} [options]
   */
  constructor(algorithm, options) {
    super(options);
    if (typeof algorithm === 'object' && algorithm !== null && #hasher in algorithm) {
      this.#hasher = binding.copyHash(algorithm.#hasher, sizeOf(options));
    } else {
      checkString(algorithm, 'algorithm');
      this.#hasher = binding.newHash(algorithm, sizeOf(options));
    }
  }

  /**
   * @param {unknown} [options]
   * @returns {Hash}
   */
  copy(options) {
    if (this.#isDone) throw finalized();
    return new Hash(this, options);
  }

  /**
   * @param {unknown} data
   * @param {unknown} [encoding]
   */
  update(data, encoding) {
    if (this.#isDone) throw finalized();
    binding.updateHash(this.#hasher, toData(data, encoding));
    return this;
  }

  /** @param {unknown} [encoding] */
  digest(encoding) {
    if (this.#isDone) throw finalized();
    const result = encoded(binding.sum(this.#hasher), encoding);
    this.#isDone = true;
    return result;
  }

  /** @type {(chunk: unknown, encoding: unknown, done: () => void) => void} */
  _transform(chunk, encoding, done) {
    binding.updateHash(this.#hasher, toData(chunk, encoding));
    done();
  }

  /** @param {() => void} done */
  _flush(done) {
    this.push(Buffer.from(binding.sum(this.#hasher)));
    done();
  }
}

class Hmac extends LazyTransform {
  #hasher;
  #isDone = false;

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {unknown} [options]
   */
  constructor(algorithm, key, options) {
    super(options);
    checkString(algorithm, 'hmac');
    const secret = typeof key === 'string' || isBinary(key) ? toBytes(key, 'key', fieldsOf(options).encoding) : require('./keys.js').secretOf(key);
    this.#hasher = binding.newHmac(algorithm, secret);
  }

  /**
   * @param {unknown} data
   * @param {unknown} [encoding]
   */
  update(data, encoding) {
    if (this.#isDone) throw finalized();
    binding.updateHash(this.#hasher, toData(data, encoding));
    return this;
  }

  /**
   * Returns no bytes the second time, as Node's does.
   * @param {unknown} [encoding]
   */
  digest(encoding) {
    const result = encoded(this.#isDone ? nothing : binding.sum(this.#hasher), encoding);
    this.#isDone = true;
    return result;
  }

  /** @type {(chunk: unknown, encoding: unknown, done: () => void) => void} */
  _transform(chunk, encoding, done) {
    binding.updateHash(this.#hasher, toData(chunk, encoding));
    done();
  }

  /** @param {() => void} done */
  _flush(done) {
    this.push(Buffer.from(binding.sum(this.#hasher)));
    done();
  }
}

/** @type {(algorithm: unknown, data: unknown, options?: unknown) => string | Uint8Array} */
function hash(algorithm, data, options = 'hex') {
  checkString(algorithm, 'algorithm');
  const input = toData(data, undefined, 'input');
  if (typeof options !== 'string') checkObject(options, 'options');
  const encoding = typeof options === 'string' ? options : fieldsOf(options).outputEncoding ?? 'hex';
  checkString(encoding, 'outputEncoding');
  if (encoding.toLowerCase() !== 'buffer' && !Buffer.isEncoding(encoding)) throw errors().invalidValue('outputEncoding', encoding);
  const hasher = binding.newHash(algorithm, sizeOf(options));
  binding.updateHash(hasher, input);
  return encoded(binding.sum(hasher), encoding);
}

module.exports = { Hash, Hmac, hash };
