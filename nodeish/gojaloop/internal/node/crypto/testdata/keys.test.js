'use strict';
const assert = require('node:assert');
const crypto = require('node:crypto');
const { promisify } = require('node:util');
const { test } = require('../../../../testdata/harness.js');
const known = require('./from_openssl.json');

const message = Buffer.from('message');
const base64 = (text) => Buffer.from(text, 'base64');
const privateKeyOf = (kind) => crypto.createPrivateKey({ key: known[kind].jwk, format: 'jwk' });
const kinds = [['rsa', 'sha256', 'pkcs1'], ['ec', 'sha256', 'sec1'], ['ed25519', null, 'pkcs8']];

test('keys in each format', () => {
  for (const [kind, , ownType] of kinds) {
    const sealed = { key: base64(known[kind].privateKey), format: 'der', type: 'pkcs8' };
    const key = crypto.createPrivateKey({ ...sealed, passphrase: 'open' });
    assert.throws(() => crypto.createPrivateKey(sealed), { code: 'ERR_MISSING_PASSPHRASE' });
    assert.throws(() => crypto.createPrivateKey({ ...sealed, passphrase: 'shut' }), /decrypt/);
    assert.deepStrictEqual([key.type, key.asymmetricKeyType, key.export({ format: 'jwk' })], ['private', kind, known[kind].jwk]);
    assert.strictEqual(crypto.createPublicKey(key).export({ type: 'spki', format: 'pem' }), known[kind].publicKey);
    assert.ok(crypto.createPublicKey({ key: known[kind].jwk, format: 'jwk' }).equals(crypto.createPublicKey(known[kind].publicKey.replaceAll('\n', '\r\n'))));
    for (const type of ['pkcs8', ownType]) {
      assert.ok(crypto.createPrivateKey(key.export({ type, format: 'pem' })).equals(privateKeyOf(kind)));
      const pem = key.export({ type, format: 'pem', cipher: 'aes-128-cbc', passphrase: 'p' });
      assert.match(pem, /ENCRYPTED/);
      assert.ok(crypto.createPrivateKey({ key: pem, passphrase: 'p' }).equals(key));
    }
    assert.throws(() => crypto.createPrivateKey(known[kind].publicKey), { code: 'ERR_OSSL_UNSUPPORTED' });
    assert.deepStrictEqual(structuredClone(key), key);
  }
  assert.deepStrictEqual(privateKeyOf('rsa').asymmetricKeyDetails, { modulusLength: 1024, publicExponent: 65537n });
  assert.deepStrictEqual(privateKeyOf('ec').asymmetricKeyDetails, { namedCurve: 'prime256v1' });
  assert.notDeepStrictEqual(crypto.createSecretKey('a'), crypto.createSecretKey('b'));
  assert.throws(() => crypto.createPublicKey('no key'), { code: 'ERR_OSSL_UNSUPPORTED' });
  assert.throws(() => privateKeyOf('ec').export({ type: 'pkcs1', format: 'pem' }), { code: 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS' });
});

test('signatures', async () => {
  for (const [kind, hash] of kinds) {
    const { publicKey, signature } = known[kind];
    const own = await promisify(crypto.sign)(hash, message, privateKeyOf(kind));
    if (kind !== 'ec') assert.deepStrictEqual(own, base64(signature));
    assert.strictEqual(crypto.verify(hash, message, publicKey, own), true);
    assert.strictEqual(await promisify(crypto.verify)(hash, message, publicKey, base64(signature)), true);
    assert.strictEqual(crypto.verify(hash, Buffer.from('massage'), publicKey, own), false);
    assert.throws(() => crypto.sign(hash, message, crypto.createPublicKey(publicKey)), { code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE' });
  }
});

test('Sign and Verify, with PSS and with fixed-size ECDSA', async () => {
  const padding = crypto.constants.RSA_PKCS1_PSS_PADDING;
  assert.ok(crypto.createVerify('RSA-SHA256').update(message).verify({ key: known.rsa.publicKey, padding }, known.rsa.pss, 'base64'));
  for (const [kind, options, size] of [['rsa', { padding, saltLength: 20 }, 128], ['ec', { dsaEncoding: 'ieee-p1363' }, 64]]) {
    const signer = crypto.createSign('sha384');
    await new Promise((resolve) => { signer.end(message, resolve); });
    const signature = signer.sign({ key: privateKeyOf(kind), ...options });
    assert.strictEqual(signature.length, size);
    assert.strictEqual(crypto.verify('sha384', message, { key: known[kind].publicKey, ...options }, signature), true);
    assert.strictEqual(crypto.verify('sha384', message, known[kind].publicKey, signature), false);
  }
});

test('encryption with RSA', () => {
  const key = privateKeyOf('rsa');
  assert.deepStrictEqual(crypto.privateDecrypt({ key, oaepHash: 'sha256' }, base64(known.rsa.oaep)), message);
  assert.deepStrictEqual(crypto.privateDecrypt(key, crypto.publicEncrypt(known.rsa.publicKey, message)), message);
  assert.deepStrictEqual(crypto.publicDecrypt(known.rsa.publicKey, crypto.privateEncrypt(key, message)), message);
  assert.throws(() => crypto.privateDecrypt(key, base64(known.rsa.oaep)), { code: 'ERR_OSSL_RSA_OAEP_DECODING_ERROR' });
  assert.throws(() => crypto.publicEncrypt(key, Buffer.alloc(128)), { code: 'ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_KEY_SIZE' });
});

test('new keys', async () => {
  const encodings = { publicKeyEncoding: { type: 'pkcs1', format: 'pem' }, privateKeyEncoding: { type: 'pkcs8', format: 'pem' } };
  const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)('rsa', { modulusLength: 1024, ...encodings });
  assert.ok(crypto.verify('sha1', message, publicKey, crypto.sign('sha1', message, privateKey)));
  assert.strictEqual(crypto.generateKeySync('aes', { length: 192 }).symmetricKeySize, 24);
  assert.strictEqual((await promisify(crypto.generateKey)('hmac', { length: 64 })).export().length, 8);
  assert.throws(() => crypto.generateKeyPairSync('ec', { namedCurve: 'none' }), /Invalid EC curve name/);
});

test('key agreement', () => {
  for (const args of [['x25519'], ['ec', { namedCurve: 'secp384r1' }]]) {
    const [a, b] = [0, 1].map(() => crypto.generateKeyPairSync(...args));
    assert.deepStrictEqual(crypto.diffieHellman({ ...a, publicKey: b.publicKey }), crypto.diffieHellman({ ...b, publicKey: a.publicKey }));
  }
  const [a, b] = [0, 1].map(() => crypto.createECDH('prime256v1'));
  a.setPrivateKey(known.ec.jwk.d, 'base64url');
  assert.strictEqual(a.getPublicKey().toString('base64url', 1, 33), known.ec.jwk.x);
  assert.deepStrictEqual(a.computeSecret(b.generateKeys('hex', 'compressed'), 'hex'), b.computeSecret(a.getPublicKey(null, 'hybrid')));
  assert.throws(() => a.computeSecret(Buffer.alloc(65, 4)), { code: 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY' });
});
