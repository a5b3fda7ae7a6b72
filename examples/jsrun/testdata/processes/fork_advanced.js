// The advanced serialization keeps what JSON loses, and carries handles too.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const net = require('node:net');
const { ask, check, listening, next } = require('./support.js');

if (process.send) {
  process.on('message', (message, socket) => (socket ? socket.end(message) : process.send(message)));
} else {
  check(async () => {
    const child = fork(__filename, { serialization: 'advanced' });
    const message = { map: new Map([[1n, new Date(0)]]), bytes: Buffer.alloc(200_000, '\n'), floats: new Float64Array([NaN]) };
    message.self = message;
    child.send(message);
    assert.deepStrictEqual(await next(child, 'message'), message);
    const server = net.createServer((socket) => child.send(Buffer.from('hello'), socket)).unref();
    assert.strictEqual(await ask(await listening(server)), 'hello');
    child.disconnect();
  });
}
