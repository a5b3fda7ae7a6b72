// A datagram socket goes to a child.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const dgram = require('node:dgram');
const { check, next } = require('./support.js');

if (process.send) {
  process.once('message', (_, socket) => {
    socket.once('message', (data) => process.send(String(data), () => socket.close()));
    process.send(socket.address().port);
  });
} else {
  check(async () => {
    const child = fork(__filename);
    const socket = dgram.createSocket('udp4').bind(0, '127.0.0.1');
    await next(socket, 'listening');
    child.send('socket', socket);
    const port = await next(child, 'message');
    assert.strictEqual(port, socket.address().port);
    socket.close();
    const client = dgram.createSocket('udp4');
    client.send('hello', port, '127.0.0.1', () => client.close());
    assert.strictEqual(await next(child, 'message'), 'hello');
  });
}
