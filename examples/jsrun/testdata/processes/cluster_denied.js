// A primary that may not use the network binds nothing for a worker that may.
'use strict';
const assert = require('node:assert');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const net = require('node:net');
const { check, next } = require('./support.js');

if (cluster.isWorker) {
  const own = net.createServer().listen({ port: 0, host: '127.0.0.1', exclusive: true }).unref();
  const shared = [net.createServer().listen(0, '127.0.0.1'), net.createServer().listen('socket'), dgram.createSocket('udp4').bind(0, '127.0.0.1')];
  Promise.all(shared.map((each) => next(each, 'error'))).then((errors) => process.send([own.listening, ...errors.map(({ code }) => code)]));
} else {
  check(async () => {
    cluster.setupPrimary({ execArgv: [] });
    assert.deepStrictEqual(await next(cluster.fork(), 'message'), [true, ...Array(3).fill('ERR_ACCESS_DENIED')]);
    cluster.disconnect();
  });
}
