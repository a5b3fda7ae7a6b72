// Signatures, and encryption with RSA.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction, checkString } = require('../errors/checks.js');
const constants = require('./constants.js');
const { asymmetricOf } = require('./keys.js');
const { LazyTransform } = require('./lazy_stream.js');
const { errors, nothing, failure, toBytes, toData, encoded, withBuffer, fieldsOf } = require('./support.js');

/** @type {(key: unknown, name: string, fallback: number) => number} */
function integerOption(key, name, fallback) {
  const { [name]: value = fallback } = fieldsOf(key);
  if (typeof value !== 'number' || value !== (value | 0)) throw errors().invalidValue(`options.${name}`, value);
  return value;
}

/** @type {(key: unknown, signs: boolean, hash: unknown, data: Uint8Array, isDigest: boolean) => import('./binding').Signing} */
function signing(key, signs, hash, data, isDigest) {
  const name = hash ?? undefined;
  if (name !== undefined) checkString(name, 'algorithm');
  if (signs && !key) throw failure('ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
  const { native } = asymmetricOf(key, signs);
  const { dsaEncoding = 'der' } = fieldsOf(key);
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') throw errors().invalidValue('options.dsaEncoding', dsaEncoding);
  const padding = integerOption(key, 'padding', constants.RSA_PKCS1_PADDING);
  return [native, name, data, isDigest, padding, integerOption(key, 'saltLength', constants.RSA_PSS_SALTLEN_AUTO), dsaEncoding !== 'der'];
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, callback?: unknown) => Uint8Array | undefined} */
function sign(algorithm, data, key, callback) {
  const args = signing(key, true, algorithm, toBytes(data, 'data'), false);
  if (callback === undefined) return Buffer.from(binding.sign(undefined, ...args));
  binding.sign(withBuffer(callback), ...args);
  return undefined;
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, signature: unknown, callback?: unknown) => boolean | undefined} */
function verify(algorithm, data, key, signature, callback) {
  if (typeof signature === 'string') throw errors().invalidType('signature', ['Buffer', 'TypedArray', 'DataView'], signature);
  if (callback !== undefined) checkFunction(callback, 'callback');
  const args = signing(key, false, algorithm, toBytes(data, 'data'), false);
  return binding.verify(callback && ((...outcome) => callback(...outcome)), ...args, toBytes(signature, 'signature'));
}

/** @type {(stream: Digester, key: unknown, signs: boolean) => import('./binding').Signing} */
let conclude;

class Digester extends LazyTransform {
  #algorithm;
  /** @type {import('./binding').Hasher | null} */
  #hasher;

  static {
    conclude = (stream, key, signs) => {
      const args = signing(key, signs, stream.#algorithm, new Uint8Array(binding.sum(stream.#open)), true);
      stream.#hasher = null;
      return args;
    };
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} [options]
   */
  constructor(algorithm, options) {
    super({ ...fieldsOf(options), readable: false });
    checkString(algorithm, 'algorithm');
    this.#algorithm = algorithm;
    this.#hasher = binding.newHash(algorithm, binding.hashSize(algorithm));
  }

  get #open() {
    if (!this.#hasher) throw failure('ERR_CRYPTO_INVALID_STATE', 'Not initialised');
    return this.#hasher;
  }

  /**
   * @param {unknown} data
   * @param {unknown} [encoding]
   */
  update(data, encoding) {
    binding.updateHash(this.#open, toData(data, encoding));
    return this;
  }

  /** @type {(chunk: unknown, encoding: unknown, done: () => void) => void} */
  _write(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }
}

class Sign extends Digester {
  /** @type {(key: unknown, encoding?: unknown) => string | Uint8Array} */
  sign(key, encoding) { return encoded(binding.sign(undefined, ...conclude(this, key, true)), encoding); }
}

class Verify extends Digester {
  /** @type {(key: unknown, signature: unknown, encoding?: unknown) => boolean} */
  verify(key, signature, encoding) {
    const bytes = toBytes(signature, 'signature', encoding);
    return binding.verify(undefined, ...conclude(this, key, false), bytes);
  }
}

/** @type {(operation: string, usualPadding: number) => (key: unknown, data: unknown) => Uint8Array} */
const rsaOperation = (operation, usualPadding) => (key, data) => {
  const { native } = asymmetricOf(key, operation.startsWith('private'));
  const { oaepHash = 'sha1', oaepLabel = nothing, encoding } = fieldsOf(key);
  checkString(oaepHash, 'key.oaepHash');
  const padding = integerOption(key, 'padding', usualPadding);
  return Buffer.from(binding.cryptRSA(undefined, native, operation, padding, oaepHash, toBytes(oaepLabel, 'key.oaepLabel', encoding), toBytes(data, 'buffer', encoding)));
};

module.exports = {
  Sign, Verify, sign, verify,
  publicEncrypt: rsaOperation('publicEncrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateDecrypt: rsaOperation('privateDecrypt', constants.RSA_PKCS1_OAEP_PADDING),
  privateEncrypt: rsaOperation('privateEncrypt', constants.RSA_PKCS1_PADDING),
  publicDecrypt: rsaOperation('publicDecrypt', constants.RSA_PKCS1_PADDING),
};
