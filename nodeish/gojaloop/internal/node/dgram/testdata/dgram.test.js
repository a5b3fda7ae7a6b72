'use strict';
const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { test, onWine } = require('../../../../testdata/harness.js');

const here = '127.0.0.1';
const close = (...sockets) => Promise.all(sockets.map((socket) => once(socket.close(), 'close')));
const send = (socket, ...args) => new Promise((resolve, reject) => { socket.send(...args, (error, size) => (error ? reject(error) : resolve(size))); });

async function bound(options = 'udp4', address = here) {
  const socket = dgram.createSocket(options).bind(0, address);
  await once(socket, 'listening');
  return [socket, socket.address().port];
}

test('a datagram arrives with its sender, who can be answered', async () => {
  const [server, port] = await bound();
  const client = dgram.createSocket('udp4');
  client.send('héllo', port, 'localhost');
  const [data, from] = await once(server, 'message');
  assert.deepStrictEqual([data, from], [Buffer.from('héllo'), { address: here, family: 'IPv4', port: client.address().port, size: 6 }]);
  server.send('back', from.port, from.address);
  assert.strictEqual(String((await once(client, 'message'))[0]), 'back');
  assert.strictEqual(String(data), 'héllo');
  await close(client, server);
});

test('every form of data is sent, connected or not', async () => {
  const [server, port] = await bound();
  const [client] = await bound();
  const view = new DataView(Uint8Array.from(Buffer.from('abcdef')).buffer, 1, 4);
  const forms = [['', ''], ['', []], ['bcde', view], ['cd', view, 1, 2], ['xbcdey', ['x', view, Buffer.from('y')]], ['ell', 'hello', 1, 3]];
  for (const to of [[port], [port, here], []]) {
    if (to.length === 0) await new Promise((resolve) => { client.connect(port, resolve); });
    for (const [text, ...args] of forms) {
      const [size, [data]] = await Promise.all([send(client, ...args, ...to), once(server, 'message')]);
      assert.deepStrictEqual([size, String(data)], [text.length, text]);
    }
  }
  assert.deepStrictEqual(client.remoteAddress(), server.address());
  assert.throws(() => client.send('a', 0, 1, port, here), { code: 'ERR_SOCKET_DGRAM_IS_CONNECTED' });
  assert.throws(() => client.send('a', 0, 2), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
  client.disconnect();
  assert.throws(() => client.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
  await close(client, server);
});

test('what waits for the bind keeps its order', async () => {
  const [server, port] = await bound();
  const client = dgram.createSocket('udp4');
  const texts = [];
  for (const text of 'abc') client.send(text, port, here);
  await new Promise((resolve) => { server.on('message', (data) => texts.push(String(data)) === 3 && resolve()); });
  assert.deepStrictEqual(texts, ['a', 'b', 'c']);
  await close(client, server);
});

test('a failed bind can be tried again, without its callback', async () => {
  const [first, port] = await bound();
  const second = dgram.createSocket('udp4').bind(port, here, assert.fail);
  const [error] = await once(second, 'error');
  assert.deepStrictEqual([error.message, error.syscall, error.port], [`bind EADDRINUSE ${here}:${port}`, 'bind', port]);
  await once(second.bind({ address: here }), 'listening');
  assert.throws(() => second.bind(), { code: 'ERR_SOCKET_ALREADY_BOUND' });
  await close(first, second);
  assert.throws(() => second.close(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test('a failed send tells its callback', async () => {
  const [socket, port] = await bound();
  await assert.rejects(send(socket, Buffer.alloc(70000), port, here), { message: `send EMSGSIZE ${here}:${port}` });
  await assert.rejects(send(socket, 'a', port, '::1'), { code: 'EINVAL' });
  assert.throws(() => socket.send('a', 0), { code: 'ERR_SOCKET_BAD_PORT' });
  assert.throws(() => socket.send([1], port), { code: 'ERR_INVALID_ARG_TYPE' });
  await close(socket);
});

test('a custom lookup is asked, and its error is emitted', async () => {
  const lookup = (name, family, found) => setImmediate(found, name === 'lost' ? new Error(`${name} ${family}`) : null, here);
  const [socket, port] = await bound({ type: 'udp4', lookup }, 'localhost');
  socket.send('a', port, 'lost');
  assert.strictEqual((await once(socket, 'error'))[0].message, 'lost 4');
  await close(socket);
});

test('options need a bound socket, and valid values', async () => {
  const unbound = dgram.createSocket('udp4');
  assert.throws(() => unbound.setBroadcast(true), /setBroadcast EBADF/);
  assert.throws(() => unbound.getRecvBufferSize(), { code: 'ERR_SOCKET_BUFFER_SIZE' });
  const [socket] = await bound({ type: 'udp4', sendBufferSize: 20000 });
  assert.ok([20000, 40000].includes(socket.getSendBufferSize()));
  assert.deepStrictEqual([socket.setTTL(3), socket.setMulticastTTL(0), socket.getSendQueueCount()], [3, 0, 0]);
  assert.throws(() => socket.setTTL(256), /setTTL EINVAL/);
  assert.throws(() => socket.addMembership('no group'), /addMembership EINVAL/);
  assert.throws(() => socket.setRecvBufferSize(-1), { code: 'ERR_SOCKET_BAD_BUFFER_SIZE' });
  assert.throws(() => dgram.createSocket('tcp'), { code: 'ERR_SOCKET_BAD_TYPE' });
  await close(unbound, socket);
});

test('a signal closes the socket', async () => {
  const controller = new AbortController();
  const [socket] = await bound({ type: 'udp4', signal: controller.signal });
  controller.abort();
  await once(socket, 'close');
  assert.throws(() => socket.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test("a send's callback has its caller's context", async () => {
  const storage = new AsyncLocalStorage();
  const [socket, port] = await bound();
  assert.strictEqual(await new Promise((resolve) => { storage.run(7, () => socket.send('a', port, () => resolve(storage.getStore()))); }), 7);
  await close(socket);
});

if (!onWine) {
  test('an IPv6 socket gives an IPv4 peer as a mapped address', async () => {
    const [server, port] = await bound('udp6', `::ffff:${here}`);
    const [client] = await bound();
    client.send('a', port, here);
    const [, { address, family }] = await once(server, 'message');
    assert.deepStrictEqual([address, family], [`::ffff:${here}`, 'IPv6']);
    await close(client, server);
  });
}
