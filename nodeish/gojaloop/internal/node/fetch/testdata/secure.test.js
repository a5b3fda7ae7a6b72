'use strict';
const assert = require('node:assert/strict');
const https = require('node:https');
const tls = require('node:tls');
const zlib = require('node:zlib');
const { test } = require('../../../../testdata/harness.js');
const { ca, identity } = require('../../tls/testdata/certificates.js');
const { host, listen } = require('../../tls/testdata/peers.js');

test('fetch verifies a server, and takes brotli from it', async () => {
  const server = https.createServer(identity, (req, res) => {
    res.setHeader('content-encoding', 'br').end(zlib.brotliCompressSync(req.headers['accept-encoding']));
  });
  const url = `https://${host}:${await listen(server)}/`;
  try {
    await assert.rejects(fetch(url), ({ message, cause }) => message === 'fetch failed' && cause.code === 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
    tls.setDefaultCACertificates([ca].flat());
    for (let i = 0; i < 2; i++) assert.match(await (await fetch(url)).text(), /\bbr\b/);
  } finally {
    server.close().closeAllConnections();
  }
});
