'use strict';
const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const net = require('node:net');
const path = require('node:path');
const { test, scratch, onWine } = require('../../../../testdata/harness.js');

const host = '127.0.0.1';
const closed = (emitter) => new Promise((resolve) => { emitter.once('close', resolve); });
const all = async (socket) => {
  const chunks = [];
  socket.on('data', (chunk) => chunks.push(chunk));
  await once(socket, 'end');
  return Buffer.concat(chunks);
};

async function listening(options) {
  const server = net.createServer(options).listen(0, host);
  await once(server, 'listening');
  return server;
}

/** Returns the two ends of a connection, whose server has closed. */
async function pair(clientOptions, serverOptions) {
  const server = await listening(serverOptions);
  const client = net.connect({ port: server.address().port, host, ...clientOptions });
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  server.close();
  return [client, accepted];
}

function destroyAll(...sockets) { return Promise.all(sockets.filter((socket) => !socket.destroyed).map((socket) => closed(socket.destroy()))); }

test('both ends know the addresses, and count the bytes of each encoding', async () => {
  const [client, accepted] = await pair();
  assert.deepStrictEqual(client.address(), { address: host, family: 'IPv4', port: accepted.remotePort });
  assert.deepStrictEqual([client.remotePort, client.readyState, client.pending], [accepted.localPort, 'open', false]);
  client.cork();
  client.write('é');
  client.write('é', 'latin1');
  client.write('00ff', 'hex');
  client.write('');
  client.write(new Uint8Array([1, 2]).subarray(1));
  assert.strictEqual(client.bytesWritten, 6);
  client.end();
  const [data] = await Promise.all([all(accepted), closed(client), closed(accepted)]);
  assert.strictEqual(data.toString('hex'), 'c3a9e900ff02');
  assert.deepStrictEqual([client.bytesWritten, accepted.bytesRead, client.readyState], [6, 6, 'closed']);
});

test('a half-open server answers after the end, to what was written before the connection', async () => {
  const server = await listening({ allowHalfOpen: true });
  server.on('connection', async (socket) => socket.end(`${await all(socket)}!`));
  const client = net.connect(server.address().port, host).end('early');
  assert.strictEqual(`${await all(client)}`, 'early!');
  await closed(server.close());
});

test('a peer that does not read holds the writer back, and loses nothing', async () => {
  const [client, accepted] = await pair();
  const chunk = Buffer.alloc(1 << 15, 7);
  let sent = chunk.length;
  for (; client.write(chunk) && sent < 1 << 26; sent += chunk.length);
  assert.ok(client.writableNeedDrain);
  const received = all(accepted);
  await once(client, 'drain');
  client.end();
  assert.ok((await received).equals(Buffer.alloc(sent, 7)));
  await closed(client);
});

test('failures name the call and the address', async () => {
  const server = await listening();
  const { port } = server.address();
  const [taken] = await once(net.createServer().listen(port, host), 'error');
  assert.strictEqual(taken.message, `listen EADDRINUSE: address already in use ${host}:${port}`);
  assert.throws(() => server.listen(0), { code: 'ERR_SERVER_ALREADY_LISTEN' });
  await closed(server.close());
  const [refused] = await once(net.connect(port, host), 'error');
  assert.deepStrictEqual([refused.message, refused.port], [`connect ECONNREFUSED ${host}:${port}`, port]);
  assert.throws(() => net.connect(65536, host), { code: 'ERR_SOCKET_BAD_PORT' });
});

test('a reset is an error for the peer', async () => {
  const [client, accepted] = await pair();
  client.resetAndDestroy();
  const [error] = await once(accepted, 'error');
  assert.strictEqual(error.code, 'ECONNRESET');
});

test('an idle socket times out and stays open', async () => {
  const [client, accepted] = await pair({ timeout: 1 });
  await once(client.setTimeout(2), 'timeout');
  client.write('a');
  await Promise.all([once(accepted, 'data'), once(client, 'timeout')]);
  assert.strictEqual(client.readyState, 'open');
  await destroyAll(client, accepted);
});

test('the next address is tried when one fails', async () => {
  const blockList = new net.BlockList();
  blockList.addAddress('::1', 'ipv6');
  const lookup = (name, options, done) => setImmediate(done, null, [{ address: '::1', family: 6 }, { address: host, family: 4 }]);
  const [client, accepted] = await pair({ host: 'both.test', lookup, blockList });
  assert.strictEqual(client.remoteAddress, host);
  await destroyAll(client, accepted);
  blockList.addSubnet('127.0.0.0', 8);
  const [error] = await once(net.connect({ host: 'both.test', port: 1, lookup, blockList }), 'error');
  assert.deepStrictEqual(error.errors.map(({ code }) => code), ['ERR_IP_BLOCKED', 'ERR_IP_BLOCKED']);
});

