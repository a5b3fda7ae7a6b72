'use strict';
const assert = require('node:assert');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { promisify } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');
const known = require('./from_openssl.json');

const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('a hash is a stream from its first use as one', async () => {
  const hash = crypto.createHash('md5').update('a');
  const ended = once(hash.on('error', assert.fail), 'readable');
  hash.setEncoding('hex').end('bc');
  await ended;
  assert.strictEqual(hash.read(), known.hashes.md5);
  assert.strictEqual(hash.digest('hex'), known.hashes.md5);
  assert.ok(hash instanceof require('node:stream').Transform && hash instanceof crypto.Hash);
});

test('hashes', () => {
  for (const [name, digits] of Object.entries(known.hashes)) {
    const options = name.startsWith('shake') ? { outputLength: digits.length / 2 } : {};
    assert.ok(crypto.getHashes().includes(name));
    assert.strictEqual(crypto.hash(name.toUpperCase(), 'abc', options), digits);
    const start = crypto.createHash(name, options).update('61', 'hex');
    if (name !== 'ripemd160') assert.strictEqual(start.copy(options).update('bc').digest('hex'), digits);
    assert.strictEqual(hex(start.update(new DataView(Uint8Array.of(0, 98, 99).buffer, 1)).digest()), digits);
    assert.throws(() => start.digest(), { code: 'ERR_CRYPTO_HASH_FINALIZED' });
  }
  assert.throws(() => crypto.createHash('none'), /Digest method not supported/);
  assert.throws(() => crypto.createHash('md5').update(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('HMAC, from RFC 4231', () => {
  for (const key of ['Jefe', Buffer.from('Jefe'), crypto.createSecretKey('Jefe')]) {
    const mac = crypto.createHmac('sha256', key).update('what do ya want for nothing?');
    assert.strictEqual(mac.digest('hex'), '5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843');
  }
  assert.throws(() => crypto.createHmac('none', 'key'), /Invalid digest/);
});

test('derivation, from RFC 6070, 7914 and 5869', async () => {
  const long = '3d2eec4fe41c849b80c8d83662c0e44a8b291a964cf2f07038';
  assert.strictEqual(hex(crypto.pbkdf2Sync('passwordPASSWORDpassword', 'saltSALTsaltSALTsaltSALTsaltSALTsalt', 4096, 25, 'sha1')), long);
  assert.strictEqual(hex(await promisify(crypto.pbkdf2)('password', 'salt', 2, 20, 'sha1')), 'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957');
  assert.strictEqual(hex(crypto.scryptSync('', '', 16, { N: 16, r: 1 })), '77d6576238657b203b19ca42c18a0497');
  assert.strictEqual(hex(await promisify(crypto.scrypt)('password', 'NaCl', 16, { cost: 1024, p: 16 })), 'fdbabe1c9d3472007856e7190d01e9fe');
  assert.strictEqual(hex(crypto.hkdfSync('sha256', Buffer.alloc(22, 11), '', '', 8)), '8da4e775a563c18f');
  assert.strictEqual(hex(await promisify(crypto.hkdf)('sha256', Buffer.alloc(22, 11), '', '', 8)), '8da4e775a563c18f');
  for (const options of [{ N: 3 }, { N: 2 ** 20 }, { p: 2 ** 30 }]) assert.throws(() => crypto.scryptSync('', '', 1, options), /Invalid scrypt params/);
  if (!onNode) assert.throws(() => crypto.scryptSync('', '', 1, { N: 2 ** 31, maxmem: 2 ** 50 }), /memory limit/);
  assert.throws(() => crypto.hkdfSync('md5', 'a', '', '', 5000), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(() => crypto.pbkdf2Sync('', '', 0, 1, 'sha1'), { code: 'ERR_OUT_OF_RANGE' });
});

test('ciphers', async () => {
  const text = 'Thirty-two bytes of plain text: é';
  for (const { name, keySize, ivSize, sealed, tag } of known.ciphers) {
    const args = [name, Buffer.alloc(keySize, 'a key'), Buffer.alloc(ivSize, 'iv')];
    const cipher = crypto.createCipheriv(...args);
    const decipher = (claimed = tag) => (tag ? crypto.createDecipheriv(...args).setAAD(Buffer.from('header')).setAuthTag(claimed, 'hex') : crypto.createDecipheriv(...args));
    if (tag) cipher.setAAD(Buffer.from('header'));
    assert.strictEqual(cipher.update(text.slice(0, 5), 'utf8', 'base64') + cipher.update(text.slice(5), 'utf8', 'base64') + cipher.final('base64'), sealed);
    assert.strictEqual(`${Buffer.concat(await decipher().end(sealed, 'base64').toArray())}`, text);
    const slow = decipher();
    assert.strictEqual([...Buffer.from(sealed, 'base64')].map((byte) => slow.update(Buffer.of(byte), null, 'utf8')).join('') + slow.final('utf8'), text);
    if (!tag) continue;
    assert.strictEqual(hex(cipher.getAuthTag()), tag);
    await assert.rejects(decipher('0'.repeat(32)).end(sealed, 'base64').toArray(), onNode ? Error : /unable to authenticate/);
    assert.throws(() => crypto.createDecipheriv(...args).setAuthTag(Buffer.alloc(0)), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
  }
});

test('what a cipher refuses', () => {
  const zeros = Buffer.alloc(16);
  const finish = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);
  assert.throws(() => crypto.createCipheriv('none', zeros, zeros), { code: 'ERR_CRYPTO_UNKNOWN_CIPHER' });
  assert.throws(() => crypto.createCipheriv('aes256', zeros, zeros), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(() => crypto.createCipheriv('aes128', zeros, null), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(() => crypto.createCipheriv('aes-128-gcm', zeros, ''), { code: 'ERR_CRYPTO_INVALID_IV' });
  assert.throws(() => crypto.createDecipheriv('aes-128-gcm', zeros, zeros).final(), /unable to authenticate/);
  assert.throws(() => finish(crypto.createCipheriv('aes128', zeros, zeros).setAutoPadding(false), 'a'), { code: 'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH' });
  const bare = finish(crypto.createCipheriv('aes128', zeros, zeros).setAutoPadding(false), zeros);
  assert.throws(() => finish(crypto.createDecipheriv('aes128', zeros, zeros), bare), { code: 'ERR_OSSL_BAD_DECRYPT' });
  assert.deepStrictEqual(finish(crypto.createDecipheriv('aes128', zeros, zeros).setAutoPadding(false), bare), zeros);
});

test('random values', async () => {
  assert.notDeepStrictEqual(crypto.randomBytes(16), await promisify(crypto.randomBytes)(16));
  for (const filled of [crypto.randomFillSync(new BigUint64Array(4), 1, 2), await promisify(crypto.randomFill)(new BigUint64Array(4), 1, 2)]) {
    assert.deepStrictEqual([...filled].map(Boolean), [false, true, true, false]);
  }
  assert.deepStrictEqual(new Set(Array.from({ length: 200 }, () => crypto.randomInt(-1, 2))), new Set([-1, 0, 1]));
  assert.strictEqual(await promisify(crypto.randomInt)(1), 0);
  assert.match(globalThis.crypto.randomUUID(), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.ok(globalThis.crypto.getRandomValues(new Uint32Array(8)).some(Boolean));
  assert.throws(() => crypto.getRandomValues(new Float32Array(1)), { name: 'TypeMismatchError' });
  assert.throws(() => crypto.getRandomValues(new Uint8Array(65537)), { name: 'QuotaExceededError' });
  for (const call of [() => crypto.randomBytes(2 ** 31), () => crypto.randomInt(0), () => crypto.randomFillSync(Buffer.alloc(2), 1, 2)]) {
    assert.throws(call, { code: 'ERR_OUT_OF_RANGE' });
  }
});

test('timingSafeEqual, and what is lacking', () => {
  assert.deepStrictEqual([1, 2].map((byte) => crypto.timingSafeEqual(Buffer.of(1), Buffer.of(byte))), [true, false]);
  assert.throws(() => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()), { code: 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH' });
  if (!onNode) assert.throws(() => crypto.createDiffieHellman(512), { code: 'ERR_NOT_IMPLEMENTED', message: /createDiffieHellman/ });
});
