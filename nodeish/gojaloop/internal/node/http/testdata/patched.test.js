'use strict';
// A file of its own, because node:http must not have been loaded yet.
const assert = require('node:assert');
const { EventEmitter, once } = require('node:events');
const net = require('node:net');
const { test } = require('../../../../testdata/harness.js');

test('what is patched before node:http loads is still called', async () => {
  const calls = [];
  for (const [prototype, name] of [[net.Socket.prototype, '_write'], [EventEmitter.prototype, 'emit']]) {
    const method = prototype[name];
    prototype[name] = function (...args) {
      calls.push(`${name} ${String(args[0]).split('\r')[0]}`);
      return method.apply(this, args);
    };
  }
  const server = require('node:http').createServer((_req, res) => res.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = net.connect(server.address().port, '127.0.0.1').resume();
  socket.write('GET / HTTP/1.0\r\n\r\n');
  await once(socket, 'close');
  await once(server.close(), 'close');
  const first = calls.indexOf('emit request');
  assert.deepStrictEqual(calls.slice(first + 1, first + 3), ['_write HTTP/1.1 200 OK', 'emit prefinish']);
});
