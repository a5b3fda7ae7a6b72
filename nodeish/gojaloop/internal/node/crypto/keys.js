// Key objects, and the many forms in which functions take a key.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkObject, checkOneOf, checkString } = require('../errors/checks.js');
const { errors, viewTypes, failure, isBinary, toBytes, fieldsOf } = require('./support.js');

/** @typedef {import('./binding').NativeKey} NativeKey */
/** @typedef {{ type: 'secret', secret: Uint8Array }} Secret */
/** @typedef {{ type: 'public' | 'private', native: NativeKey, kind: import('./binding').Kind, curve: string, bits: number, exponent: number }} Asymmetric */
/** @typedef {Secret | Asymmetric} Material */

/**
 * What each KeyObject and CryptoKey holds.
 * @type {WeakMap<object, Material>}
 */
const materials = new WeakMap();

/** @type {Record<string, string>} */
const opensslCurves = { 'P-224': 'secp224r1', 'P-256': 'prime256v1', 'P-384': 'secp384r1', 'P-521': 'secp521r1' };
const keyTypes = ['ArrayBuffer', ...viewTypes, 'string', 'KeyObject', 'CryptoKey'];

/** @param {unknown} value */
const materialOf = (value) => materials.get(Object(value));

/** @type {(native: NativeKey) => Asymmetric} */
function describe(native) {
  const [kind, isPrivate, curve, bits, exponent] = binding.describeKey(native);
  return { type: isPrivate ? 'private' : 'public', native, kind, curve, bits, exponent };
}

/** @param {Asymmetric} key */
const publicPart = (key) => describe(binding.publicKey(key.native));

/** @type {(key: Material) => Record<string, string>} */
const toJWK = (key) => (key.type === 'secret' ? { kty: 'oct', k: Buffer.from(key.secret).toString('base64url') } : JSON.parse(binding.encodeJWK(key.native)));

/**
 * Returns the public key as bare bytes, which for an EC key are its uncompressed point.
 * @param {Asymmetric} key
 */
