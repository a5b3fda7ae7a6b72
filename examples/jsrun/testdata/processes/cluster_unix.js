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
    const own = dgram.createSocket('udp4').unref();
    socket.bind(0, '127.0.0.1', () => own.bind({ address: '127.0.0.1', exclusive: true }));
    own.on('listening', () => process.send([socket.address().port, own.address().port]));
  });
} else {
  check(async () => {
    const workers = [cluster.fork(), cluster.fork()];
    const [[port, own], other] = await Promise.all(workers.map((worker) => next(worker, 'message')));
    assert.deepStrictEqual([port === other[0], own === other[1]], [true, false]);
    assert.strictEqual(await ask('socket'), 'worker');
    const client = dgram.createSocket('udp4');
    client.send('hello', port, '127.0.0.1', () => client.close());
    assert.strictEqual((await once(cluster, 'message'))[1], 'hello');
    assert.deepStrictEqual(await Promise.all(workers.map((worker) => next(worker.disconnect(), 'exit'))), [0, 0]);
    assert.ok(!fs.existsSync('socket'));
  });
}
