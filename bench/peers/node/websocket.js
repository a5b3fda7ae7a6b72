// node websocket.js echo|broadcast serves WebSockets with npm's ws, which has no prepared messages.
/// <reference path="ws.d.ts" />
'use strict';
const { WebSocketServer } = require('ws');

const broadcasts = process.argv[2] === 'broadcast';
const server = new WebSocketServer({ host: '127.0.0.1', port: 0, backlog: 4096, clientTracking: broadcasts }, () => {
  console.log(`listening on 127.0.0.1:${server.address().port}`);
});
server.on('connection', (socket) => {
  socket.on('error', () => {}); // the load ends with a reset
  socket.on('message', (data, binary) => {
    if (broadcasts) for (const client of server.clients) client.send(data, { binary });
    else socket.send(data, { binary });
  });
});
