// New keys.
const binding = require('./binding');
const { checkFunction, checkInteger, checkObject, checkOneOf, checkString } = require('../errors/checks.js');
const { promisifyArgs } = require('../util/wrappers.js');
const { createSecretKey, describe, exporter, keyObject, publicPart } = require('./keys.js');
const { errors, maxSize, fieldsOf } = require('./support.js');

/**
 * Returns the binding's arguments, and what turns its key into the pair that was asked for.
 * @type {(kind: unknown, given: unknown) => [[import('./binding').Kind, string, number], (native: import('./binding').NativeKey) => unknown[]]}
 */
function plan(kind, given) {
  checkString(kind, 'type');
  if (/^(rsa-pss|dsa|dh|ed448|x448|ml-|slh-)/.test(kind)) throw errors().notImplemented(`crypto.generateKeyPair for '${kind}'`);
  if (kind !== 'rsa' && kind !== 'ec' && kind !== 'ed25519' && kind !== 'x25519') throw errors().invalidValue('type', kind, 'must be a supported key type');
  if (given !== undefined || kind === 'rsa' || kind === 'ec') checkObject(given, 'options');
  const options = fieldsOf(given);
  const [exportPublic, exportPrivate] = ['publicKeyEncoding', 'privateKeyEncoding'].map((name, index) => (
    options[name] === undefined || options[name] === null ? keyObject : exporter(options[name], `options.${name}`, kind, index === 1)));
  const bits = kind === 'rsa' ? options.modulusLength : 0;
  const curve = kind === 'ec' ? options.namedCurve : '';
  checkInteger(bits, 'options.modulusLength', 0, maxSize);
  checkString(curve, 'options.namedCurve');
  if (kind === 'rsa' && (options.publicExponent ?? 0x10001) !== 0x10001) throw errors().notImplemented('A publicExponent other than 65537');
  if (kind === 'ec' && (options.paramEncoding ?? 'named') !== 'named') throw errors().notImplemented('A paramEncoding other than named');
  return [[kind, curve && binding.curveName(curve), bits], (native) => {
    const key = describe(native);
    return [exportPublic(publicPart(key)), exportPrivate(key)];
  }];
}

/** @type {(kind: unknown, options?: unknown) => object} */
function generateKeyPairSync(kind, options) {
  const [args, toPair] = plan(kind, options);
  const [publicKey, privateKey] = toPair(binding.generateKey(undefined, ...args));
  return { publicKey, privateKey };
}

/** @type {(kind: unknown, options: unknown, callback?: unknown) => void} */
function generateKeyPair(kind, options, callback) {
  const done = typeof options === 'function' ? options : callback;
  checkFunction(done, 'callback');
  const [args, toPair] = plan(kind, done === options ? undefined : options);
  binding.generateKey((error, native) => {
    if (error) return done(error);
    let pair;
    try {
      pair = toPair(native);
    } catch (refusal) {
      return done(refusal);
    }
    return done(null, ...pair);
  }, ...args);
}
Object.defineProperty(generateKeyPair, promisifyArgs, { value: ['publicKey', 'privateKey'] });

/** @type {(type: unknown, options: unknown) => number} */
function secretSize(type, options) {
  checkString(type, 'type');
  checkObject(options, 'options');
  const { length } = fieldsOf(options);
  if (type === 'aes') checkOneOf(length, 'options.length', [128, 192, 256]);
  else if (type === 'hmac') checkInteger(length, 'options.length', 8, maxSize);
  else throw errors().invalidValue('type', type, 'must be a supported key type');
  return length >> 3;
}

/** @type {(type: unknown, options: unknown) => object} */
const generateKeySync = (type, options) => createSecretKey(binding.randomBytes(undefined, secretSize(type, options)));

/** @type {(type: unknown, options: unknown, callback: unknown) => void} */
function generateKey(type, options, callback) {
  checkFunction(callback, 'callback');
  binding.randomBytes((error, memory) => (error ? callback(error) : callback(null, createSecretKey(memory))), secretSize(type, options));
}

module.exports = { generateKeyPair, generateKeyPairSync, generateKey, generateKeySync };
