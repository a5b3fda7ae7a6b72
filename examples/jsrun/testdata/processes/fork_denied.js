// A child that may not use the network can use the handles that it is sent, and reaches nothing more through them.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const dgram = require('node:dgram');
const net = require('node:net');
const { ask, check, listening, next } = require('./support.js');

const actions = {
  server(server) {
    server.on('connection', (socket) => socket.end('child'));
    net.connect(server.address().port, '127.0.0.1').on('error', ({ code }) => process.send(code));
    process.on('disconnect', () => server.close());
  },
  datagrams(socket) {
    socket.send('a', socket.address().port, '127.0.0.1', (error) => socket.close(() => process.send(error?.code ?? 'sent')));
  },
};

if (process.send) {
  process.on('message', (kind, handle) => actions[kind](handle));
} else {
  check(async () => {
    const child = fork(__filename, { execArgv: ['--allow-child-process', '--allow-env', '--allow-fs-read=*'] });
    const server = net.createServer();
    const port = await listening(server);
    child.send('server', server);
    assert.strictEqual(await next(child, 'message'), 'ERR_ACCESS_DENIED');
    server.close();
    assert.strictEqual(await ask(port), 'child');
    if (process.platform !== 'win32') {
      const socket = dgram.createSocket('udp4');
      await next(socket.bind(0, '127.0.0.1'), 'listening');
      child.send('datagrams', socket);
      assert.strictEqual(await next(child, 'message'), 'ERR_ACCESS_DENIED');
      socket.close();
    }
    child.disconnect();
  });
}
