'use strict';
const net = require('node:net');

const [host, port] = process.argv[2].split(':');
const server = net.createServer({ noDelay: true }, (client) => {
  const backend = net.connect({ host, port: Number(port), noDelay: true });
  client.pipe(backend).pipe(client);
  client.on('error', () => backend.destroy()); // the load ends with a reset
  backend.on('error', () => client.destroy());
});
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  console.log(`listening on 127.0.0.1:${/** @type {net.AddressInfo} */ (server.address()).port}`);
});
