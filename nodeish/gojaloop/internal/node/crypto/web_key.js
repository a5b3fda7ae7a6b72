// CryptoKey, and the algorithms that one may belong to.
const binding = require('./binding');
const { DOMException } = require('../events/exception.js');
const { asInterface, inspectsAs } = require('../events/webidl.js');
const { materials } = require('./keys.js');
const { errors, failure, fieldsOf } = require('./support.js');

/** @typedef {import('./keys.js').Material} Material */
/** @typedef {import('./support.js').Options & { name: string }} Algorithm */
/** @typedef {{ name: string, hash?: { name: string }, length?: number, namedCurve?: string, modulusLength?: number, publicExponent?: Uint8Array }} KeyAlgorithm */
/** @typedef {{ material: Material, algorithm: KeyAlgorithm, extractable: boolean, usages: string[] }} State */

const signing = ['sign', 'verify'];
const encrypting = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const deriving = ['deriveKey', 'deriveBits'];
const publicUsages = ['verify', 'encrypt', 'wrapKey'];

/** @type {Record<string, { kind: import('./binding').Kind | 'secret', usages: string[], hashes?: true }>} */
const algorithms = {
  'HMAC': { kind: 'secret', usages: signing, hashes: true },
  'AES-GCM': { kind: 'secret', usages: encrypting },
  'AES-CBC': { kind: 'secret', usages: encrypting },
  'AES-CTR': { kind: 'secret', usages: encrypting },
  'PBKDF2': { kind: 'secret', usages: deriving },
  'HKDF': { kind: 'secret', usages: deriving },
  'RSASSA-PKCS1-v1_5': { kind: 'rsa', usages: signing, hashes: true },
  'RSA-PSS': { kind: 'rsa', usages: signing, hashes: true },
  'RSA-OAEP': { kind: 'rsa', usages: encrypting, hashes: true },
  'ECDSA': { kind: 'ec', usages: signing },
  'ECDH': { kind: 'ec', usages: deriving },
  'Ed25519': { kind: 'ed25519', usages: signing },
  'X25519': { kind: 'x25519', usages: deriving },
};
const hashNames = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512'];

/** @type {(name: string, message: string) => Error} */
const refusal = (name, message) => new DOMException(message, `${name}Error`);

/** @type {(fields: import('./support.js').Options, name: string) => unknown} */
function required(fields, name) {
  if (fields[name] === undefined) throw failure('ERR_MISSING_OPTION', `algorithm.${name} is required`, TypeError);
  return fields[name];
}

/**
 * Returns an algorithm as an object, with its name in the standard's case.
 * @type {(given: unknown, names?: string[]) => Algorithm}
 */
function normalize(given, names = Object.keys(algorithms)) {
  const fields = fieldsOf(typeof given === 'object' ? given : { name: given });
  const wanted = `${required(fields, 'name')}`;
  const name = names.find((known) => known.toUpperCase() === wanted.toUpperCase());
  if (name === undefined) throw refusal('NotSupported', `Unrecognized algorithm name: ${wanted}`);
  return Object.create(fields, { name: { value: name } });
}

/** @param {Algorithm} algorithm */
const hashOf = (algorithm) => normalize(required(algorithm, 'hash'), hashNames).name;

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/** @param {unknown} key */
function stateOf(key) {
  const state = states.get(Object(key));
  if (!state) throw errors().invalidType('key', 'CryptoKey', key);
  return state;
}

class CryptoKey {
  constructor() { throw errors().illegalConstructor(); }

  get type() { return stateOf(this).material.type; }
  get extractable() { return stateOf(this).extractable; }
  get usages() { return [...stateOf(this).usages]; }

  get algorithm() {
    const { algorithm } = stateOf(this);
    return { ...algorithm, ...(algorithm.hash && { hash: { ...algorithm.hash } }) };
  }
}

/** @type {(state: State) => CryptoKey} */
function cryptoKey(state) {
  const key = Object.create(CryptoKey.prototype);
  states.set(key, state);
  materials.set(key, state.material);
  return key;
}

