// crypto.subtle.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { lack } = require('../errors/index.js');
const { asInterface } = require('../events/webidl.js');
const constants = require('./constants.js');
const { asymmetricOf, describe, publicPart, secretOf } = require('./keys.js');
const { errors, nothing } = require('./support.js');
const { binaryOf, exportKey, importKey } = require('./web_formats.js');
const { adopt, algorithms, hashNames, hashOf, normalize, publicUsages, refusal, required, secretBits, stateOf, usagesOf } = require('./web_key.js');

/** @typedef {import('./web_key.js').Algorithm} Algorithm */

/** @param {unknown} cause */
const operationFailed = (cause) => Object.assign(refusal('Operation', 'The operation failed for an operation-specific reason'), { cause });

/**
 * @template Result
 * @param {(done: import('./binding').Done<Result>) => unknown} start
 * @returns {Promise<Result>}
 */
const inPool = (start) => new Promise((resolve, reject) => {
  start((error, result) => (error ? reject(operationFailed(error)) : resolve(result)));
});

/** @type {(algorithm: Algorithm, name: string) => Uint8Array} */
const bytesIn = (algorithm, name) => binaryOf(required(algorithm, name), `algorithm.${name}`);

/**
 * Checks that key may be used in this way, and returns the algorithm with the key's hash.
 * @type {(given: unknown, key: unknown, usage: string) => [Algorithm, string | undefined]}
 */
function permitted(given, key, usage) {
  const algorithm = normalize(given);
  const state = stateOf(key);
  if (state.algorithm.name !== algorithm.name || !state.usages.includes(usage)) throw refusal('InvalidAccess', `Unable to use this key to ${usage}`);
  return [algorithm, state.algorithm.hash?.name];
}

/** @type {(algorithm: Algorithm, hash: string | undefined, key: unknown, data: Uint8Array) => import('./binding').Signing} */
function signing(algorithm, hash, key, data) {
  const isPSS = algorithm.name === 'RSA-PSS';
  const padding = isPSS ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING;
  const saltLength = isPSS ? Math.max(Number(required(algorithm, 'saltLength')), 0) : 0;
  return [asymmetricOf(key, false).native, algorithm.name === 'ECDSA' ? hashOf(algorithm) : hash, data, false, padding, saltLength, true];
}

/** @type {(algorithm: Algorithm, key: Uint8Array, data: Uint8Array, decrypts: boolean) => Uint8Array[]} */
function cryptAES(algorithm, key, data, decrypts) {
  const mode = algorithm.name.slice(4).toLowerCase();
  const iv = bytesIn(algorithm, mode === 'ctr' ? 'counter' : 'iv');
  const additional = mode === 'gcm' ? binaryOf(algorithm.additionalData ?? nothing, 'algorithm.additionalData') : undefined;
  const counterBits = mode === 'ctr' ? Number(required(algorithm, 'length')) : 0;
  const { Cipheriv, Decipheriv } = require('./cipher.js');
  try {
    if (mode === 'ctr') return cryptCounter(key, iv, counterBits, data);
    const authTagLength = additional && Number(algorithm.tagLength ?? 128) / 8;
    const cipher = new (decrypts ? Decipheriv : Cipheriv)(`aes-${key.length * 8}-${mode}`, key, iv, { authTagLength });
    const end = data.length - (decrypts ? authTagLength ?? 0 : 0);
    if (additional) cipher.setAAD(additional);
    if (additional && cipher instanceof Decipheriv) cipher.setAuthTag(data.subarray(Math.max(end, 0)));
    const parts = [cipher.update(data.subarray(0, end)), cipher.final()];
    if (additional && cipher instanceof Cipheriv) parts.push(cipher.getAuthTag());
    return /** @type {Uint8Array[]} */ (parts);
  } catch (cause) {
    throw operationFailed(cause);
  }
}

/**
 * Only the last bits of the counter count, so the data may need a second run that starts with those at zero.
 * @type {(key: Uint8Array, counter: Uint8Array, bits: number, data: Uint8Array) => Uint8Array[]}
 */
