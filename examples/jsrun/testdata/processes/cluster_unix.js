// Workers share a Unix socket and a datagram socket.
'use strict';
const assert = require('node:assert');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { ask, check, next } = require('./support.js');

if (cluster.isWorker) {
  net.createServer((socket) => socket.end('worker')).listen('socket', () => {
    const socket = dgram.createSocket('udp4', (data) => process.send(String(data)));
    socket.bind(0, '127.0.0.1', () => process.send(socket.address().port));
  });
} else {
  check(async () => {
    const workers = [cluster.fork(), cluster.fork()];
    const [port, other] = await Promise.all(workers.map((worker) => next(worker, 'message')));
    assert.strictEqual(port, other);
    assert.strictEqual(await ask('socket'), 'worker');
    const client = dgram.createSocket('udp4');
    client.send('hello', port, '127.0.0.1', () => client.close());
    assert.strictEqual((await once(cluster, 'message'))[1], 'hello');
    assert.deepStrictEqual(await Promise.all(workers.map((worker) => next(worker.disconnect(), 'exit'))), [0, 0]);
    assert.ok(!fs.existsSync('socket'));
  });
}
