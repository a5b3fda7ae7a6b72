'use strict';
const assert = require('node:assert');
const crypto = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { Duplex, PassThrough, duplexPair } = require('node:stream');
const tls = require('node:tls');
const { test } = require('../../../../testdata/harness.js');
const { ca, identity, issue, root } = require('./certificates.js');
const { collect, finish, host, listen, outcome, pair } = require('./peers.js');

test('an echo of many records, in each version', async () => {
  const data = crypto.randomBytes(1 << 20);
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const [client, peer] = await pair({ maxVersion });
    assert.ok(client instanceof net.Socket && client.encrypted && client.authorized);
    assert.deepStrictEqual([client.getProtocol(), client.remotePort, peer.remoteAddress], [maxVersion, peer.localPort, host]);
    assert.deepStrictEqual(client.exportKeyingMaterial(16, 'label'), peer.exportKeyingMaterial(16, 'label'));
    peer.pipe(peer);
    assert.ok((await collect(client.end(data))).equals(data));
    assert.strictEqual(client.bytesRead, data.length);
  }
});

test('a peer that does not read holds the writer back', async () => {
  const [client, peer] = await pair();
  const chunk = Buffer.alloc(1 << 18);
  let sent = 0;
  for (let idle = 0; idle < 50; idle++) {
    if (client.writableLength === 0) {
      client.write(chunk);
      [sent, idle] = [sent + chunk.length, 0];
      assert.ok(sent < 256 << 20);
    }
    await new Promise(setImmediate);
  }
  assert.ok(peer.readableLength < 1 << 20);
  client.end().resume();
  assert.strictEqual((await collect(peer)).length, sent);
});

test('a half-open server answers after the end of what was written before the handshake', async () => {
  const server = tls.createServer({ ...identity, allowHalfOpen: true }, async (peer) => peer.end(`${await collect(peer)}!`));
  const client = tls.connect(await listen(server), host, { ca });
  client.write('6f6e65', 'hex');
  assert.strictEqual(String(await collect(client.end(' two'))), 'one two!');
  server.close();
});

test('STARTTLS, unseen by the listeners of the plain socket', async () => {
  const server = net.createServer((plain) => plain.once('data', () => {
    plain.write('go');
    const secure = new tls.TLSSocket(plain, { isServer: true, ...identity });
    secure.pipe(secure);
  }));
  const socket = net.connect(await listen(server), host);
  const seen = [];
  socket.setEncoding('utf8').on('data', (text) => seen.push(text)).write('STARTTLS');
  await once(socket, 'data');
  const client = tls.connect({ socket, ca });
  const [echo] = await Promise.all([collect(client.end('secret')), once(socket, 'close')]);
  assert.deepStrictEqual([String(echo), seen], ['secret', ['go']]);
  server.close();
});

test('over streams in memory, and over itself', async () => {
  const server = tls.createServer(identity);
  let [client, peer] = duplexPair();
  for (let depth = 0; depth < 2; depth++) {
    server.emit('connection', peer);
    client = tls.connect({ socket: client, ca });
    [[peer]] = await Promise.all([once(server, 'secureConnection'), once(client, 'secureConnect')]);
  }
  peer.pipe(peer);
  assert.strictEqual(String(await collect(client.end('nested'))), 'nested');
});

test('SNI', async () => {
  const named = issue('named', { issuer: root, names: ['*.names.test'] });
  const SNICallback = (name, done) => setImmediate(done, name === 'bad.test' ? new Error('no') : null, name === 'localhost' ? null : tls.createSecureContext(named));
  const [client, peer] = await pair({ SNICallback }, { servername: 'a.names.test' });
  assert.deepStrictEqual([peer.servername, client.getPeerCertificate().subject.CN], ['a.names.test', 'named']);
  await finish(client, peer);
  assert.strictEqual(await outcome({ SNICallback }, { servername: 'localhost' }), 'ok');
  assert.strictEqual(await outcome({ SNICallback }, { servername: 'bad.test' }), 'ECONNRESET');

  const server = tls.createServer(identity, (each) => each.end('ok'));
  server.addContext('*.names.test', named);
  assert.strictEqual(String(await collect(tls.connect({ port: await listen(server), host, ca, servername: 'b.names.test' }))), 'ok');
  server.close();
});

test('ALPN', async () => {
  for (const [expected, server] of [['b', { ALPNProtocols: ['c', 'b', 'a'] }], ['a', { ALPNCallback: ({ protocols }) => protocols[0] }], [false, {}]]) {
    const ends = await pair(server, { ALPNProtocols: ['a', 'b'] });
    assert.deepStrictEqual(ends.map((end) => end.alpnProtocol), [expected, expected]);
    await finish(...ends);
  }
  for (const server of [{ ALPNProtocols: ['c'] }, { ALPNCallback() {} }]) {
    assert.strictEqual(await outcome(server, { ALPNProtocols: ['a'] }), 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL');
  }
});

test("a client that fails its handshake is the server's tlsClientError", async () => {
  for (const [code, act, handshakeTimeout] of [
    ['ERR_SSL_HTTP_REQUEST', (socket) => socket.write('GET / HTTP/1.1\r\n\r\n')],
    ['ECONNRESET', (socket) => socket.end()],
    ['ERR_TLS_HANDSHAKE_TIMEOUT', () => {}, 1],
  ]) {
    const server = tls.createServer({ ...identity, handshakeTimeout });
    act(net.connect(await listen(server), host).on('error', () => {}).resume());
    const [error, peer] = await once(server, 'tlsClientError');
    assert.strictEqual(error.code, code);
    peer.destroy();
    await once(server.close(), 'close');
  }
});

test('a record that was changed on the way is an error', async () => {
  const server = tls.createServer(identity);
  const socket = net.connect(await listen(server), host);
  const wire = new Duplex({ read() {}, write: (chunk, encoding, done) => socket.write(chunk, done) });
  socket.on('data', (chunk) => wire.push(chunk)).on('error', () => {});
  const client = tls.connect({ socket: wire, ca }).on('error', () => {});
  const [peer] = await once(server, 'secureConnection');
  socket.write(Buffer.concat([Buffer.from([23, 3, 3, 0, 32]), Buffer.alloc(32)]));
  const [error] = await once(peer.resume(), 'error');
  assert.strictEqual(error.code, 'ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC');
  for (const end of [client, socket, peer]) end.destroy();
  server.close();
});

test('a server socket without listeners survives a bad handshake', async () => {
  const server = net.createServer((plain) => new tls.TLSSocket(plain, { isServer: true, ...identity }).on('close', () => server.close()));
  net.connect(await listen(server), host).on('error', () => {}).resume().write('not a handshake');
  await once(server, 'close');
  assert.strictEqual(server.listening, false);
});

test('timeouts and signals', async () => {
  const controller = new AbortController();
  const [client, peer] = await pair({}, { signal: controller.signal });
  await once(client.setTimeout(1), 'timeout');
  peer.on('error', () => {}).resume();
  controller.abort();
  assert.strictEqual((await once(client, 'error'))[0].name, 'AbortError');
});

test('the handle has the member through which http2-wrapper finds a constructor', () => {
  assert.strictEqual(typeof new tls.TLSSocket(new PassThrough())._handle._parentWrap.constructor, 'function');
});