function cryptCounter(key, counter, bits, data) {
  if (counter.length !== 16 || !(bits >= 1 && bits <= 128) || data.length > 16 * 2 ** bits) throw new RangeError('Invalid counter');
  const start = BigInt(`0x${Buffer.from(counter).toString('hex')}`);
  const period = 1n << BigInt(bits);
  const cut = Math.min(data.length, Number(period - (start % period)) * 16);
  const wrapped = Buffer.from((start - (start % period)).toString(16).padStart(32, '0'), 'hex');
  return [[counter, data.subarray(0, cut)], [wrapped, data.subarray(cut)]].map(([iv, part]) => (
    new Uint8Array(binding.updateCipher(binding.newCipher('aes', 'ctr', key, iv, false), part, false))));
}

/** @type {(given: unknown, key: unknown, data: unknown, usage: string) => Promise<ArrayBuffer>} */
async function crypt(given, key, data, usage) {
  const [algorithm, hash] = permitted(given, key, usage);
  const bytes = binaryOf(data, 'data');
  const decrypts = !publicUsages.includes(usage);
  if (algorithm.name !== 'RSA-OAEP') return new Uint8Array(Buffer.concat(cryptAES(algorithm, secretOf(key), bytes, decrypts))).buffer;
  const label = binaryOf(algorithm.label ?? nothing, 'algorithm.label');
  const { native } = asymmetricOf(key, decrypts);
  return inPool((done) => binding.cryptRSA(done, native, decrypts ? 'privateDecrypt' : 'publicEncrypt', constants.RSA_PKCS1_OAEP_PADDING, `${hash}`, label, bytes));
}

/** @type {(given: unknown, key: unknown, length: unknown, usage: string) => Promise<ArrayBuffer>} */
async function derive(given, key, length, usage) {
  const [algorithm] = permitted(given, key, usage);
  const bits = length === null ? undefined : Number(length) >>> 0;
  if (algorithm.name === 'PBKDF2' || algorithm.name === 'HKDF') {
    if (bits === undefined || bits % 8 !== 0) throw refusal('Operation', 'length must be a multiple of 8');
    const start = /** @type {const} */ ([hashOf(algorithm), secretOf(key), bytesIn(algorithm, 'salt')]);
    return inPool((done) => (algorithm.name === 'HKDF'
      ? binding.hkdf(done, ...start, bytesIn(algorithm, 'info'), bits / 8)
      : binding.pbkdf2(done, ...start, Number(required(algorithm, 'iterations')), bits / 8)));
  }
  const { material, algorithm: { name } } = stateOf(required(algorithm, 'public'));
  if (material.type !== 'public' || name !== algorithm.name) throw refusal('InvalidAccess', `algorithm.public must be a public ${algorithm.name} key`);
  /** @type {ArrayBuffer} */
  const secret = await inPool((done) => binding.agree(done, asymmetricOf(key, true).native, material.native));
  if (bits === undefined) return secret;
  if (bits > secret.byteLength * 8) throw refusal('Operation', 'derived bit length is too small');
  const bytes = new Uint8Array(secret.slice(0, Math.ceil(bits / 8)));
  if (bits % 8 !== 0) bytes[bytes.length - 1] &= 0xff00 >> (bits % 8);
  return bytes.buffer;
}

class SubtleCrypto {
  constructor() { throw errors().illegalConstructor(); }

  /** @type {(algorithm: unknown, data: unknown) => Promise<ArrayBuffer>} */
  digest(algorithm, data) { return inPool((done) => binding.digest(done, normalize(algorithm, hashNames).name, binaryOf(data, 'data'))); }

  /** @type {(algorithm: unknown, extractable: unknown, keyUsages: unknown) => Promise<object>} */
  async generateKey(given, extractable, keyUsages) {
    const algorithm = normalize(given);
    const usages = usagesOf(keyUsages);
    const { kind } = algorithms[algorithm.name];
    if (kind === 'secret') {
      return adopt({ type: 'secret', secret: new Uint8Array(binding.randomBytes(undefined, secretBits(algorithm) / 8)) }, algorithm, extractable, usages);
    }
    if (kind === 'rsa' && bytesIn(algorithm, 'publicExponent').reduce((sum, byte) => sum * 256 + byte, 0) !== 0x10001) {
      throw errors().notImplemented('A publicExponent other than 65537');
    }
    const curve = kind === 'ec' ? `${required(algorithm, 'namedCurve')}` : '';
    if (kind === 'ec' && !['P-256', 'P-384', 'P-521'].includes(curve)) throw refusal('NotSupported', `Unrecognized namedCurve: ${curve}`);
    const bits = kind === 'rsa' ? Number(required(algorithm, 'modulusLength')) : 0;
    const key = describe(await inPool((done) => binding.generateKey(done, kind, curve, bits)));
    return {
      publicKey: adopt(publicPart(key), algorithm, true, usages.filter((usage) => publicUsages.includes(usage))),
      privateKey: adopt(key, algorithm, extractable, usages.filter((usage) => !publicUsages.includes(usage))),
    };
  }

