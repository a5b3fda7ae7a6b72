// A server goes to a child, and from there back to the parent.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { ask, check, listening, next } = require('./support.js');

if (process.send) {
  process.once('message', (_, server) => {
    server.on('connection', (socket) => socket.end('child'));
    process.once('message', () => process.send('yours', server, () => server.close()));
    process.send('serving');
  });
} else {
  check(async () => {
    const child = fork(__filename);
    const server = net.createServer();
    const port = await listening(server);
    child.send('server', server);
    await next(child, 'message');
    server.close();
    assert.strictEqual(await ask(port), 'child');
    // Windows ties a listener to the first process that accepts on it.
    if (process.platform === 'win32') return child.kill();
    const exited = next(child, 'exit');
    child.send('give it back');
    const [, returned] = await once(child, 'message');
    returned.on('connection', (socket) => socket.end('parent'));
    assert.strictEqual(await exited, 0);
    assert.strictEqual(await ask(port), 'parent');
    return returned.close();
  });
}