function pointOf(key) {
  const { x, y } = toJWK(key);
  return y === undefined ? Buffer.from(x, 'base64url') : Buffer.concat([Buffer.from([4]), Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url')]);
}

/** @type {(type: string, expected: string) => Error} */
const wrongType = (type, expected) => failure('ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', `Invalid key object type ${type}, expected ${expected}.`, TypeError);

/** @type {(type: string, reason: string) => Error} */
const incompatible = (type, reason) => failure('ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${type} ${reason}.`);

/**
 * Checks how a key is to be exported, and returns the function that does it.
 * @type {(options: unknown, name: string, kind: string, isPrivate: boolean) => (key: Asymmetric) => unknown}
 */
function exporter(options, name, kind, isPrivate) {
  checkObject(options, name);
  const { format, type, cipher, passphrase, encoding } = fieldsOf(options);
  if (format === 'jwk') {
    if (isPrivate && passphrase !== undefined) throw incompatible('jwk', 'does not support encryption');
    return toJWK;
  }
  if (format !== 'pem' && format !== 'der') throw errors().invalidValue(`${name}.format`, format);
  if (typeof type !== 'string' || !(isPrivate ? ['pkcs1', 'pkcs8', 'sec1'] : ['pkcs1', 'spki']).includes(type)) throw errors().invalidValue(`${name}.type`, type);
  if (type === 'pkcs1' && kind !== 'rsa') throw incompatible(type, 'can only be used for RSA keys');
  if (type === 'sec1' && kind !== 'ec') throw incompatible(type, 'can only be used for EC keys');
  const encrypts = isPrivate && ((cipher !== undefined && cipher !== null) || passphrase !== undefined);
  if (encrypts && (typeof cipher !== 'string' || cipher === '')) throw errors().invalidValue(`${name}.cipher`, cipher);
  if (encrypts && format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
  if (encrypts && typeof passphrase !== 'string' && !isBinary(passphrase)) throw errors().invalidValue(`${name}.passphrase`, passphrase);
  const cipherName = encrypts ? `${cipher}`.toLowerCase().replace(/^aes(\d+)$/, 'aes-$1-cbc') : '';
  const secret = encrypts ? toBytes(passphrase, 'passphrase', encoding) : undefined;
  return (key) => {
    const bytes = Buffer.from(binding.encodeKey(key.native, type, format === 'pem', cipherName, secret));
    return format === 'pem' ? bytes.toString() : bytes;
  };
}

/** @param {unknown} key */
function ownMaterial(key) {
  const material = materialOf(key);
  if (!material) throw errors().invalidThis('KeyObject');
  return material;
}

class KeyObject {
  constructor() {
    if (new.target === KeyObject) throw errors().illegalConstructor();
  }

  /**
   * @param {unknown} key
   * @returns {KeyObject}
   */
  static from(key) {
    const material = materialOf(key);
    if (!material || key instanceof KeyObject) throw errors().invalidType('key', 'CryptoKey', key);
    return keyObject(material);
  }

  get type() { return ownMaterial(this).type; }

  /** @param {unknown} other */
  equals(other) {
    if (!(other instanceof KeyObject)) throw errors().invalidType('otherKeyObject', 'KeyObject', other);
    const [a, b] = [this, other].map(ownMaterial).map((key) => (
      key.type === 'secret' ? key.secret : new Uint8Array(binding.encodeKey(key.native, key.type === 'public' ? 'spki' : 'pkcs8', false, ''))));
    return this.type === other.type && binding.equal(a, b);
  }

  /** @type {(algorithm: unknown, extractable: unknown, usages: unknown) => unknown} */
  toCryptoKey(algorithm, extractable, usages) { return require('./web_key.js').adopt(ownMaterial(this), algorithm, extractable, usages); }
}

Object.defineProperties(KeyObject.prototype, {
  [Symbol.toStringTag]: { value: 'KeyObject', configurable: true },
  [Symbol.for('gojaloop.equals')]: { value: KeyObject.prototype.equals },
  [Symbol.for('gojaloop.clone')]: { value() { return keyObject(ownMaterial(this)); } },
});

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() { return secretOf(this).length; }

  /** @param {unknown} [options] */
  export(options = {}) {
    checkObject(options, 'options');
    const { format } = fieldsOf(options);
    checkOneOf(format, 'options.format', [undefined, 'buffer', 'jwk']);
    return format === 'jwk' ? toJWK(ownMaterial(this)) : Buffer.from(secretOf(this));
  }
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() { return asymmetricOf(this, false).kind; }

  get asymmetricKeyDetails() {
    const { kind, curve, bits, exponent } = asymmetricOf(this, false);
    if (kind === 'rsa') return { modulusLength: bits, publicExponent: BigInt(exponent) };
    return kind === 'ec' ? { namedCurve: opensslCurves[curve] } : {};
  }

  /** @param {unknown} options */
  export(options) {
    const key = asymmetricOf(this, false);
    return exporter(options, 'options', key.kind, key.type === 'private')(key);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

/** @type {(material: Material) => KeyObject} */
function keyObject(material) {
  const key = new { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject }[material.type]();
  materials.set(key, material);
  return key;
}

/** @type {(key: unknown, encoding?: unknown, name?: string) => Uint8Array} */
function secretOf(key, encoding, name = 'key') {
  if (typeof key === 'string' || isBinary(key)) return toBytes(key, name, encoding);
  const material = materialOf(key);
  if (!material) throw errors().invalidType(name, keyTypes, key);
  if (material.type !== 'secret') throw wrongType(material.type, 'secret');
  return material.secret;
}

/** @type {(jwk: unknown, isPrivate: boolean) => Asymmetric} */
function fromJWK(jwk, isPrivate) {
  checkObject(jwk, 'key.key');
  const fields = fieldsOf(jwk);
  const { kty, crv } = fields;
  checkOneOf(kty, 'key.kty', ['RSA', 'EC', 'OKP']);
  if (crv === 'Ed448' || crv === 'X448') throw errors().notImplemented(`The curve ${crv}`);
  if (kty !== 'RSA') checkOneOf(crv, 'key.crv', kty === 'EC' ? ['P-256', 'secp256k1', 'P-384', 'P-521'] : ['Ed25519', 'X25519']);
  const names = kty === 'RSA' ? ['n', 'e'] : kty === 'EC' ? ['x', 'y'] : ['x'];
  if (isPrivate) names.push('d', ...(kty === 'RSA' ? ['p', 'q', 'dp', 'dq', 'qi'] : []));
  const numbers = names.map((name) => {
    const text = fields[name];
    checkString(text, `key.${name}`);
    return [name, Buffer.from(text, 'base64').toString('base64url')];
  });
  return describe(binding.parseJWK(JSON.stringify({ kty, crv, ...Object.fromEntries(numbers) }), isPrivate));
}

/**
 * Takes a key in any form. The result may be private even if it need not be.
 * @type {(given: unknown, mustBePrivate: boolean) => Asymmetric}
 */
function asymmetricOf(given, mustBePrivate) {
  const isBare = typeof given !== 'object' || given === null || isBinary(given) || materials.has(given);
  const { key, format = 'pem', type, passphrase, encoding } = isBare ? fieldsOf({ key: given }) : fieldsOf(given);
  const material = materialOf(key);
  if (material) {
    if (material.type === 'secret' || (mustBePrivate && material.type === 'public')) throw wrongType(material.type, mustBePrivate ? 'private' : 'private or public');
    return material;
  }
  if (format === 'jwk') return fromJWK(key, mustBePrivate);
  if (typeof key !== 'string' && !isBinary(key)) throw errors().invalidType(isBare ? 'key' : 'key.key', keyTypes, key);
  if (format !== 'pem' && format !== 'der') throw errors().invalidValue('options.format', format);
  if (format === 'der' && !['pkcs1', 'pkcs8', 'sec1', ...(mustBePrivate ? [] : ['spki'])].includes(`${type}`)) throw errors().invalidValue('options.type', type);
  const secret = passphrase === undefined || passphrase === null ? undefined : toBytes(passphrase, 'key.passphrase', encoding);
  return describe(binding.parseKey(toBytes(key, 'key', encoding), format === 'pem', mustBePrivate, secret));
}

/** @type {(key: unknown, encoding?: unknown) => KeyObject} */
const createSecretKey = (key, encoding) => keyObject({ type: 'secret', secret: new Uint8Array(toBytes(key, 'key', encoding)) });

/** @param {unknown} key */
function createPublicKey(key) {
  const type = (materialOf(key) ?? materialOf(fieldsOf(key).key))?.type ?? 'private';
  if (type !== 'private') throw wrongType(type, 'private');
  return keyObject(publicPart(asymmetricOf(key, false)));
}

/** @param {unknown} key */
function createPrivateKey(key) {
  if (materialOf(key)) throw errors().invalidType('key', ['string', 'ArrayBuffer', ...viewTypes], key);
  return keyObject(asymmetricOf(key, true));
}

module.exports = {
  KeyObject, createSecretKey, createPublicKey, createPrivateKey, opensslCurves, materials, materialOf,
  describe, publicPart, pointOf, toJWK, fromJWK, exporter, keyObject, secretOf, asymmetricOf, wrongType,
};
