// Workers share an HTTP port, and the primary counts their requests.
'use strict';
const assert = require('node:assert');
const cluster = require('node:cluster');
const http = require('node:http');
const { ask, check, next } = require('./support.js');

if (cluster.isWorker) {
  http.createServer((_, response) => {
    response.end(String(cluster.worker.id));
    process.send('served');
  }).listen(0, '127.0.0.1');
} else {
  check(async () => {
    let served = 0;
    cluster.on('message', () => served++);
    const [one, other] = await Promise.all([cluster.fork(), cluster.fork()].map((worker) => next(worker, 'listening')));
    assert.deepStrictEqual(one, { address: '127.0.0.1', addressType: 4, port: other.port, fd: undefined });
    const ids = [];
    for (let i = 0; i < 4; i++) ids.push((await ask(one.port, 'GET / HTTP/1.0\r\n\r\n')).at(-1));
    assert.match(ids.join(''), cluster.schedulingPolicy === cluster.SCHED_RR ? /^(?=.*1)(?=.*2)[12]{4}$/ : /^[12]{4}$/);
    await new Promise((resolve) => { cluster.disconnect(resolve); });
    assert.deepStrictEqual([served, cluster.workers], [4, {}]);
  });
}
