'use strict';
const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const zlib = require('node:zlib');
const { test } = require('../../../../testdata/harness.js');

const failed = (message) => (error) => error instanceof TypeError && error.message === 'fetch failed' && message.test(error.cause.code ?? error.cause.message);
const terminated = { name: 'TypeError', message: 'terminated' };
const streamOf = (...texts) => ReadableStream.from(texts.map((text) => Buffer.from(text)));
const getJSON = async (url, init) => (await fetch(url, init)).json();

async function serve(handler, body) {
  const server = http.createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await body(`http://127.0.0.1:${server.address().port}`, server);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

// Describes the request, or redirects as its query says.
async function echo(req, res) {
  const body = await buffer(req).catch(() => '');
  const query = new URLSearchParams(req.url.split('?')[1]);
  if (query.has('status')) res.writeHead(Number(query.get('status')), query.has('to') ? { location: query.get('to') } : {}).end('moved');
  else res.end(JSON.stringify({ method: req.method, url: req.url, headers: req.headers, body: `${body}` }));
}

test('a response has the status, headers and body that were sent', () => serve((req, res) => {
  res.writeHead(418, 'Short', { 'Set-Cookie': ['a=1', 'b=2'], 'X-Twice': ['1', '2'] }).end('é');
}, async (url) => {
  const response = await fetch(`${url}/a#b`);
  assert.deepEqual(['status', 'statusText', 'ok', 'type', 'url', 'redirected'].map((name) => response[name]), [418, 'Short', false, 'basic', `${url}/a`, false]);
  assert.deepEqual([response.headers.getSetCookie(), response.headers.get('x-twice')], [['a=1', 'b=2'], '1, 2']);
  assert.throws(() => response.headers.delete('x-twice'), TypeError);
  assert.deepEqual(await Promise.all([response.clone().text(), response.text()]), ['é', 'é']);
}));

test('the default headers', () => serve(echo, async (url) => {
  const seen = await getJSON(`${url}/a b?c#d`, { headers: { host: 'other', 'X-Mine': 'é' }, referrer: 'http://127.0.0.1/private' });
  assert.equal(seen.url, '/a%20b?c');
  assert.deepEqual(seen.headers, {
    host: new URL(url).host, connection: 'keep-alive', 'x-mine': 'é', accept: '*/*', 'accept-language': '*', 'sec-fetch-mode': 'cors',
    referer: 'http://127.0.0.1/', 'user-agent': 'node', 'accept-encoding': 'gzip, deflate',
  });
}));

test('a body goes with its length, or in chunks', () => serve(echo, async (url) => {
  for (const [method, body, text, length, coding] of [
    ['POST', 'é', 'é', '2'], ['PUT', null, '', '0'], ['DELETE', new Blob(['a', 'b']), 'ab', '2'], ['DELETE', streamOf('a', '', 'b'), 'ab', undefined, 'chunked'],
  ]) {
    const seen = await getJSON(new Request(url, { method, body, duplex: 'half' }));
    assert.deepEqual([seen.method, seen.body, seen.headers['content-length'], seen.headers['transfer-encoding']], [method, text, length, coding]);
  }
  await assert.rejects(fetch(url, { method: 'PUT', body: streamOf('a'), duplex: 'half', headers: { 'content-length': 2 } }), failed(/LENGTH_MISMATCH/));
  await assert.rejects(fetch(url, { headers: { 'transfer-encoding': 'chunked' } }), failed(/INVALID_ARG/));
  const broken = new ReadableStream({ pull(controller) { controller.error(new Error('no more')); } });
  await assert.rejects(fetch(url, { method: 'PUT', body: broken, duplex: 'half' }), failed(/no more/));
}));

test('a form crosses the wire both ways', () => serve((req, res) => req.pipe(res.setHeader('content-type', req.headers['content-type'])), async (url) => {
  const form = new FormData();
  form.set('file', new File([Buffer.alloc(300_000, 'abc')], 'f'));
  const back = await (await fetch(url, { method: 'POST', body: form })).formData();
  assert.equal(await back.get('file').text(), 'abc'.repeat(100_000));
}));

test('some responses have no body', () => serve(echo, async (url) => {
  for (const [path, method] of [['/', 'HEAD'], ['/?status=204'], ['/?status=205'], ['/?status=304']]) assert.equal((await fetch(url + path, { method })).body, null);
}));

test('connections serve again', () => serve((req, res) => res.end(`${req.socket.remotePort}`), async (url) => {
  const ports = new Set();
  for (let i = 0; i < 6; i++) ports.add(await getJSON(url));
  assert.ok(ports.size <= 2);
}));

test('a redirect keeps or drops the method and the body', () => serve(echo, async (url) => {
  for (const [status, method, next] of [[301, 'POST', 'GET'], [302, 'PUT', 'PUT'], [303, 'PUT', 'GET'], [307, 'POST', 'POST'], [308, 'POST', 'POST']]) {
    const response = await fetch(`${url}/?status=${status}&to=/end`, { method, body: new Blob(['x'], { type: 'a/b' }) });
    const seen = await response.json();
    assert.deepEqual([response.url, response.redirected, seen.method], [`${url}/end`, true, next]);
    assert.deepEqual([seen.body, seen.headers['content-type']], next === 'GET' ? ['', undefined] : ['x', 'a/b']);
  }
  await assert.rejects(fetch(`${url}/?status=307&to=/`, { method: 'POST', body: streamOf('x'), duplex: 'half' }), failed(/^/));
}));

test('the modes of redirect', () => serve(echo, async (url) => {
  const manual = await fetch(`${url}/?status=302&to=/end`, { redirect: 'manual' });
  assert.deepEqual([manual.status, manual.headers.get('location'), await manual.text()], [302, '/end', 'moved']);
  assert.equal((await fetch(`${url}/?status=302`)).status, 302);
  await assert.rejects(fetch(`${url}/?status=302&to=/end`, { redirect: 'error' }), failed(/unexpected redirect/));
  await assert.rejects(fetch(`${url}/?status=302&to=data:,a`), failed(/scheme/));
  await assert.rejects(fetch(`${url}/?status=302&to=http://[`), failed(/ERR_INVALID_URL/));
}));

test('twenty redirects are the most', () => serve((req, res) => {
  const left = Number(req.url.slice(1));
  res.writeHead(left > 0 ? 302 : 200, { location: `/${left - 1}` }).end();
}, async (url) => {
  assert.equal((await fetch(`${url}/20`)).url, `${url}/0`);
  await assert.rejects(fetch(`${url}/21`), failed(/redirect count exceeded/));
}));

test('credentials stay with their origin', () => serve(echo, (url) => serve(echo, async (other) => {
  const headers = { authorization: 'a', cookie: 'c', 'proxy-authorization': 'p', kept: 'k' };
  const arriving = async (to) => Object.keys((await getJSON(`${url}/?status=302&to=${to}`, { headers })).headers).filter((name) => name in headers);
  assert.deepEqual(await arriving(url), Object.keys(headers));
  assert.deepEqual(await arriving(other), ['kept']);
  await assert.rejects(fetch(`${url}/?status=302&to=${other}`, { mode: 'same-origin' }), failed(/same-origin/));
})));

test('content codings are undone', async () => {
  const text = 'some text, '.repeat(30_000);
  const gzip = zlib.gzipSync(text);
  let coding, bytes, expected;
  await serve((req, res) => res.setHeader('content-encoding', coding).end(bytes), async (url) => {
    for ([coding, bytes, expected = text] of [
      ['gzip', gzip], ['X-Gzip', gzip.subarray(0, -8)], ['deflate', zlib.deflateSync(text)], ['deflate', zlib.deflateRawSync(text)],
      ['zstd', zlib.zstdCompressSync(text)], ['gzip, br', zlib.brotliCompressSync(gzip)], ['gzip', '', ''], ['gzip, other', 'as is', 'as is'],
    ]) assert.ok(await (await fetch(url)).text() === expected, coding);
    [coding, bytes] = ['gzip', 'not gzip at all'];
    await assert.rejects((await fetch(url)).text(), TypeError);
    coding = Array(6).fill('gzip').join();
    await assert.rejects(fetch(url), failed(/too many/));
  });
});

test('a body is read as it comes', async () => {
  for (const coding of ['identity', 'gzip']) {
    let out;
    await serve((req, res) => {
      out = res.setHeader('content-encoding', coding);
      if (coding === 'gzip') (out = zlib.createGzip({ flush: zlib.constants.Z_SYNC_FLUSH })).pipe(res);
      out.write('a');
    }, async (url) => {
      const reader = (await fetch(url)).body.getReader({ mode: 'byob' });
      assert.deepEqual((await reader.read(new Uint8Array(8))).value, Uint8Array.of(97));
      const last = reader.read(new Uint8Array(8));
      out.end();
      assert.equal((await last).done, true);
    });
  }
});

test('a broken connection fails the fetch or its body', () => serve(undefined, async (url, server) => {
  server.once('request', (req) => req.socket.destroy());
  await assert.rejects(fetch(url), failed(/UND_ERR_SOCKET|ECONNRESET/));
  server.once('request', (req) => req.socket.end('not HTTP\r\n\r\n'));
  await assert.rejects(fetch(url), failed(/^/));
  const arrived = once(server, 'request'), fetching = fetch(url);
  const [, res] = await arrived;
  res.write('half');
  const response = await fetching;
  res.destroy();
  await assert.rejects(response.text(), terminated);
}));

test('an abort or a cancel closes the connection', () => serve(undefined, async (url, server) => {
  for (const step of ['head', 'body', 'cancel']) {
    const controller = new AbortController();
    const fetching = fetch(url, { signal: controller.signal });
    const [, res] = await once(server, 'request');
    const closed = once(res, 'close');
    if (step !== 'head') res.write('a');
    const response = step === 'head' ? null : await fetching;
    if (step === 'cancel') {
      await response.body.cancel();
    } else {
      const waiting = response?.text() ?? fetching;
      controller.abort(new RangeError(step));
      await assert.rejects(waiting, { name: 'RangeError', message: step });
    }
    await closed;
  }
}));

// Each round trip on another connection gives a stream that nothing holds back the time to move on.
async function stalled(url, count) {
  for (let still = 0, last = -1; still < 5; last = count()) {
    await (await fetch(`${url}/ping`)).text();
    still = count() === last ? still + 1 : 0;
  }
}

const chunk = Buffer.alloc(1 << 18);
const chunks = 256;

test('an unread body holds the server back', async () => {
  let written = 0;
  await serve(async (req, res) => {
    while (req.url !== '/ping' && written < chunks) {
      written++;
      if (!res.write(chunk)) await once(res, 'drain');
    }
    res.end();
  }, async (url) => {
    const response = await fetch(url);
    await stalled(url, () => written);
    assert.ok(written < chunks);
    let length = 0;
    for await (const piece of response.body) length += piece.length;
    assert.equal(length, chunks * chunk.length);
  });
});

test('a server that does not read holds the upload back', () => serve((req, res) => req.url === '/ping' && res.end(), async (url, server) => {
  let pulled = 0;
  const body = new ReadableStream({ pull(controller) { return pulled++ < chunks ? controller.enqueue(chunk) : controller.close(); } });
  const fetching = fetch(url, { method: 'PUT', body, duplex: 'half', redirect: 'error', window: null }); // or Node keeps a copy
  const [req, res] = await once(server, 'request');
  await stalled(url, () => pulled);
  assert.ok(pulled < chunks);
  let length = 0;
  await once(req.on('data', (piece) => { length += piece.length; }), 'end');
  res.end(`${length}`);
  assert.equal(await (await fetching).json(), chunks * chunk.length);
}));

test('the async context outlasts a fetch', () => serve(echo, async (url) => {
  const storage = new AsyncLocalStorage();
  for (const id of [1, 2]) assert.equal(await storage.run(id, () => getJSON(url).then(() => storage.getStore())), id);
}));
