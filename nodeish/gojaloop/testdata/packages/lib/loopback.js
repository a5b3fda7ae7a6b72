// What the scripts of servers and clients share.
'use strict';
const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const { gzipSync } = require('node:zlib');

// Runs use with the origin of a server on loopback, and then closes the server.
async function serving(handler, use) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await use(`http://127.0.0.1:${server.address().port}`, server);
  server.close().closeAllConnections();
}

async function request(url, { body, ...options } = {}) {
  const [res] = await once(http.request(url, { method: body ? 'POST' : 'GET', ...options }).end(body), 'response');
  return { status: res.statusCode, headers: res.headers, body: await buffer(res) };
}

// Prints a response, but for what differs from run to run.
async function show(url, options) {
  const { status, headers: { date, ...headers }, body } = await request(url, options);
  console.log(status, headers, JSON.stringify(body.toString()));
  return headers;
}

// The handler that clients talk to.
async function peer(req, res) {
  const body = await buffer(req);
  switch (req.url) {
    case '/moved':
      return res.writeHead(302, { location: '/echo?moved' }).end();
    case '/gzip':
      return res.writeHead(200, { 'content-encoding': 'gzip', 'content-type': 'text/plain' }).end(gzipSync('é'.repeat(100000)));
    case '/missing':
      return res.writeHead(404, { 'content-type': 'text/plain' }).end('no such thing');
    case '/silent':
      return undefined;
    case '/broken':
      return req.socket.destroy();
    default:
      res.setHeader('content-type', 'application/json').setHeader('set-cookie', ['a=1', 'b=2']);
      return res.end(JSON.stringify({ method: req.method, url: req.url, authorization: req.headers.authorization, body: body.toString() }));
  }
}

module.exports = { serving, request, show, peer };
