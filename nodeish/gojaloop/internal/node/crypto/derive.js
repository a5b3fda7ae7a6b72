// Key derivation.
const binding = require('./binding');
const { kMaxLength } = require('../buffer/basics.js');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction, checkInteger, checkString } = require('../errors/checks.js');
const { errors, maxSize, failure, toBytes, withBuffer, fieldsOf } = require('./support.js');

/** @typedef {Uint8Array} Bytes */

/** @type {(args: unknown[]) => [string, Bytes, Bytes, number, number]} */
function pbkdf2Arguments([password, salt, iterations, keylen, digest]) {
  checkString(digest, 'digest');
  const secrets = /** @type {const} */ ([toBytes(password, 'password'), toBytes(salt, 'salt')]);
  checkInteger(iterations, 'iterations', 1, maxSize);
  checkInteger(keylen, 'keylen', 0, maxSize);
  return [digest, ...secrets, iterations, keylen];
}

/** @type {(password: unknown, salt: unknown, iterations: unknown, keylen: unknown, digest: unknown, callback: unknown) => void} */
function pbkdf2(password, salt, iterations, keylen, digest, callback) {
  const args = pbkdf2Arguments([password, salt, iterations, keylen, typeof digest === 'function' ? undefined : digest]);
  binding.pbkdf2(withBuffer(callback), ...args);
}

/** @param {unknown[]} args */
const pbkdf2Sync = (...args) => Buffer.from(binding.pbkdf2(undefined, ...pbkdf2Arguments(args)));

/** @type {(args: unknown[]) => [Bytes, Bytes, number, number, number, number, number]} */
function scryptArguments([password, salt, keylen, given]) {
  const secrets = /** @type {const} */ ([toBytes(password, 'password'), toBytes(salt, 'salt')]);
  checkInteger(keylen, 'keylen', 0, maxSize);
  const options = fieldsOf(given);
  /** @type {(short: string, long: string, fallback: number) => number} */
  const read = (short, long, fallback) => {
    if (options[short] !== undefined && options[long] !== undefined) {
      throw failure('ERR_INCOMPATIBLE_OPTION_PAIR', `Option "${short}" cannot be used in combination with option "${long}"`, TypeError);
    }
    const name = options[short] === undefined ? long : short;
    const { [name]: value = 0 } = options;
    checkInteger(value, name, 0, 2 ** 32 - 1);
    return value || fallback;
  };
  const { maxmem = 0 } = options;
  checkInteger(maxmem, 'maxmem', 0);
  return [...secrets, keylen, read('N', 'cost', 16384), read('r', 'blockSize', 8), read('p', 'parallelization', 1), maxmem || 32 << 20];
}

/** @type {(password: unknown, salt: unknown, keylen: unknown, options: unknown, callback?: unknown) => void} */
function scrypt(password, salt, keylen, options, callback) {
  const args = scryptArguments([password, salt, keylen, callback === undefined ? undefined : options]);
  binding.scrypt(withBuffer(callback ?? options), ...args);
}

/** @param {unknown[]} args */
const scryptSync = (...args) => Buffer.from(binding.scrypt(undefined, ...scryptArguments(args)));

/** @type {(args: unknown[]) => [string, Bytes, Bytes, Bytes, number]} */
function hkdfArguments([digest, key, salt, info, length]) {
  checkString(digest, 'digest');
  const inputs = /** @type {const} */ ([require('./keys.js').secretOf(key, undefined, 'ikm'), toBytes(salt, 'salt'), toBytes(info, 'info')]);
  checkInteger(length, 'length', 0, kMaxLength);
  if (inputs[2].length > 1024) throw errors().outOfRange('info', 'must not contain more than 1024 bytes', inputs[2].length);
  return [digest, ...inputs, length];
}

/** @type {(digest: unknown, key: unknown, salt: unknown, info: unknown, length: unknown, callback: unknown) => void} */
function hkdf(digest, key, salt, info, length, callback) {
  const args = hkdfArguments([digest, key, salt, info, length]);
  checkFunction(callback, 'callback');
  binding.hkdf((...outcome) => callback(...outcome), ...args);
}

/** @param {unknown[]} args */
const hkdfSync = (...args) => binding.hkdf(undefined, ...hkdfArguments(args));

module.exports = { pbkdf2, pbkdf2Sync, scrypt, scryptSync, hkdf, hkdfSync };
