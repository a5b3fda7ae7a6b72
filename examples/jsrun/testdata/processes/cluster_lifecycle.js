// The events of a worker's life, and the ways in which it ends.
'use strict';
const assert = require('node:assert');
const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');
const { check, next } = require('./support.js');

if (cluster.isWorker) {
  net.createServer().listen(0, '127.0.0.1');
  process.on('message', (order) => {
    if (order === 'describe') process.send([process.argv[2], process.env.COLOUR, 'NODE_UNIQUE_ID' in process.env]);
    else if (order === 'crash') process.exit(3);
    else cluster.worker[order]();
  });
} else {
  check(async () => {
    cluster.setupPrimary({ args: ['given'] });
    const events = [];
    for (const name of ['fork', 'online', 'listening']) cluster.on(name, () => events.push(name));
    for (const [end, code, meant] of [
      [(worker) => worker.disconnect(), 0, true],
      [(worker) => worker.send('disconnect'), 0, true],
      [(worker) => worker.send('kill'), 0, true],
      [(worker) => worker.send('crash'), 3, false],
      [(worker) => worker.kill(), null, false],
    ]) {
      const worker = cluster.fork({ COLOUR: 'red' });
      await next(worker, 'listening');
      worker.send('describe');
      assert.deepStrictEqual(await next(worker, 'message'), ['given', 'red', false]);
      assert.deepStrictEqual(events.splice(0), ['fork', 'online', 'listening']);
      assert.deepStrictEqual([worker.isConnected(), worker.isDead(), cluster.workers[worker.id] === worker], [true, false, true]);
      end(worker);
      const [exit] = await Promise.all([next(worker, 'exit'), once(worker, 'disconnect')]);
      assert.deepStrictEqual([exit, worker.exitedAfterDisconnect, worker.isDead(), cluster.workers], [code, meant, true, {}]);
    }
  });
}
