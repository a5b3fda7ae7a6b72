'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const https = require('node:https');
const { test, onNode } = require('../../../../testdata/harness.js');
const { ca, identity, issue, root } = require('../../tls/testdata/certificates.js');
const { collect, host, listen } = require('../../tls/testdata/peers.js');

async function serve(options, handler, body) {
  const server = https.createServer({ ...identity, ...options }, handler);
  try {
    await body(`https://${host}:${await listen(server)}/`, server);
  } finally {
    server.close().closeAllConnections();
  }
}

const answer = async (request) => String(await collect((await once(request, 'response'))[0]));
const hello = (request, response) => response.end('hello');

test('requests share a connection', () => serve({}, (request, response) => request.pipe(response), async (url) => {
  const text = 'x'.repeat(300_000);
  for (const reused of [false, true]) {
    const request = https.request(new URL(url), { ca, method: 'POST' }).end(text);
    assert.strictEqual(await answer(request), text);
    assert.strictEqual(request.reusedSocket, reused);
    await new Promise(setImmediate);
  }
}));

test('a request never gets a connection that was made with weaker checks', () => serve({}, hello, async (url) => {
  assert.strictEqual(await answer(https.get(url, { rejectUnauthorized: false })), 'hello');
  await assert.rejects(answer(https.get(url)), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  assert.strictEqual(await answer(https.get(url, { ca })), 'hello');
  await assert.rejects(answer(https.get(url, { ca, headers: { host: 'other.test' } })), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  if (!onNode) await assert.rejects(answer(https.get(url, { ca, checkServerIdentity: () => new Error('pinned') })), /pinned/);
}));

test("an agent's certificate reaches the handler", () => {
  const handler = ({ socket }, response) => response.end(`${socket.getPeerCertificate().subject.CN} ${socket.alpnProtocol}`);
  return serve({ ca, requestCert: true }, handler, async (url) => {
    const { key, cert } = issue('member', { issuer: root });
    const agent = new https.Agent({ ca, key, cert, ALPNProtocols: ['h2', 'http/1.1'] });
    assert.strictEqual(await answer(https.get(url, { agent })), 'member http/1.1');
  });
});

test('plain HTTP is a clientError', () => serve({}, hello, async (url, server) => {
  assert.throws(() => https.get(url.replace('https', 'http')), { code: 'ERR_INVALID_PROTOCOL' });
  const request = require('node:http').get(url.replace('https', 'http'));
  const [[error]] = await Promise.all([once(server, 'clientError').then((args) => [args[0], args[1].destroy()]), once(request, 'error')]);
  assert.strictEqual(error.code, 'ERR_SSL_HTTP_REQUEST');
}));

test('an upgrade', () => serve({}, hello, async (url, server) => {
  server.on('upgrade', (request, socket) => {
    socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n');
    socket.pipe(socket);
  });
  const [, socket] = await once(https.get(url, { ca, headers: { connection: 'upgrade', upgrade: 'echo' } }), 'upgrade');
  assert.strictEqual(String(await collect(socket.end('ping'))), 'ping');
}));
