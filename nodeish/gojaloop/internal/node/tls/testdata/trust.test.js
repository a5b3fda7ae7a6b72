'use strict';
const assert = require('node:assert');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { PassThrough } = require('node:stream');
const tls = require('node:tls');
const { test, onNode } = require('../../../../testdata/harness.js');
const { ca, identity, issue, local, root } = require('./certificates.js');
const { finish, host, listen, outcome, pair } = require('./peers.js');

const stranger = issue('stranger', { isCA: true });
const middle = issue('middle', { issuer: root, isCA: true });
const deep = issue('deep', { issuer: middle, ...local });
const chained = { key: deep.key, cert: deep.cert + middle.cert };
const member = issue('member', { issuer: root });

test('a server is refused with the code of its fault', async () => {
  const under = (issuer) => {
    const leaf = issue('leaf', { issuer, ...local });
    return { key: leaf.key, cert: leaf.cert + issuer.cert };
  };
  for (const [expected, server, client] of [
    ['ok', identity],
    ['ok', chained],
    ['ok', chained, { ca: middle.cert, allowPartialTrustChain: true }],
    ['UNABLE_TO_GET_ISSUER_CERT', chained, { ca: middle.cert }],
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', identity, { ca: stranger.cert }],
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', identity, { ca: [] }],
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', identity, { ca: undefined, rejectUnauthorized: 0 }],
    ['UNABLE_TO_GET_ISSUER_CERT_LOCALLY', chained, { ca: stranger.cert }],
    ['DEPTH_ZERO_SELF_SIGNED_CERT', issue('alone', local)],
    ['SELF_SIGNED_CERT_IN_CHAIN', under(stranger)],
    ['CERT_SIGNATURE_FAILURE', issue('forged', { issuer: { name: 'root', key: stranger.key }, ...local })],
    ['CERT_HAS_EXPIRED', issue('old', { issuer: root, days: [-2, -1], ...local })],
    ['CERT_NOT_YET_VALID', issue('young', { issuer: root, days: [1, 2], ...local })],
    ['INVALID_PURPOSE', issue('client', { issuer: root, clientOnly: true, ...local })],
    ['ERR_TLS_CERT_ALTNAME_INVALID', identity, { servername: 'other.test' }],
    ['ERR_TLS_CERT_ALTNAME_INVALID', issue('x', { issuer: root, names: ['a.test, DNS:b.test'] }), { servername: 'b.test' }],
    ['PINNED', identity, { checkServerIdentity: () => Object.assign(new Error('no'), { code: 'PINNED' }) }],
  ]) assert.strictEqual(await outcome(server, client), expected);
  assert.notStrictEqual(await outcome(under(member)), 'ok');
});

test('a common name does not escape the constraints of its issuer', async () => {
  const issuer = issue('limited', { issuer: root, isCA: true, permitted: 'inside.test' });
  const { key, cert } = issue('outside.test', { issuer });
  assert.strictEqual(await outcome({ key, cert: cert + issuer.cert }, { servername: 'outside.test' }), 'UNSPECIFIED');
});

test('what is written early never reaches a server that is refused', async () => {
  let received = 0;
  const server = tls.createServer(identity, (peer) => peer.on('error', () => {}).on('data', () => received++));
  const client = tls.connect({ port: await listen(server), host, ca, servername: 'other.test' });
  client.write('secret');
  await once(client, 'error');
  await once(server.close(), 'close');
  assert.strictEqual(received, 0);
});

