'use strict';
const assert = require('node:assert');
const crypto = require('node:crypto');
const { test } = require('../../../../testdata/harness.js');
const known = require('./from_openssl.json');

const { subtle } = globalThis.crypto;
const message = Buffer.from('message');
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const hash = 'SHA-256';

test('digest', async () => {
  assert.strictEqual(crypto.subtle, subtle);
  assert.strictEqual(hex(await subtle.digest('sha-256', Buffer.from('abc'))), known.hashes.sha256);
  await assert.rejects(subtle.digest('MD5', message), { name: 'NotSupportedError' });
  await assert.rejects(subtle.digest(hash, 'abc'), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('HMAC, and what a key permits', async () => {
  const key = await subtle.importKey('raw', Buffer.from('key'), { name: 'HMAC', hash }, false, ['sign']);
  assert.deepStrictEqual(key.algorithm, { name: 'HMAC', hash: { name: hash }, length: 24 });
  const signature = await subtle.sign('HMAC', key, message);
  assert.strictEqual(hex(signature), crypto.createHmac('sha256', 'key').update(message).digest('hex'));
  await assert.rejects(subtle.verify('HMAC', key, signature, message), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), /not extractable/);
  const checker = await subtle.importKey('jwk', { kty: 'oct', k: 'a2V5' }, { name: 'HMAC', hash }, true, ['verify']);
  assert.deepStrictEqual(await subtle.exportKey('jwk', checker), { key_ops: ['verify'], ext: true, alg: 'HS256', kty: 'oct', k: 'a2V5' });
  assert.strictEqual(await subtle.verify('HMAC', checker, signature, message), true);
  assert.strictEqual(await subtle.verify('HMAC', checker, signature.slice(0, 8), message), false);
  await assert.rejects(subtle.generateKey({ name: 'HMAC', hash }, true, ['encrypt']), { name: 'SyntaxError' });
});

test('AES', async () => {
  const iv = Buffer.alloc(16, 255);
  for (const algorithm of [{ name: 'AES-GCM', iv, additionalData: message, tagLength: 96 }, { name: 'AES-CBC', iv }, { name: 'AES-CTR', counter: iv, length: 8 }]) {
    const key = await subtle.generateKey({ ...algorithm, length: 128 }, true, ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey']);
    const sealed = await subtle.encrypt(algorithm, key, Buffer.alloc(32));
    assert.strictEqual(hex(await subtle.decrypt(algorithm, key, sealed)), '00'.repeat(32));
    const back = await subtle.unwrapKey('jwk', await subtle.wrapKey('jwk', key, key, algorithm), key, algorithm, algorithm.name, true, ['encrypt']);
    assert.ok(crypto.KeyObject.from(back).equals(crypto.KeyObject.from(key)));
    if (algorithm.counter) {
      const counters = Buffer.alloc(32, 255).fill(0, 31);
      assert.strictEqual(hex(sealed), hex(crypto.createCipheriv('aes-128-ecb', crypto.KeyObject.from(key), null).update(counters)));
    } else {
      await assert.rejects(subtle.decrypt(algorithm, key, sealed.slice(1)), { name: 'OperationError' });
    }
  }
});

test('asymmetric keys', async () => {
  for (const [kind, algorithm] of [
    ['rsa', { name: 'RSASSA-PKCS1-v1_5', hash }], ['rsa', { name: 'RSA-PSS', hash, saltLength: 32 }],
    ['ec', { name: 'ECDSA', namedCurve: 'P-256', hash }], ['ed25519', { name: 'Ed25519' }],
  ]) {
    const der = crypto.createPublicKey(known[kind].publicKey).export({ type: 'spki', format: 'der' });
    const publicKey = await subtle.importKey('spki', der, algorithm, true, ['verify']);
    const signature = await subtle.sign(algorithm, await subtle.importKey('jwk', known[kind].jwk, algorithm, false, ['sign']), message);
    assert.strictEqual(await subtle.verify(algorithm, publicKey, signature, message), true);
    assert.strictEqual(await subtle.verify(algorithm, publicKey, signature, der), false);
    assert.strictEqual(hex(await subtle.exportKey('spki', publicKey)), hex(der));
    await assert.rejects(subtle.importKey('spki', message, algorithm, true, ['verify']), { name: 'DataError' });
  }
  const key = await subtle.importKey('jwk', known.rsa.jwk, { name: 'RSA-OAEP', hash }, false, ['decrypt']);
  assert.deepStrictEqual(key.algorithm.publicExponent, Uint8Array.of(1, 0, 1));
  assert.strictEqual(hex(await subtle.decrypt('RSA-OAEP', key, Buffer.from(known.rsa.oaep, 'base64'))), hex(message));
});

test('derivation', async () => {
  const password = await subtle.importKey('raw', message, 'PBKDF2', false, ['deriveKey']);
  const key = await subtle.deriveKey({ name: 'PBKDF2', hash, salt: message, iterations: 3 }, password, { name: 'AES-GCM', length: 256 }, true, ['encrypt']);
  assert.strictEqual(hex(await subtle.exportKey('raw', key)), hex(crypto.pbkdf2Sync(message, message, 3, 32, 'sha256')));
  const secret = await subtle.importKey('raw', message, 'HKDF', false, ['deriveBits']);
  assert.deepStrictEqual(await subtle.deriveBits({ name: 'HKDF', hash, salt: message, info: message }, secret, 64), crypto.hkdfSync('sha256', message, message, message, 8));
  for (const algorithm of [{ name: 'ECDH', namedCurve: 'P-521' }, { name: 'X25519' }]) {
    const [a, b] = await Promise.all([0, 1].map(() => subtle.generateKey(algorithm, false, ['deriveBits'])));
    const sent = await subtle.importKey('raw', await subtle.exportKey('raw', a.publicKey), algorithm, true, []);
    const shared = await subtle.deriveBits({ ...algorithm, public: sent }, b.privateKey);
    assert.deepStrictEqual(await subtle.deriveBits({ ...algorithm, public: b.publicKey }, a.privateKey, 128), shared.slice(0, 16));
  }
});
