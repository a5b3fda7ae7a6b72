// A parent hands each connection, unread, to one of two children.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const net = require('node:net');
const { ask, check, listening, next } = require('./support.js');

if (process.send) {
  process.on('message', (message, socket) => {
    if (message === 'borrow') socket.write('child, ', () => socket.destroy().on('close', () => process.send('done')));
    else socket.once('data', (data) => socket.end(`${process.argv[2]} ${data}`));
  });
} else {
  check(async () => {
    const children = ['first', 'second'].map((name) => fork(__filename, [name]));
    const server = net.createServer({ pauseOnConnect: true });
    const port = await listening(server);
    for (const [i, expected] of ['first hello', 'second hello'].entries()) {
      server.once('connection', (socket) => children[i].send('take', socket));
      assert.strictEqual(await ask(port, 'hello'), expected);
    }
    server.once('connection', async (socket) => {
      children[0].send('borrow', socket, { keepOpen: true });
      await next(children[0], 'message');
      socket.resume().end('parent');
    });
    assert.strictEqual(await ask(port), 'child, parent');
    // This comes only once the children have closed what they took.
    await next(server.close(), 'close');
    for (const child of children) child.disconnect();
  });
}