test('a full server drops connections, and signals end both sides', async () => {
  const controller = new AbortController();
  const server = net.createServer().listen({ port: 0, host, signal: controller.signal });
  server.maxConnections = 1;
  await once(server, 'listening');
  const first = net.connect({ port: server.address().port, host, signal: controller.signal });
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(first, 'connect')]);
  const second = net.connect(server.address().port, host).on('error', () => {});
  const [[dropped]] = await Promise.all([once(server, 'drop'), closed(second)]);
  assert.strictEqual(dropped.remoteAddress, host);
  accepted.on('error', () => {});
  controller.abort();
  const [[error]] = await Promise.all([once(first, 'error'), closed(server)]);
  assert.strictEqual(error.name, 'AbortError');
});

test('callbacks keep the store of the call that made the socket', async () => {
  const storage = new AsyncLocalStorage();
  const server = await listening();
  server.on('connection', (socket) => socket.end('a'));
  const seen = [];
  const note = () => seen.push(storage.getStore());
  const client = storage.run('mine', () => net.connect(server.address().port, host, note));
  await closed(client.on('data', note).on('close', note));
  assert.deepStrictEqual(seen, ['mine', 'mine', 'mine']);
  await closed(server.close());
});

test('onread fills one buffer, and can pause', async () => {
  const buffer = Buffer.alloc(2);
  const pieces = [];
  const callback = (count) => {
    pieces.push(buffer.toString('utf8', 0, count));
    setImmediate(() => client.resume());
    return false;
  };
  const [client, accepted] = await pair({ onread: { buffer, callback } });
  accepted.end('abcde');
  await Promise.all([closed(client), closed(accepted)]);
  assert.deepStrictEqual(pieces, ['ab', 'cd', 'e']);
});

test('a pipe between sockets keeps the order, and shows a late listener the data', async () => {
  const [[sender, a], [b, receiver]] = [await pair(), await pair()];
  a.pipe(b);
  const pass = async (text) => {
    sender.write(text);
    assert.strictEqual(`${await once(receiver, 'data')}`, text);
  };
  await pass('1');
  await pass('2');
  const seen = once(a, 'data');
  await pass('3');
  assert.strictEqual(`${await seen}`, '3');
  await pass('4');
  await pass('5');
  b.cork();
  b.write('6');
  sender.write('7');
  while (a.bytesRead < 6) await new Promise(setImmediate);
  const rest = all(receiver);
  b.uncork();
  const large = Buffer.alloc(1 << 24, 'a pattern of odd length');
  sender.end(large);
  const [data] = await Promise.all([rest, ...[sender, a, b, receiver].map(closed)]);
  assert.ok(data.equals(Buffer.concat([Buffer.from('67'), large])));
  assert.deepStrictEqual([a.bytesRead, b.bytesWritten], [large.length + 6, large.length + 7]);
});

test('unpipe leaves what follows with the source', async () => {
  const [[sender, a], [b, receiver]] = [await pair(), await pair()];
  a.pipe(b);
  sender.write('1');
  await once(receiver, 'data');
  a.unpipe(b);
  sender.write('2');
  await once(a, 'readable');
  assert.deepStrictEqual([`${a.read()}`, b.bytesWritten], ['2', 1]);
  await destroyAll(sender, a, b, receiver);
});

if (!onWine) {
  test('a server listens on a path, which may be relative', async () => {
    const before = process.cwd();
    process.chdir(scratch);
    const name = process.platform === 'win32' ? path.join('\\\\.\\pipe', scratch) : 's';
    const server = net.createServer((socket) => socket.end('hello')).listen(name);
    await once(server, 'listening');
    assert.strictEqual(server.address(), name);
    assert.strictEqual(`${await all(net.connect(name))}`, 'hello');
    await closed(server.close());
    const [error] = await once(net.connect(name), 'error');
    assert.strictEqual(error.message, `connect ENOENT ${name}`);
    process.chdir(before);
  });
}

test('a block list knows addresses, ranges and subnets in both families', () => {
  const list = new net.BlockList();
  list.addAddress('1.1.1.1');
  list.addRange('10.0.0.1', '10.0.0.9');
  list.addSubnet(new net.SocketAddress({ address: '2001:db8::', family: 'ipv6' }), 32);
  // Their order differs between versions of Node.
  assert.deepStrictEqual(list.rules.toSorted(), ['Address: IPv4 1.1.1.1', 'Range: IPv4 10.0.0.1-10.0.0.9', 'Subnet: IPv6 2001:db8::/32']);
  const copy = new net.BlockList();
  copy.fromJSON(JSON.stringify(list));
  assert.deepStrictEqual(['1.1.1.1', '10.0.0.9', '10.0.0.10', 'name'].map((each) => copy.check(each)), [true, true, false, false]);
  assert.deepStrictEqual(['::ffff:101:101', '2001:db8:f::1', '2001:db9::'].map((each) => copy.check(each, 'ipv6')), [true, true, false]);
  assert.throws(() => list.addRange('1.0.0.2', '1.0.0.1'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => list.addAddress('::1'), { code: 'ERR_INVALID_ADDRESS' });
  assert.deepStrictEqual(net.SocketAddress.parse('[1:0::]:8').toJSON(), { address: '1::', port: 8, family: 'ipv6', flowlabel: 0 });
});
