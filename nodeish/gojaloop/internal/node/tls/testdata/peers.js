// Servers and clients on loopback.
'use strict';
const { once } = require('node:events');
const tls = require('node:tls');
const { ca, identity } = require('./certificates.js');

const host = '127.0.0.1';

async function listen(server) {
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}

// Returns both ends. The server closes when they do.
async function pair(serverOptions, clientOptions) {
  const server = tls.createServer({ ...identity, ...serverOptions });
  const client = tls.connect({ port: await listen(server), host, ca, ...clientOptions });
  const [[peer]] = await Promise.all([once(server, 'secureConnection'), once(client, 'secureConnect')]).finally(() => server.close());
  return [client, peer];
}

// Returns "ok" if the server's greeting arrives, or else the code of the client's error.
async function outcome(serverOptions, clientOptions) {
  const server = tls.createServer({ ...identity, ...serverOptions }, (peer) => peer.on('error', () => {}).end('ok'));
  const client = tls.connect({ port: await listen(server), host, ca, ...clientOptions });
  let result = '';
  await once(client.on('data', (chunk) => { result += chunk; }), 'close').catch((error) => { result = error.code; });
  await once(server.close(), 'close');
  return result;
}

async function collect(stream) {
  const chunks = [];
  await once(stream.on('data', (chunk) => chunks.push(chunk)), 'end');
  return Buffer.concat(chunks);
}

const finish = (...ends) => Promise.all(ends.map((end) => once(end.end().resume(), 'close')));

module.exports = { host, listen, pair, outcome, collect, finish };
