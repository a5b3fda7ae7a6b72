// Which servers share a port, and what a worker hears when its port is taken.
'use strict';
const assert = require('node:assert');
const cluster = require('node:cluster');
const net = require('node:net');
const { check, listening, next } = require('./support.js');

async function report() {
  const ports = [];
  for (const exclusive of [false, false, true]) {
    const server = net.createServer().listen({ port: 0, host: '127.0.0.1', exclusive }).unref();
    await next(server, 'listening');
    ports.push(server.address().port);
  }
  const { code } = await next(net.createServer().listen(Number(process.env.TAKEN), '127.0.0.1'), 'error');
  process.send([...ports, code]);
}

if (cluster.isWorker) {
  report();
} else {
  check(async () => {
    const env = { TAKEN: await listening(net.createServer().unref()) };
    const [one, other] = await Promise.all([cluster.fork(env), cluster.fork(env)].map((worker) => next(worker, 'message')));
    assert.deepStrictEqual(one.map((each, i) => each === other[i]), [true, true, false, true]);
    assert.notStrictEqual(one[0], one[1]);
    assert.strictEqual(one[3], 'EADDRINUSE');
    cluster.disconnect();
  });
}
