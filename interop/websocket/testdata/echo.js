// Echoes for node_test.go: echo.js own-client URL | ws-client URL | ws-server SECURE
'use strict';
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const ws = require('ws');

/** @param {WebSocket | ws.WebSocket} socket */
function echo(socket) {
  const close = () => socket.close(4000, 'adiós');
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => {
    if (data !== 'please close') socket.send(data);
    else if (socket instanceof ws.WebSocket) socket.once('pong', close).ping('?');
    else close();
  });
}

const [role, argument] = process.argv.slice(2);
if (role === 'ws-server') {
  const identity = fs.readFileSync(process.env.NODE_EXTRA_CA_CERTS);
  const server = argument === 'true' ? https.createServer({ cert: identity, key: identity }) : http.createServer();
  new ws.WebSocketServer({ server, perMessageDeflate: true, handleProtocols: () => 'echo' }).on('connection', echo);
  server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
} else {
  const socket = role === 'ws-client' ? new ws.WebSocket(argument, 'echo') : new WebSocket(argument, 'echo');
  echo(socket);
  socket.addEventListener('close', ({ code, wasClean }) => console.log(`closed with ${code}, cleanly: ${wasClean}`));
}
