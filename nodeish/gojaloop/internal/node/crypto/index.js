// node:crypto. Each part loads when a script first touches it.
const binding = require('./binding');
const { lazily } = require('../bootstrap/lazily.js');
const { lack } = require('../errors/index.js');
const { errors, viewTypes, failure, isBinary, toBytes, callable } = require('./support.js');

const agreement = () => require('./agree.js');
const ciphers = () => require('./cipher.js');
const derivation = () => require('./derive.js');
const generation = () => require('./generate.js');
const hashes = () => require('./hash.js');
const keys = () => require('./keys.js');
const random = () => require('./random.js');
const signatures = () => require('./sign.js');

/** @type {(Class: Function) => (...args: unknown[]) => unknown} */
const creator = (Class) => (...args) => Reflect.construct(Class, args);

/** @type {(a: unknown, b: unknown) => boolean} */
function timingSafeEqual(a, b) {
  const [first, second] = [a, b].map((value, index) => {
    if (!isBinary(value)) throw errors().invalidType(`buf${index + 1}`, ['ArrayBuffer', ...viewTypes], value);
    return toBytes(value, 'buf');
  });
  if (first.length !== second.length) throw failure('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length', RangeError);
  return binding.equal(first, second);
}

const plain = {
  timingSafeEqual,
  getHashes: () => binding.hashNames(),
  getCurves: () => Object.values(keys().opensslCurves).sort(),
  getFips: () => 0,
};

const crypto = lazily(plain, {
  constants: () => require('./constants.js'),

  Hash: () => callable(hashes().Hash),
  Hmac: () => callable(hashes().Hmac),
  createHash: () => creator(hashes().Hash),
  createHmac: () => creator(hashes().Hmac),
  hash: () => hashes().hash,

  randomBytes: () => random().randomBytes,
  pseudoRandomBytes: () => random().randomBytes,
  randomFill: () => random().randomFill,
  randomFillSync: () => random().randomFillSync,
  randomInt: () => random().randomInt,
  randomUUID: () => random().randomUUID,
  getRandomValues: () => random().getRandomValues,

  pbkdf2: () => derivation().pbkdf2,
  pbkdf2Sync: () => derivation().pbkdf2Sync,
  scrypt: () => derivation().scrypt,
  scryptSync: () => derivation().scryptSync,
  hkdf: () => derivation().hkdf,
  hkdfSync: () => derivation().hkdfSync,

  Cipheriv: () => callable(ciphers().Cipheriv),
  Decipheriv: () => callable(ciphers().Decipheriv),
  createCipheriv: () => creator(ciphers().Cipheriv),
  createDecipheriv: () => creator(ciphers().Decipheriv),
  getCiphers: () => ciphers().getCiphers,
  getCipherInfo: () => ciphers().getCipherInfo,

  KeyObject: () => keys().KeyObject,
  createSecretKey: () => keys().createSecretKey,
  createPublicKey: () => keys().createPublicKey,
  createPrivateKey: () => keys().createPrivateKey,
  generateKey: () => generation().generateKey,
  generateKeySync: () => generation().generateKeySync,
  generateKeyPair: () => generation().generateKeyPair,
  generateKeyPairSync: () => generation().generateKeyPairSync,

  Sign: () => callable(signatures().Sign),
  Verify: () => callable(signatures().Verify),
  createSign: () => creator(signatures().Sign),
  createVerify: () => creator(signatures().Verify),
  sign: () => signatures().sign,
  verify: () => signatures().verify,
  publicEncrypt: () => signatures().publicEncrypt,
  publicDecrypt: () => signatures().publicDecrypt,
  privateEncrypt: () => signatures().privateEncrypt,
  privateDecrypt: () => signatures().privateDecrypt,

  ECDH: () => callable(agreement().ECDH),
  createECDH: () => creator(agreement().ECDH),
  diffieHellman: () => agreement().diffieHellman,

  webcrypto: () => require('./web.js').crypto,
  subtle: () => require('./subtle.js').subtle,
});

module.exports = lack(crypto, 'crypto', [
  'argon2', 'argon2Sync', 'checkPrime', 'checkPrimeSync', 'generatePrime', 'generatePrimeSync', 'createDiffieHellman',
  'createDiffieHellmanGroup', 'getDiffieHellman', 'DiffieHellman', 'DiffieHellmanGroup', 'encapsulate', 'decapsulate',
  'Certificate', 'X509Certificate', 'secureHeapUsed', 'setEngine', 'setFips',
]);
