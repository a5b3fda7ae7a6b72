'use strict';
const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { getEventListeners, once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { test, onNode } = require('../../../../testdata/harness.js');

const host = '127.0.0.1';
const ok = (body, fields = '') => `HTTP/1.1 200 OK\r\n${fields}Content-Length: ${body.length}\r\n\r\n${body}`;
const closed = (emitter) => new Promise((resolve) => { emitter.once('close', resolve); });

// Runs body against a server that calls answer(socket, text) for each piece that it reads.
function served(name, answer, body) {
  test(name, async () => {
    const sockets = [];
    const server = net.createServer((socket) => {
      sockets.push(socket);
      socket.on('error', () => {}).on('data', (chunk) => answer(socket, String(chunk)));
    });
    await once(server.listen(0, host), 'listening');
    try {
      await body({ host, port: server.address().port }, sockets);
    } finally {
      for (const socket of sockets) socket.destroy();
      await closed(server.close());
    }
  });
}
const hello = (socket) => socket.write(ok('hello'));
const silence = () => {};

// Resolves when the request has closed and its socket is back with the agent.
async function bodyOf(request) {
  const over = closed(request);
  let text = '';
  await new Promise((resolve, reject) => {
    request.on('error', reject).on('response', (response) => response.on('data', (chunk) => { text += chunk; }).on('error', reject).on('end', resolve));
  });
  await over;
  return text;
}

// Options for a request that goes to no network, and gets reply.
function mocked(reply, written = []) {
  const socket = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      if (written.push(String(chunk)) === 1) setImmediate(() => { this.push(reply); this.push(null); });
      done();
    },
  });
  return { createConnection: () => socket };
}

async function headOf(url, options) {
  const written = [];
  await bodyOf(http.get(url, { ...options, ...mocked(ok(''), written) }));
  return written.join('').split('\r\n').filter(Boolean);
}

function eventsOf(request) {
  const seen = [];
  for (const name of ['socket', 'response', 'abort']) request.on(name, () => seen.push(name));
  request.on('error', (error) => seen.push(error.code));
  return closed(request).then(() => seen);
}

test('the head comes from the URL and the options', async () => {
  assert.deepStrictEqual(await headOf('http://a:b@[::1]:81/x?y#z', { method: 'delete', headers: { A: ['1', '2'] } }),
    ['DELETE /x?y HTTP/1.1', 'A: 1', 'A: 2', 'Host: [::1]:81', 'Authorization: Basic YTpi', 'Connection: close']);
  assert.deepStrictEqual(await headOf(new URL('http://a.test/x'), { path: '/y', defaultPort: 80 }), ['GET /y HTTP/1.1', 'Host: a.test', 'Connection: close']);
  assert.deepStrictEqual(await headOf('http://a.test', { headers: ['B', '1'] }), ['GET / HTTP/1.1', 'B: 1', 'Connection: close']);
  assert.deepStrictEqual(await headOf('http://a.test', { setDefaultHeaders: false }), ['GET / HTTP/1.1']);
});