  /** @type {(format: unknown, data: unknown, algorithm: unknown, extractable: unknown, usages: unknown) => Promise<object>} */
  async importKey(format, data, algorithm, extractable, usages) { return importKey(format, data, algorithm, extractable, usages); }

  /** @type {(format: unknown, key: unknown) => Promise<object>} */
  async exportKey(format, key) { return exportKey(format, key); }

  /** @type {(algorithm: unknown, key: unknown, data: unknown) => Promise<ArrayBuffer>} */
  async sign(given, key, data) {
    const [algorithm, hash] = permitted(given, key, 'sign');
    const bytes = binaryOf(data, 'data');
    return inPool((done) => (algorithm.name === 'HMAC' ? binding.digest(done, `${hash}`, bytes, secretOf(key)) : binding.sign(done, ...signing(algorithm, hash, key, bytes))));
  }

  /** @type {(algorithm: unknown, key: unknown, signature: unknown, data: unknown) => Promise<boolean>} */
  async verify(given, key, signature, data) {
    const [algorithm, hash] = permitted(given, key, 'verify');
    const claimed = new Uint8Array(binaryOf(signature, 'signature'));
    const bytes = binaryOf(data, 'data');
    if (algorithm.name !== 'HMAC') return inPool((done) => binding.verify(done, ...signing(algorithm, hash, key, bytes), claimed));
    /** @type {ArrayBuffer} */
    const expected = await inPool((done) => binding.digest(done, `${hash}`, bytes, secretOf(key)));
    return binding.equal(claimed, new Uint8Array(expected));
  }

  /** @type {(algorithm: unknown, key: unknown, data: unknown) => Promise<ArrayBuffer>} */
  encrypt(algorithm, key, data) { return crypt(algorithm, key, data, 'encrypt'); }

  /** @type {(algorithm: unknown, key: unknown, data: unknown) => Promise<ArrayBuffer>} */
  decrypt(algorithm, key, data) { return crypt(algorithm, key, data, 'decrypt'); }

  /** @type {(algorithm: unknown, key: unknown, length?: unknown) => Promise<ArrayBuffer>} */
  deriveBits(algorithm, key, length = null) { return derive(algorithm, key, length, 'deriveBits'); }

  /** @type {(algorithm: unknown, key: unknown, derivedAlgorithm: unknown, extractable: unknown, usages: unknown) => Promise<object>} */
  async deriveKey(algorithm, key, derivedAlgorithm, extractable, usages) {
    const target = normalize(derivedAlgorithm);
    const bits = target.name === 'HKDF' || target.name === 'PBKDF2' ? null : secretBits(target);
    return importKey('raw', await derive(algorithm, key, bits, 'deriveKey'), target, extractable, usages);
  }

  /** @type {(format: unknown, key: unknown, wrappingKey: unknown, algorithm: unknown) => Promise<ArrayBuffer>} */
  async wrapKey(format, key, wrappingKey, algorithm) {
    const exported = exportKey(format, key);
    return crypt(algorithm, wrappingKey, format === 'jwk' ? Buffer.from(JSON.stringify(exported)) : exported, 'wrapKey');
  }

  /** @type {(format: unknown, wrapped: unknown, key: unknown, algorithm: unknown, keyAlgorithm: unknown, extractable: unknown, usages: unknown) => Promise<object>} */
  async unwrapKey(format, wrapped, key, algorithm, keyAlgorithm, extractable, usages) {
    const data = await crypt(algorithm, key, wrapped, 'unwrapKey');
    return importKey(format, format === 'jwk' ? JSON.parse(Buffer.from(data).toString()) : data, keyAlgorithm, extractable, usages);
  }
}

asInterface(SubtleCrypto);
lack(SubtleCrypto.prototype, 'crypto.subtle', ['encapsulateBits', 'encapsulateKey', 'decapsulateBits', 'decapsulateKey']);

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);

module.exports = { SubtleCrypto, subtle };