asInterface(CryptoKey);
inspectsAs(CryptoKey, ['type', 'extractable', 'algorithm', 'usages']);
Object.defineProperties(CryptoKey.prototype, {
  [Symbol.for('gojaloop.clone')]: { value() { return cryptoKey(stateOf(this)); } },
  [Symbol.for('gojaloop.equals')]: {
    /** @param {unknown} other */
    value(other) {
      const [a, b] = [this, other].map(stateOf).map(({ material, ...rest }) => [require('./keys.js').keyObject(material), rest]);
      return require('../util/compare.js').isDeepStrictEqual(a, b);
    },
  },
});

/** @type {(material: Material, algorithm: Algorithm) => KeyAlgorithm} */
function keyAlgorithm(material, algorithm) {
  const { name } = algorithm;
  const { kind, hashes } = algorithms[name];
  if (kind !== (material.type === 'secret' ? 'secret' : material.kind)) throw refusal('Data', 'Invalid key type');
  const common = hashes ? { name, hash: { name: hashOf(algorithm) } } : { name };
  if (material.type === 'secret') {
    if (name === 'PBKDF2' || name === 'HKDF') return common;
    const length = material.secret.length * 8;
    if (name === 'HMAC' ? length === 0 || (algorithm.length ?? length) !== length : ![128, 192, 256].includes(length)) throw refusal('Data', 'Invalid key length');
    return { ...common, length };
  }
  if (kind === 'rsa') {
    const bytes = [24, 16, 8, 0].map((shift) => material.exponent >>> shift).filter((rest) => rest > 0);
    return { ...common, modulusLength: material.bits, publicExponent: Uint8Array.from(bytes) };
  }
  if (kind === 'ec' && required(algorithm, 'namedCurve') !== material.curve) throw refusal('Data', 'Named curve mismatch');
  return kind === 'ec' ? { name, namedCurve: material.curve } : common;
}

/** @type {(given: unknown) => string[]} */
function usagesOf(given) {
  if (typeof given !== 'object' || given === null || !(Symbol.iterator in given)) throw errors().invalidType('keyUsages', 'Array', given);
  return [...new Set(Array.from(/** @type {Iterable<unknown>} */ (given), String))];
}

/** @type {(material: Material, given: unknown, extractable: unknown, keyUsages: unknown) => CryptoKey} */
function adopt(material, given, extractable, keyUsages) {
  const algorithm = normalize(given);
  const { type } = material;
  const usages = usagesOf(keyUsages);
  if (!usages.every((usage) => algorithms[algorithm.name].usages.includes(usage) && (type === 'secret' || publicUsages.includes(usage) === (type === 'public')))) {
    throw refusal('Syntax', `Unsupported key usage for a ${algorithm.name} key`);
  }
  if (usages.length === 0 && type !== 'public') throw refusal('Syntax', `Usages cannot be empty for a ${type} key`);
  if (extractable && type === 'secret' && algorithms[algorithm.name].usages === deriving) throw refusal('Syntax', `${algorithm.name} keys are not extractable`);
  return cryptoKey({ material, algorithm: keyAlgorithm(material, algorithm), extractable: Boolean(extractable), usages });
}

/**
 * Returns the bits of a new secret key.
 * @param {Algorithm} algorithm
 */
function secretBits(algorithm) {
  if (algorithm.name === 'HMAC') {
    const bits = Number(algorithm.length ?? (binding.hashSize(hashOf(algorithm)) > 32 ? 1024 : 512));
    if (!(bits > 0 && bits % 8 === 0)) throw refusal('NotSupported', 'Unsupported algorithm.length');
    return bits;
  }
  if (!algorithm.name.startsWith('AES')) throw refusal('NotSupported', `A ${algorithm.name} key cannot be made in this way`);
  const bits = Number(required(algorithm, 'length'));
  if (![128, 192, 256].includes(bits)) throw refusal('Operation', 'AES key length must be 128, 192, or 256 bits');
  return bits;
}

module.exports = { CryptoKey, algorithms, hashNames, publicUsages, refusal, required, normalize, hashOf, stateOf, usagesOf, adopt, secretBits };
