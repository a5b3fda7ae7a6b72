// Key agreement on elliptic curves.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkObject, checkString } = require('../errors/checks.js');
const { asymmetricOf, describe, pointOf, toJWK } = require('./keys.js');
const { failure, toBytes, encoded, withBuffer, fieldsOf } = require('./support.js');

/** @typedef {import('./keys.js').Asymmetric} Asymmetric */

/** @type {(key: Asymmetric, encoding: unknown, format?: unknown) => string | Uint8Array} */
function encodePoint(key, encoding, format = 'uncompressed') {
  const point = pointOf(key);
  const parity = point[point.length - 1] & 1;
  if (format === 'uncompressed') return encoded(point, encoding);
  if (format !== 'compressed' && format !== 'hybrid') throw failure('ERR_CRYPTO_ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`, TypeError);
  point[0] = (format === 'hybrid' ? 6 : 2) + parity;
  return encoded(format === 'hybrid' ? point : point.subarray(0, (point.length + 1) / 2), encoding);
}

/** @type {(curve: string, bytes: Uint8Array) => Asymmetric} */
function decodePoint(curve, bytes) {
  const point = new Uint8Array(bytes);
  if (point[0] === 6 + (point[point.length - 1] & 1)) point[0] = 4; // the hybrid form
  try {
    return describe(binding.rawKey(curve, point, false));
  } catch {
    throw failure('ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
  }
}

class ECDH {
  #curve;
  /** @type {Asymmetric | undefined} */
  #key;

  /** @param {unknown} curve */
  constructor(curve) {
    checkString(curve, 'curve');
    this.#curve = binding.curveName(curve);
  }

  /** @type {(key: unknown, curve: unknown, inputEncoding?: unknown, outputEncoding?: unknown, format?: unknown) => string | Uint8Array} */
  static convertKey(key, curve, inputEncoding, outputEncoding, format) {
    return encodePoint(decodePoint(new ECDH(curve).#curve, toBytes(key, 'key', inputEncoding)), outputEncoding, format);
  }

  /** @param {string} part */
  #own(part) {
    if (!this.#key) throw failure('ERR_CRYPTO_OPERATION_FAILED', `Failed to get ECDH ${part} key`);
    return this.#key;
  }

  /** @type {(encoding?: unknown, format?: unknown) => string | Uint8Array} */
  generateKeys(encoding, format) {
    this.#key = describe(binding.generateKey(undefined, 'ec', this.#curve, 0));
    return this.getPublicKey(encoding, format);
  }

  /** @type {(encoding?: unknown, format?: unknown) => string | Uint8Array} */
  getPublicKey(encoding, format) { return encodePoint(this.#own('public'), encoding, format); }

  /** @param {unknown} [encoding] */
  getPrivateKey(encoding) { return encoded(Buffer.from(toJWK(this.#own('private')).d, 'base64url'), encoding); }

  /**
   * @param {unknown} key
   * @param {unknown} [encoding]
   */
  setPrivateKey(key, encoding) {
    const bytes = toBytes(key, 'key', encoding);
    try {
      this.#key = describe(binding.rawKey(this.#curve, bytes, true));
    } catch {
      throw failure('ERR_CRYPTO_INVALID_KEYTYPE', 'Private key is not valid for specified curve.', RangeError);
    }
    return this;
  }

  /** @type {(key: unknown, inputEncoding?: unknown, outputEncoding?: unknown) => string | Uint8Array} */
  computeSecret(key, inputEncoding, outputEncoding) {
    const other = decodePoint(this.#curve, toBytes(key, 'key', inputEncoding));
    return encoded(binding.agree(undefined, this.#own('private').native, other.native), outputEncoding);
  }
}

/** @type {(options: unknown, callback?: unknown) => Uint8Array | undefined} */
function diffieHellman(options, callback) {
  checkObject(options, 'options');
  const own = asymmetricOf(fieldsOf(options).privateKey, true);
  const other = asymmetricOf(fieldsOf(options).publicKey, false);
  if (own.kind !== other.kind) throw failure('ERR_CRYPTO_INCOMPATIBLE_KEY', `Incompatible key types for Diffie-Hellman: ${own.kind} and ${other.kind}`);
  if (callback === undefined) return Buffer.from(binding.agree(undefined, own.native, other.native));
  binding.agree(withBuffer(callback), own.native, other.native);
  return undefined;
}

module.exports = { ECDH, diffieHellman };