test('bad options are refused before anything connects', () => {
  const createConnection = () => assert.fail('connected');
  for (const [options, code] of [
    [{ path: '/a b' }, 'ERR_UNESCAPED_CHARACTERS'], [{ path: '/\r\nA: 1' }, 'ERR_UNESCAPED_CHARACTERS'],
    [{ method: 'G T' }, 'ERR_INVALID_HTTP_TOKEN'], [{ method: 1 }, 'ERR_INVALID_ARG_TYPE'], [{ hostname: 1 }, 'ERR_INVALID_ARG_TYPE'],
    [{ protocol: 'ftp:' }, 'ERR_INVALID_PROTOCOL'], [{ agent: {} }, 'ERR_INVALID_ARG_TYPE'], [{ timeout: -1 }, 'ERR_OUT_OF_RANGE'],
    [{ headers: { A: '1\n' } }, 'ERR_INVALID_CHAR'], [{ signal: {} }, 'ERR_INVALID_ARG_TYPE'],
  ]) assert.throws(() => http.request({ createConnection, ...options }), { code });
  assert.throws(() => { http.request({ createConnection() {} }).path = '/\n'; }, { code: 'ERR_UNESCAPED_CHARACTERS' });
  assert.throws(() => new http.Agent({ scheduling: 'any' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new http.Agent({ maxTotalSockets: 0 }), { code: 'ERR_OUT_OF_RANGE' });
  if (!onNode) assert.throws(() => new http.Agent({ proxyEnv: { HTTP_PROXY: 'http://a.test' } }), { code: 'ERR_NOT_IMPLEMENTED' });
});

test('a body ends with its last chunk or with the connection', async () => {
  const chunked = http.get(mocked('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\nSum: 2\r\n\r\n'));
  assert.strictEqual(await bodyOf(chunked), 'ab');
  assert.strictEqual(chunked.res.trailers.sum, '2');
  assert.strictEqual(await bodyOf(http.get(mocked('HTTP/1.0 200 OK\r\n\r\nall'))), 'all');
  assert.strictEqual(await bodyOf(http.get({ method: 'HEAD', ...mocked('HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n') })), '');
});

test('a missing, malformed or short response is an error', async () => {
  assert.deepStrictEqual(await eventsOf(http.get(mocked(''))), ['socket', 'ECONNRESET']);
  assert.match((await eventsOf(http.get(mocked('nonsense\r\n\r\n')))).join(), /^socket,HPE_\w+$/);
  await assert.rejects(bodyOf(http.get(mocked(ok('hello').slice(0, -1)))), { code: 'ECONNRESET', message: 'aborted' });
  const failure = new Error('no socket');
  await assert.rejects(bodyOf(http.get({ createConnection: (_, done) => done(failure) })), failure);
});

test('interim responses come before the real one', async () => {
  const request = http.get(mocked(`HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${ok('last')}`));
  const seen = [];
  request.on('continue', () => seen.push('continue')).on('information', ({ statusCode, headers }) => seen.push(statusCode, headers.link));
  assert.strictEqual(await bodyOf(request), 'last');
  assert.deepStrictEqual(seen, ['continue', 100, undefined, 103, '</a>']);
});

for (const [event, method, head] of [
  ['upgrade', 'GET', '101 Switching\r\nConnection: Upgrade\r\nUpgrade: echo'], ['connect', 'CONNECT', '200 OK'], ['connect', 'CONNECT', '407 No\r\nContent-Length: 5'],
]) {
  const answer = (socket, text) => socket.write(text === 'ping' ? 'pong' : `HTTP/1.1 ${head}\r\n\r\nfirst`);
  served(`${event} hands the socket over after ${head.slice(0, 3)}`, answer, async (target) => {
    const agent = new http.Agent();
    const [, socket, rest] = await once(http.get({ ...target, method, agent }), event);
    assert.deepStrictEqual([String(rest), agent.totalSocketCount, Object.keys(agent.sockets)], ['first', 0, []]);
    socket.write('ping');
    assert.strictEqual(String((await once(socket, 'data'))[0]), 'pong');
    socket.destroy();
  });
}

served('destroy, abort and a signal end a request', silence, async (target) => {
  assert.deepStrictEqual(await eventsOf(http.get({ ...target, agent: false }).destroy()), ['ECONNRESET']);
  assert.deepStrictEqual(await eventsOf(http.get({ ...target, agent: false, signal: AbortSignal.abort() })), ['ABORT_ERR']);
  const aborted = http.get({ ...target, agent: false });
  assert.deepStrictEqual(await eventsOf(aborted.on('finish', () => aborted.abort())), ['socket', 'abort', 'ECONNRESET']);
  const controller = new AbortController();
  assert.deepStrictEqual(await eventsOf(http.get({ ...target, agent: false, signal: controller.signal }).on('finish', () => controller.abort())), ['socket', 'ABORT_ERR']);
});

served('a timeout only tells', silence, async (target) => {
  for (const start of [() => http.get({ ...target, timeout: 1 }), () => http.get(target).setTimeout(1), () => http.get({ ...target, agent: new http.Agent({ timeout: 1 }) })]) {
    const request = start();
    await once(request, 'timeout');
    assert.strictEqual(request.socket.destroyed, false);
    assert.deepStrictEqual(await eventsOf(request.destroy()), ['ECONNRESET']);
  }
});

served('an idle socket is used again, and keeps nothing of its requests', hello, async (target, sockets) => {
  const agent = new http.Agent({ keepAlive: true });
  const { signal } = new AbortController();
  const counts = new Set();
  for (let i = 0; i < 4; i++) {
    const request = http.get({ ...target, agent, signal, timeout: 60000 });
    assert.strictEqual(await bodyOf(request), 'hello');
    assert.strictEqual(request.reusedSocket, i > 0);
    counts.add(['data', 'end', 'error', 'close', 'drain', 'timeout'].map((name) => request.socket.listenerCount(name)).join());
  }
  assert.deepStrictEqual([sockets.length, counts.size, getEventListeners(signal, 'abort').length], [1, 1, 0]);
  const [idle] = agent.freeSockets[agent.getName(target)];
  sockets[0].end();
  await closed(idle);
  assert.deepStrictEqual([Object.keys(agent.freeSockets), agent.totalSocketCount], [[], 0]);
});

for (const field of ['Connection: close', 'Keep-Alive: timeout=1']) {
  served(`no socket is kept after ${field}`, (socket) => socket.write(ok('', `${field}\r\n`)), async (target, sockets) => {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    await bodyOf(http.get({ ...target, agent }));
    await bodyOf(http.get({ ...target, agent }));
    assert.deepStrictEqual([sockets.length, Object.keys(agent.freeSockets)], [2, []]);
  });
}

for (const limit of ['maxSockets', 'maxTotalSockets']) {
  served(`requests beyond ${limit} wait, each in its own context`, hello, async (target, sockets) => {
    const agent = new http.Agent({ keepAlive: true, [limit]: 1 });
    const storage = new AsyncLocalStorage();
    const seen = [];
    const requests = [0, 1, 2].map((i) => storage.run(i, () => http.get({ ...target, agent }, () => seen.push(storage.getStore()))));
    assert.strictEqual(agent.requests[agent.getName(target)].length, 2);
    await Promise.all(requests.map(bodyOf));
    assert.deepStrictEqual([seen, sockets.length, Object.keys(agent.requests)], [[0, 1, 2], 1, []]);
    agent.destroy();
  });
}

served('scheduling picks the newest or the oldest idle socket', hello, async (target) => {
  for (const [scheduling, index] of [['lifo', 1], ['fifo', 0]]) {
    const agent = new http.Agent({ keepAlive: true, scheduling, maxFreeSockets: 2 });
    await Promise.all([0, 1, 2].map(() => bodyOf(http.get({ ...target, agent }))));
    const idle = [...agent.freeSockets[agent.getName(target)]];
    const request = http.get({ ...target, agent });
    await bodyOf(request);
    assert.deepStrictEqual([idle.length, idle.indexOf(request.socket)], [2, index]);
    agent.destroy();
  }
});

served('an agent can be subclassed in the old way, connect late, and be the global one', hello, async (target) => {
  function Late() { http.Agent.call(this); }
  Object.setPrototypeOf(Late.prototype, http.Agent.prototype);
  let calls = 0;
  Late.prototype.createConnection = (options, done) => {
    calls++;
    setImmediate(() => done(null, net.connect(options)));
  };
  const usual = http.globalAgent;
  http.globalAgent = new Late();
  const request = http.get(target);
  http.globalAgent = usual;
  assert.deepStrictEqual([await bodyOf(request), calls], ['hello', 1]);
});
