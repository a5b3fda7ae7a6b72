'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Duplex, finished } = require('node:stream');
const { test, onNode } = require('../../../../testdata/harness.js');

const head = (line, ...fields) => `${line} HTTP/1.1\r\n${['Host: a', ...fields].join('\r\n')}\r\n\r\n`;
const last = (line, ...fields) => head(line, ...fields, 'Connection: close');
const refusal = (status) => `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
const turn = () => new Promise((resolve) => { setImmediate(resolve); });

async function connect(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return net.connect(server.address().port, '127.0.0.1').setEncoding('latin1');
}

// Returns all that arrives until the connection closes, without the dates.
async function collect(socket) {
  let text = '';
  socket.on('data', (chunk) => { text += chunk; });
  await once(socket, 'close');
  return text.replace(/Date: .*GMT\r\n/g, '');
}

async function talk(server, request) {
  const socket = await connect(server);
  socket.write(request, 'latin1');
  const text = await collect(socket);
  await once(server.close(), 'close');
  return text;
}

// Gives server a connection in memory, whose peer takes output only once flow has been called.
function stalled(server) {
  let flowing = false;
  let held = null;
  const socket = new Duplex({
    read() {},
    write(_chunk, _encoding, done) {
      if (flowing) done();
      else held = done;
    },
  });
  server.emit('connection', socket);
  return Object.assign(socket, { flow() { flowing = true; held?.(); } });
}

test('a request has its line, its fields, its body and its trailers', async () => {
  let seen;
  const server = http.createServer((req, res) => {
    let body = '';
    req.on('data', (chunk) => { body += chunk; }).on('end', () => {
      seen = [req.method, req.url, req.httpVersion, { ...req.headers }, req.headersDistinct.age, body, { ...req.trailers }, req.complete];
      res.end();
    });
  });
  const fields = ['Age: 1', 'AGE: 2', 'Cookie: a', 'Cookie: b', 'X: \xe9', 'x: 2', 'Set-Cookie: c', 'Transfer-Encoding: chunked'];
  await talk(server, `${last('POST /p?q', ...fields)}2\r\nab\r\n1\r\nc\r\n0\r\nSum: 3\r\n\r\n`);
  const headers = { 'host': 'a', 'age': '1', 'cookie': 'a; b', 'x': '\xe9, 2', 'set-cookie': ['c'], 'transfer-encoding': 'chunked', 'connection': 'close' };
  assert.deepStrictEqual(seen, ['POST', '/p?q', '1.1', headers, ['1', '2'], 'abc', { sum: '3' }, true]);
});

test('a body is framed by length, by chunks, by closing or not at all', async () => {
  const server = http.createServer((req, res) => {
    if (req.url === '/none') res.statusCode = 204;
    if (req.url === '/parts') {
      res.write('\xe9');
      res.write(Buffer.from('bc'));
      res.write('');
      res.addTrailers({ Sum: 4 });
    }
    res.end('d');
  });
  const text = await talk(server, `${head('GET /')}${head('HEAD /')}${head('GET /none')}${head('GET /parts')}GET /parts HTTP/1.0\r\n\r\n`);
  const kept = 'Connection: keep-alive\r\nKeep-Alive: timeout=5\r\n';
  assert.deepStrictEqual(text.split('HTTP/1.1 ').slice(1), [
    `200 OK\r\n${kept}Content-Length: 1\r\n\r\nd`,
    `200 OK\r\n${kept}\r\n`,
    `204 No Content\r\n${kept}\r\n`,
    `200 OK\r\n${kept}Transfer-Encoding: chunked\r\n\r\n2\r\n\xc3\xa9\r\n2\r\nbc\r\n1\r\nd\r\n0\r\nSum: 4\r\n\r\n`,
    '200 OK\r\nConnection: close\r\n\r\n\xc3\xa9bcd',
  ]);
});

test('responses keep the order of their requests', async () => {
  const waiting = [];
  const server = http.createServer((req, res) => {
    if (waiting.unshift(res) === 3) for (const each of waiting) each.end(`<${each.req.url}>`);
  });
  const text = await talk(server, head('GET /1') + head('GET /2') + last('GET /3'));
  assert.deepStrictEqual(text.match(/<.*?>/g), ['</1>', '</2>', '</3>']);
});

test('no part of a head can break its line', () => {
  const res = new http.ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
  assert.throws(() => res.setHeader('a b', '1'), { code: 'ERR_INVALID_HTTP_TOKEN' });
  assert.throws(() => res.setHeader('a', undefined), { code: 'ERR_HTTP_INVALID_HEADER_VALUE' });
  assert.throws(() => res.writeHead(99), { code: 'ERR_HTTP_INVALID_STATUS_CODE' });
  for (const bad of ['1\r\nb: 2', '\u010a', '\0']) {
    assert.throws(() => res.setHeader('a', ['1', bad]), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => res.writeHead(200, 'OK', { a: bad }), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => res.writeHead(200, bad), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => res.addTrailers({ a: bad }), { code: 'ERR_INVALID_CHAR' });
  }
  res.setHeader('A', '1').appendHeader('a', '2').writeHead(200, 'OK', { B: 3 });
  assert.deepStrictEqual({ ...res.getHeaders() }, { a: ['1', '2'], b: 3 });
  assert.throws(() => res.removeHeader('a'), { code: 'ERR_HTTP_HEADERS_SENT' });
});

test('a malformed request is refused', async () => {
  const cases = [
    [400, head('WHAT /')],
    [400, head('POST /', 'Content-Length: 1', 'Transfer-Encoding: chunked')],
    [400, head('POST /', 'Content-Length: 1', 'Content-Length: 1')],
    [400, head('GET /', 'A : 1')],
    [431, head('GET /', `A: ${'a'.repeat(300)}`)],
  ];
  if (!onNode) cases.push([400, head('GET /', 'Host: b')], [400, head('POST /', 'Transfer-Encoding: gzip, chunked')]);
  for (const [status, request] of cases) assert.strictEqual(await talk(http.createServer({ maxHeaderSize: 200 }, assert.fail), request), refusal(status));
  assert.match(await talk(http.createServer(assert.fail), 'GET / HTTP/1.1\r\n\r\n'), /^HTTP\/1.1 400 /);
  const server = http.createServer(assert.fail).on('clientError', (error, socket) => socket.end(error.code));
  assert.strictEqual(await talk(server, '\x16\x03'), 'HPE_INVALID_METHOD');
});

test('Expect is answered', async () => {
  const server = http.createServer((req, res) => req.pipe(res));
  const text = await talk(server, `${head('PUT /', 'Expect: 100-continue', 'Content-Length: 1')}a${last('GET /', 'Expect: more')}`);
  assert.deepStrictEqual(text.match(/(?<=HTTP\/1.1 )\d+/g), ['100', '200', '417']);
});

test('upgrade and connect take the socket, with what has followed the head', async () => {
  for (const [event, request] of [['upgrade', head('GET /', 'Connection: upgrade', 'Upgrade: x')], ['connect', head('CONNECT a:1')]]) {
    const server = http.createServer(assert.fail).on(event, (_req, socket, rest) => socket.end(rest));
    assert.strictEqual(await talk(server, `${request}\0raw`), '\0raw');
  }
  assert.match(await talk(http.createServer((_req, res) => res.end()), head('GET /', 'Connection: upgrade, close', 'Upgrade: x')), /^HTTP\/1.1 200 /);
});

test('a slow head, a slow body and an idle connection time out', async () => {
  const connectionsCheckingInterval = 5;
  assert.strictEqual(await talk(http.createServer({ headersTimeout: 20, connectionsCheckingInterval }), ''), refusal(408));
  const patient = http.createServer({ requestTimeout: 300, connectionsCheckingInterval }, () => {});
  assert.strictEqual(await talk(patient, head('PUT /', 'Content-Length: 1')), refusal(408));
  assert.match(await talk(http.createServer({ keepAliveTimeout: 1, keepAliveTimeoutBuffer: 0 }, (_req, res) => res.end('a')), head('GET /')), /\r\na$/);
});

test('closeIdleConnections spares a request in progress', async () => {
  const server = http.createServer({ keepAliveTimeout: 0 });
  const socket = await connect(server);
  socket.write(head('GET /'));
  const [, res] = await once(server, 'request');
  await turn();
  server.closeIdleConnections();
  await once(res.end('a'), 'close');
  server.close();
  assert.match(await collect(socket), /\r\na$/);
});

test('a client that leaves aborts its request', async () => {
  const server = http.createServer();
  const socket = await connect(server);
  socket.write(head('PUT /', 'Content-Length: 1'));
  const [req, res] = await once(server, 'request');
  socket.destroy();
  const [[error]] = await Promise.all([once(req, 'error'), once(res, 'close')]);
  assert.deepStrictEqual([error.code, req.aborted, req.complete, res.destroyed], ['ECONNRESET', true, false, true]);
  await new Promise((resolve) => { finished(res, resolve); });
  server.close();
});

test('a framework may swap the prototypes and wrap writeHead', async () => {
  const request = Object.create(http.IncomingMessage.prototype, { host: { get() { return this.headers.host; } } });
  const response = Object.assign(Object.create(http.ServerResponse.prototype), {
    writeHead(status) { return http.ServerResponse.prototype.writeHead.call(this.setHeader('X', 1), status); },
  });
  const server = http.createServer((req, res) => Object.setPrototypeOf(res, response).end(Object.setPrototypeOf(req, request).host));
  assert.strictEqual(await talk(server, last('GET /')), 'HTTP/1.1 200 OK\r\nX: 1\r\nConnection: close\r\nContent-Length: 1\r\n\r\na');
});

test('a request that nobody reads ends all the same', async () => {
  const server = http.createServer();
  const text = talk(server, last('GET /'));
  const [req, res] = await once(server, 'request');
  res.end();
  await text;
  assert.deepStrictEqual([req.readableEnded, req.destroyed, req.aborted], [true, true, false]);
  assert.strictEqual(http.IncomingMessage.prototype._readableState, undefined);
});

test('a paused request keeps the rest of its body after the response', async () => {
  const server = http.createServer((req, res) => req.once('data', () => {
    req.pause().unshift('kept');
    res.end().on('close', () => setImmediate(async () => server.emit('read', String(await req.toArray()))));
  }));
  const socket = await connect(server);
  socket.resume().write(`${head('PUT /', 'Content-Length: 2')}ab`);
  assert.deepStrictEqual(await once(server, 'read'), ['kept']);
  await once(socket.end(), 'close');
  await once(server.close(), 'close');
});

test('optimizeEmptyRequests ends only a request that announces no body', async () => {
  const server = http.createServer({ optimizeEmptyRequests: true }, (req, res) => res.end(`<${req.readableEnded}>`));
  assert.match(await talk(server, head('GET /') + last('PUT /', 'Content-Length: 0')), /<true>.*<false>$/s);
});

test('a body that is not read holds the socket back', async () => {
  const server = http.createServer();
  const socket = stalled(server);
  const part = Buffer.alloc(socket.readableHighWaterMark);
  socket.push(head('PUT /', `Content-Length: ${10 * part.length}`));
  for (let i = 0; i < 10; i++) socket.push(part);
  const [req] = await once(server, 'request');
  await turn();
  assert.ok(req.readableLength <= 2 * part.length);
  await once(req.resume(), 'end');
  socket.destroy();
});

test('what is kept of one read is not changed by the next', async () => {
  const kept = [];
  const server = http.createServer((req, res) => req.on('data', (chunk) => kept.push(chunk)).on('end', () => res.end()));
  server.on('upgrade', (_req, socket, rest) => { kept.push(rest); socket.end(); });
  server.on('clientError', (error, socket) => { kept.push(error.rawPacket); socket.destroy(); });
  await talk(server, `${last('POST /', 'Content-Length: 3')}one`);
  await talk(server, `${head('GET /', 'Connection: upgrade', 'Upgrade: x')}two`);
  await talk(server, 'three');
  await talk(server, last('GET /', `X: ${'x'.repeat(200)}`));
  assert.ok(kept.every(Buffer.isBuffer));
  assert.deepStrictEqual(kept.map(String), ['one', 'two', 'three']);
});

test('a listener for data sees the requests from the time that it is added', async () => {
  let seen = '';
  const server = http.createServer((req, res) => {
    if (req.url === '/first') req.socket.on('data', (chunk) => { seen += chunk; });
    res.end(req.url);
  });
  const socket = await connect(server);
  socket.write(head('GET /first'));
  await once(socket, 'data');
  socket.write(last('GET /second'));
  assert.match(await collect(socket), /\/second$/);
  assert.strictEqual(seen, last('GET /second'));
  await once(server.close(), 'close');
});

test('a paused socket yields no request until it is resumed', async () => {
  const urls = [];
  const server = http.createServer((req, res) => {
    urls.push(req.url);
    res.end();
  });
  const accepted = once(server, 'connection');
  const socket = await connect(server);
  const [served] = await accepted;
  await turn();
  served.pause();
  await new Promise((resolve) => { socket.write(head('GET /1'), resolve); });
  for (let i = 0; i < 3; i++) await turn();
  assert.deepStrictEqual(urls, []);
  served.resume();
  socket.write(last('GET /2'));
  await collect(socket);
  assert.deepStrictEqual(urls, ['/1', '/2']);
  await once(server.close(), 'close');
});

if (!onNode) { // Node's parser keeps the socket's reads to itself
  test('a push that is patched gets the reads', async () => {
    let seen = '';
    const server = http.createServer((_req, res) => res.end()).on('connection', (socket) => {
      const { push } = socket;
      socket.push = (chunk) => {
        seen += chunk ?? '';
        return push.call(socket, chunk);
      };
    });
    await talk(server, last('GET /'));
    assert.strictEqual(seen, last('GET /'));
  });
}

test('a long head and a short one are read alike', async () => {
  const server = http.createServer((req, res) => res.end(`<${req.headers.x.length}>`));
  for (const length of [1, 12_000]) assert.match(await talk(server, last('GET /', `X: ${'x'.repeat(length)}`)), new RegExp(`<${length}>$`));
});

test('a patched way of writing sees all of a response', async () => {
  const textOf = (data) => (Array.isArray(data) ? data.map(({ chunk }) => chunk).join('') : String(data));
  for (const names of [['write'], ['_write', '_writev'], ['_writev'], ['_writeRaw']]) {
    let seen = '';
    const server = http.createServer((req, res) => {
      const target = names[0] === '_writeRaw' ? res : req.socket;
      for (const name of names) {
        const method = target[name];
        target[name] = function (data, ...rest) {
          seen += textOf(data);
          return method.call(this, data, ...rest);
        };
      }
      res.end(Buffer.from('body'));
    });
    assert.match(await talk(server, last('GET /')), /\r\n\r\nbody$/);
    assert.match(seen, names[0] === '_writeRaw' ? /body$/ : /^HTTP.*body$/s, names[0]);
  }
});

test('a response follows what its socket holds, and has the default encoding of that', async () => {
  const server = http.createServer(({ url, socket }, res) => {
    if (url === '/corked') {
      socket.cork();
      socket.write('before');
    } else {
      socket.setDefaultEncoding('latin1');
    }
    res.writeHead(200, { 'Content-Length': 1 }).end('\xe9', url === '/corked' ? 'latin1' : undefined);
  });
  assert.match(await talk(server, last('GET /corked')), /^beforeHTTP.*\n\xe9$/s);
  assert.match(await talk(server, last('GET /latin1')), /^HTTP.*\n\xe9$/s);
});

test('responses that the system takes only in part arrive whole', async () => {
  const body = 'x'.repeat(16_000);
  let [served, done] = [0, 0];
  const server = http.createServer((req, res) => {
    served++;
    res.end(body, () => { done++; });
    server.emit('served', req.socket.writableLength > 0);
  });
  const socket = (await connect(server)).setNoDelay().pause();
  for (let isFull = false; !isFull;) {
    assert.ok(served < 5000, 'the system takes everything');
    socket.write(head('GET /'));
    [isFull] = await once(server, 'served');
  }
  assert.strictEqual(done, served - 1);
  socket.write(last('GET /'));
  const text = await collect(socket.resume());
  assert.deepStrictEqual([text.split(`\r\n\r\n${body}`).length - 1, done], [served, served]);
  await once(server.close(), 'close');
});

test('the events of a response reach a listener, and an emit that is patched', async () => {
  for (const isPatched of [false, true]) {
    const events = [];
    const server = http.createServer((_req, res) => {
      const { emit } = res;
      if (isPatched) res.emit = (name, ...args) => events.push(name) && emit.call(res, name, ...args);
      else for (const name of ['prefinish', 'finish', 'close']) res.on(name, () => events.push(name));
      res.end('a');
      events.push('ended');
    });
    await talk(server, last('GET /'));
    assert.deepStrictEqual(events, ['prefinish', 'ended', 'finish', 'close']);
  }
});

test('a class of the script makes the requests', async () => {
  class Request extends http.IncomingMessage { mark = 'made'; }
  const server = http.createServer({ IncomingMessage: Request }, (req, res) => res.end(`${req.mark} ${req.headers.host}`));
  assert.match(await talk(server, last('GET /')), /made a$/);
});

test('a field may be a number, a list or an object, however it is given', async () => {
  const fields = { A: 1.5, B: ['x', 2], C: { toString: () => '\xe9' }, D: true };
  const ways = [
    (res) => res.writeHead(204, fields),
    (res) => res.writeHead(204, Object.entries(fields)),
    (res) => res.writeHead(204, Object.entries(fields).flat()),
    (res) => res.writeHead(204, new Proxy(Object.entries(fields).flat(), {})),
    (res) => res.setHeaders(new Map(Object.entries(fields))).writeHead(204),
  ];
  for (const way of ways) {
    const text = await talk(http.createServer((_req, res) => way(res).end()), last('GET /'));
    assert.strictEqual(text, 'HTTP/1.1 204 No Content\r\nA: 1.5\r\nB: x\r\nB: 2\r\nC: \xe9\r\nD: true\r\nConnection: close\r\n\r\n');
  }
});

if (!onNode) {
  test('a client that takes no responses gets no more of them made', async () => {
    for (const [body, most] of [[Buffer.alloc(100_000), 1], ['', 128]]) {
      let served = 0;
      const server = http.createServer((_req, res) => {
        res.end(body);
        if (++served === 300) server.emit('served');
      });
      const socket = stalled(server);
      socket.push(head('GET /').repeat(300));
      await turn();
      assert.ok(served > 0 && served <= most, `${served} were served`);
      const all = once(server, 'served');
      socket.flow();
      await all;
      socket.destroy();
    }
  });
}
