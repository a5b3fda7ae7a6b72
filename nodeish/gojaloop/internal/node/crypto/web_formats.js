// The formats in which a CryptoKey is imported and exported.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkOneOf, checkString } = require('../errors/checks.js');
const { describe, fromJWK, pointOf, toJWK } = require('./keys.js');
const { errors, viewTypes, isBinary, toBytes, fieldsOf } = require('./support.js');
const { adopt, algorithms, normalize, refusal, required, stateOf, usagesOf } = require('./web_key.js');

const formats = ['raw', 'spki', 'pkcs8', 'jwk'];

/**
 * The web takes no strings for bytes.
 * @type {(value: unknown, name: string) => Uint8Array}
 */
function binaryOf(value, name) {
  if (!isBinary(value)) throw errors().invalidType(name, ['ArrayBuffer', ...viewTypes], value);
  return toBytes(value, name);
}

/**
 * Returns the "alg" of a key's JWK, if it has one.
 * @param {import('./web_key.js').KeyAlgorithm} algorithm
 */
function jwkAlgorithm({ name, hash, length }) {
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  if (name === 'Ed25519') return name;
  if (!hash?.name.startsWith('SHA-')) return undefined;
  const size = hash.name.slice(4);
  if (name === 'RSA-OAEP') return size === '1' ? name : `${name}-${size}`;
  return `${name === 'HMAC' ? 'H' : name === 'RSA-PSS' ? 'P' : 'R'}S${size}`;
}

/** @type {(format: string, data: unknown, algorithm: import('./web_key.js').Algorithm) => import('./keys.js').Material} */
function materialFrom(format, data, algorithm) {
  const { kind } = algorithms[algorithm.name];
  const bytes = format === 'jwk' ? undefined : new Uint8Array(binaryOf(data, 'keyData'));
  if (bytes && (format === 'raw' ? kind === 'rsa' : kind === 'secret')) throw refusal('NotSupported', `Unable to import ${algorithm.name} using ${format} format`);
  const curve = kind === 'ec' ? `${required(algorithm, 'namedCurve')}` : algorithm.name;
  try {
    if (bytes && kind === 'secret') return { type: 'secret', secret: bytes };
    if (bytes && format === 'raw') return describe(binding.rawKey(curve, bytes, false));
    if (bytes) {
      const key = describe(binding.parseKey(bytes, false, format === 'pkcs8'));
      checkOneOf(key.type, 'type', [format === 'pkcs8' ? 'private' : 'public']);
      return key;
    }
    const { kty, k, d } = fieldsOf(data);
    if (kty !== 'oct') return fromJWK(data, d !== undefined);
    checkString(k, 'k');
    return { type: 'secret', secret: Buffer.from(k, 'base64url') };
  } catch (cause) {
    throw Object.assign(refusal('Data', 'Invalid keyData'), { cause });
  }
}

/** @type {(format: unknown, data: unknown, algorithm: unknown, extractable: unknown, usages: unknown) => object} */
function importKey(format, data, algorithm, extractable, usages) {
  checkOneOf(format, 'format', formats);
  const wanted = usagesOf(usages);
  const key = adopt(materialFrom(format, data, normalize(algorithm)), algorithm, extractable, wanted);
  if (format !== 'jwk') return key;
  const { ext, key_ops: operations, alg, use } = fieldsOf(data);
  const { algorithm: own } = stateOf(key);
  const expected = jwkAlgorithm(own);
  if (ext === false && extractable) throw refusal('Data', 'JWK "ext" Parameter and extractable mismatch');
  if (Array.isArray(operations) && !wanted.every((usage) => operations.includes(usage))) throw refusal('Data', 'Key operations and usage mismatch');
  if (use !== undefined && wanted.length > 0 && use !== (algorithms[own.name].usages.includes('sign') ? 'sig' : 'enc')) throw refusal('Data', 'Invalid JWK "use" Parameter');
  if (expected !== undefined && (alg ?? expected) !== expected && !(expected === 'Ed25519' && alg === 'EdDSA')) throw refusal('Data', 'JWK "alg" does not match the requested algorithm');
  return key;
}

/** @type {(format: unknown, key: unknown) => object} */
function exportKey(format, key) {
  checkOneOf(format, 'format', formats);
  const { material, algorithm, extractable, usages } = stateOf(key);
  if (!extractable) throw refusal('InvalidAccess', 'key is not extractable');
  if (format === 'jwk') {
    const alg = jwkAlgorithm(algorithm);
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...toJWK(material) };
  }
  if (material.type === 'secret') {
    if (format === 'raw') return new Uint8Array(material.secret).buffer;
  } else if (format === (material.type === 'public' ? 'spki' : 'pkcs8')) {
    return binding.encodeKey(material.native, format, false, '');
  } else if (format === 'raw' && material.type === 'public' && material.kind !== 'rsa') {
    return new Uint8Array(pointOf(material)).buffer;
  }
  throw refusal('NotSupported', `Unable to export ${algorithm.name} ${material.type} key using ${format} format`);
}

module.exports = { binaryOf, importKey, exportKey };