test('rejectUnauthorized: false reports the fault and goes on', async () => {
  const [client, peer] = await pair({}, { ca: stranger.cert, rejectUnauthorized: false });
  assert.deepStrictEqual([client.authorized, client.authorizationError], [false, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE']);
  await finish(client, peer);
});

test('client certificates', async () => {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const demanding = { ca, requestCert: true, maxVersion };
    const [client, peer] = await pair(demanding, member);
    assert.deepStrictEqual([peer.authorized, peer.getPeerCertificate().subject.CN], [true, 'member']);
    await finish(client, peer);
    assert.match(await outcome(demanding), /^ERR_SSL_.*(CERTIFICATE_REQUIRED|HANDSHAKE_FAILURE)$/);
    assert.notStrictEqual(await outcome(demanding, issue('intruder', { issuer: stranger })), 'ok');
    const ends = await pair({ ...demanding, rejectUnauthorized: false });
    assert.deepStrictEqual([ends[1].authorized, ends[1].authorizationError, ends[1].getPeerCertificate()], [false, 'UNABLE_TO_GET_ISSUER_CERT', {}]);
    await finish(...ends);
  }
});

test('the fields of a certificate', async () => {
  const [client, peer] = await pair(chained);
  const found = client.getPeerCertificate(true);
  assert.deepStrictEqual([found.subject.CN, found.issuer.CN, found.ca, found.bits, found.nistCurve], ['deep', 'middle', false, 256, 'P-256']);
  assert.strictEqual(found.subjectaltname, 'DNS:localhost, IP Address:127.0.0.1');
  assert.strictEqual(found.fingerprint256.replaceAll(':', ''), crypto.hash('sha256', deep.raw).toUpperCase());
  assert.ok(new Date(found.valid_to) > new Date());
  const top = found.issuerCertificate.issuerCertificate;
  assert.deepStrictEqual([top.raw, top.issuerCertificate === top], [root.raw, true]);
  assert.deepStrictEqual(peer.getCertificate().raw, deep.raw);
  await finish(client, peer);
});

test('checkServerIdentity', () => {
  for (const [matches, name, subjectaltname, CN] of [
    [true, 'A.b.test.', 'DNS:*.B.test'], [false, 'a.a.b.test', 'DNS:*.b.test'], [false, 'b.test', 'DNS:*.test'], [false, 'a.b.test', 'DNS:a.*.test'],
    [true, 'web1.b.test', 'DNS:x, DNS:web*.b.test'], [false, 'b.test', 'DNS:"a, DNS:b.test, c"'], [true, 'b.test', undefined, 'b.test'],
    [false, 'b.test', 'DNS:a.test', 'b.test'], [false, '1.2.3.4', 'DNS:1.2.3.4', '1.2.3.4'], [true, '1.2.3.4', 'IP Address:1.2.3.4'],
  ]) assert.strictEqual(tls.checkServerIdentity(name, { subject: { CN }, subjectaltname }) === undefined, matches, `${name} ${subjectaltname}`);
});

test('limits on versions, suites and curves hold', async () => {
  assert.strictEqual(await outcome({ minVersion: 'TLSv1.3' }, { maxVersion: 'TLSv1.2' }), 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
  assert.strictEqual(await outcome({ secureOptions: crypto.constants.SSL_OP_NO_TLSv1_2 }, { secureProtocol: 'TLSv1_2_method' }), 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
  assert.match(await outcome({ ciphers: 'ECDHE+AESGCM:!AES128:!aNULL' }, { ciphers: 'AES128', maxVersion: 'TLSv1.2' }), /HANDSHAKE_FAILURE/);
  assert.match(await outcome({ ecdhCurve: 'P-384' }, { ecdhCurve: 'X25519' }), /HANDSHAKE_FAILURE/);
  const [client, peer] = await pair({ ciphers: 'ECDHE-ECDSA-AES256-GCM-SHA384', maxVersion: 'TLSv1.2' });
  assert.deepStrictEqual(client.getCipher(), { name: 'ECDHE-ECDSA-AES256-GCM-SHA384', standardName: 'TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384', version: 'TLSv1.2' });
  await finish(client, peer);
});

test('keys', async () => {
  const key = crypto.createPrivateKey(identity.key).export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'word' });
  assert.strictEqual(await outcome({ key, passphrase: 'word' }), 'ok');
  assert.strictEqual(await outcome({ key: [{ pem: Buffer.from(key), passphrase: 'word' }] }), 'ok');
  assert.throws(() => tls.createSecureContext({ key, passphrase: 'wrong' }), { code: /^ERR_OSSL/ });
  assert.throws(() => tls.createSecureContext({ ...identity, key: member.key }), { code: 'ERR_OSSL_X509_KEY_VALUES_MISMATCH' });
  assert.throws(() => tls.createSecureContext({ cert: 'text' }), { code: 'ERR_OSSL_PEM_NO_START_LINE' });
});

if (!onNode) {
  test('a limit that cannot be honoured throws', () => {
    for (const options of [{ crl: 'x' }, { pfx: 'x' }, { sigalgs: 'ed25519' }, { pskCallback() {} }, { secureOptions: 0x1000 },
      { ciphers: 'TLS_AES_256_GCM_SHA384' }, { ciphers: 'HIGH:@SECLEVEL=4' }, { ciphers: 'HIGH:!NOVEL' }]) {
      assert.throws(() => tls.createServer(options), { code: 'ERR_NOT_IMPLEMENTED' });
      assert.throws(() => tls.connect({ socket: new PassThrough(), ...options }), { code: 'ERR_NOT_IMPLEMENTED' });
    }
  });
}

test('setDefaultCACertificates', async () => {
  tls.setDefaultCACertificates([ca]);
  assert.strictEqual(await outcome({}, { ca: undefined }), 'ok');
  // The default must not widen a server's own choice by way of a context for SNI.
  const server = { ca: stranger.cert, requestCert: true, SNICallback: (name, done) => done(null, tls.createSecureContext(identity)) };
  if (!onNode) assert.notStrictEqual(await outcome(server, { ...member, servername: 'localhost' }), 'ok');
});
