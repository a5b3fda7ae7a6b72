// Reads an order, adds it up and answers, as package job does in Go.
'use strict';
const http = require('node:http');

const timeout = 5000;
const longestBody = 1 << 20;

/** @param {string} document */
function receipt(document) {
  /** @type {{id: number, customer: string, items: {quantity: number, cents: number}[]}} */
  const { id, customer, items } = JSON.parse(document);
  return JSON.stringify({ id, customer, cents: items.reduce((sum, item) => sum + item.quantity * item.cents, 0) });
}

const server = http.createServer((request, response) => {
  const timer = setTimeout(() => request.destroy(), timeout);
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  request.on('data', (/** @type {Buffer} */ chunk) => {
    size += chunk.length;
    if (size > longestBody) request.destroy();
    else chunks.push(chunk);
  });
  request.on('end', () => {
    clearTimeout(timer);
    try {
      const body = receipt(Buffer.concat(chunks).toString());
      response.writeHead(200, { 'Content-Type': 'application/json', 'Content-Length': Buffer.byteLength(body) }).end(body);
    } catch {
      response.writeHead(400).end();
    }
  });
});
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  console.log(`listening on 127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
