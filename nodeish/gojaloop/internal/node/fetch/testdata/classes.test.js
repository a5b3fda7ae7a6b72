'use strict';
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { Readable } = require('node:stream');
const { inspect } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');

const url = 'http://127.0.0.1/a?b#c'; // never fetched
const streamOf = (...texts) => ReadableStream.from(texts.map((text) => Buffer.from(text)));
const multipart = (body) => new Response(body, { headers: { 'content-type': 'multipart/form-data; boundary="B"' } }).formData();
const failed = { name: 'TypeError', message: 'fetch failed' };

test('Headers joins, sorts and trims, and keeps cookies apart', () => {
  const headers = new Headers([['B', ' 1\t'], ['Set-Cookie', 'x=1'], ['a', ''], ['b', 2], ['set-cookie', 'y=2'], ['cookie', 'c'], ['cookie', 'd']]);
  assert.deepEqual([...headers], [['a', ''], ['b', '1, 2'], ['cookie', 'c; d'], ['set-cookie', 'x=1'], ['set-cookie', 'y=2']]);
  assert.deepEqual([headers.get('SET-cookie'), headers.getSetCookie(), headers.get('z'), headers.has('A')], ['x=1, y=2', ['x=1', 'y=2'], null, true]);
  const copy = new Headers(headers);
  copy.append('b', '3');
  headers.set('set-cookie', 'z');
  assert.deepEqual([headers.get('b'), copy.getSetCookie().length], ['1, 2', 2]);
  assert.equal(inspect(new Headers({ Name: 'v' })), "Headers { Name: 'v' }");
  assert.equal(`${headers.keys()}`, '[object Headers Iterator]');
});

test('iteration sees changes', () => {
  const headers = new Headers({ a: '1', b: '2' });
  const seen = [];
  headers.forEach((value, name) => {
    seen.push(name + value);
    headers.delete('b');
    headers.set('c', '3');
  });
  assert.deepEqual(seen, ['a1', 'c3']);
});

test('Headers refuses what HTTP cannot carry', () => {
  for (const init of [null, 'a', [['a']], ['ab'], { 'a b': '' }, { '': '' }, { a: 'x\r\ny' }, { a: '\0' }, { a: '€' }, { a: Symbol() }]) {
    assert.throws(() => new Headers(init), TypeError, inspect(init));
  }
  assert.throws(() => new Headers().append('a'), TypeError);
  assert.throws(() => Headers.prototype.get.call({}, 'a'), TypeError);
});

test('FormData keeps order, and makes files of blobs', () => {
  const form = new FormData();
  const file = new File(['x'], 'f.txt', { lastModified: 5 });
  for (const [name, value] of [['a', 1], ['b', file], ['a', 2], ['c', new Blob(['y'], { type: 'a/b' })]]) form.append(name, value);
  assert.deepEqual([form.getAll('a'), form.get('none'), form.get('c').name, form.get('c').type], [['1', '2'], null, 'blob', 'a/b']);
  assert.equal(form.get('b'), file);
  form.set('a', file, 'other');
  form.delete('c');
  assert.deepEqual([[...form.keys()], form.get('a').name, form.get('a').lastModified, form.has('c')], [['a', 'b'], 'other', 5, false]);
  assert.throws(() => form.append('a', 'text', 'name'), TypeError);
  assert.throws(() => new FormData({}), TypeError);
});

test('each kind of body has its bytes and its type', async () => {
  for (const [body, text, type] of [
    ['é\ud800', 'é\ufffd', 'text/plain;charset=UTF-8'], [{}, '[object Object]', 'text/plain;charset=UTF-8'], [null, '', null],
    [Buffer.from('\ufeffabc'), 'abc', null], [new DataView(Uint8Array.of(97, 98, 99).buffer, 1), 'bc', null], [Uint8Array.of(97).buffer, 'a', null],
    [new Blob(['a', 'b'], { type: 'x/y' }), 'ab', 'x/y'], [new URLSearchParams({ a: 'b c' }), 'a=b+c', 'application/x-www-form-urlencoded;charset=UTF-8'],
    [streamOf('a', 'b'), 'ab', null], [Readable.from(['a', Buffer.from('b')]), 'ab', null],
  ]) {
    const response = new Response(body);
    assert.deepEqual([response.headers.get('content-type'), await response.text(), response.bodyUsed], [type, text, body !== null]);
  }
});

test('a body is copied, and read once', async () => {
  const bytes = Uint8Array.of(1, 2);
  const response = new Response(bytes);
  const twin = response.clone();
  bytes[0] = 9;
  (await response.bytes()).fill(7);
  assert.deepEqual(await twin.arrayBuffer(), Uint8Array.of(1, 2).buffer);
  await assert.rejects(response.text(), TypeError);
  assert.throws(() => response.clone(), TypeError);
  assert.equal(response.body.locked, true);

  const locked = new Response('abc');
  const reader = locked.body.getReader({ mode: 'byob' });
  assert.equal(locked.bodyUsed, false);
  await assert.rejects(locked.json(), TypeError);
  assert.throws(() => new Response(locked.body), TypeError);
  assert.deepEqual([(await reader.read(new Uint8Array(2))).value, locked.bodyUsed], [Uint8Array.of(97, 98), true]);
  await assert.rejects(new Response(ReadableStream.from(['text'])).text(), TypeError);
  await assert.rejects(new Response('{').json(), SyntaxError);
});

test('clones of a stream read the same', async () => {
  const response = new Response(streamOf('[1,', '2]'), { status: 201, headers: [['content-type', 'A/b; charset=x'], ['content-type', 'a/b']] });
  const twin = response.clone();
  assert.deepEqual([await response.json(), twin.status, (await twin.blob()).type], [[1, 2], 201, 'a/b;charset=x']);
});

test('a form goes there and back', async () => {
  const form = new FormData();
  form.append('a"\\é', 'one\ntwo');
  form.append('file', new Blob([Uint8Array.of(0, 255, 13, 10)]), 'dir/"€".bin');
  form.append('', '');
  const back = await new Response(form).formData();
  const file = back.get('file');
  assert.deepEqual([[...back.keys()], back.get('a"\\é')], [['a"\\é', 'file', ''], 'one\r\ntwo']);
  assert.deepEqual([file.name, file.type, await file.bytes()], ['dir/"€".bin', 'application/octet-stream', Uint8Array.of(0, 255, 13, 10)]);
  assert.deepEqual([...await new Response(new FormData()).formData()], []);
  assert.deepEqual([...await new Response(new URLSearchParams('a=1&a=%C3%A9')).formData()], [['a', '1'], ['a', 'é']]);
});

test('multipart from others is read, unless it is broken', async () => {
  const head = '--B\r\nContent-Disposition: form-data; name="a"';
  const file = (await multipart(`${head}; filename="f"\r\nContent-Transfer-Encoding: base64\r\n\r\naGk=\r\n--B--`)).get('a');
  assert.deepEqual([file.type, await file.text()], ['text/plain', 'hi']);
  for (const body of ['', '--B\r\n', `${head}\r\n\r\ncut`, `${head}\r\n\r\nx\r\n--B\r\n`, '--B\r\nContent-Disposition: form-data\r\n\r\nx\r\n--B--']) {
    await assert.rejects(multipart(body), TypeError, body);
  }
  await assert.rejects(new Response('a=1').formData(), TypeError);
});

test('Response checks its status, and has its three makers', async () => {
  assert.throws(() => new Response('', { status: 199 }), RangeError);
  assert.throws(() => new Response('', { status: 204 }), TypeError);
  assert.throws(() => new Response('', { statusText: '\n' }), TypeError);
  assert.throws(() => Response.redirect(url, 200), RangeError);
  assert.throws(() => Response.json(undefined), TypeError);
  const [json, moved, error] = [Response.json({ a: 1 }, { status: 404 }), Response.redirect(url), Response.error()];
  assert.deepEqual([json.ok, json.headers.get('content-type'), await json.text()], [false, 'application/json', '{"a":1}']);
  assert.deepEqual([moved.status, moved.headers.get('location'), error.type, error.status, error.body], [302, url, 'error', 0, null]);
  assert.throws(() => moved.clone().headers.set('a', 'b'), TypeError);
  assert.match(inspect(moved), /^Response \{\s+status: 302,/);
});

test('Request has its defaults, and refuses bad options', () => {
  const request = new Request(new URL(url), { method: 'post' });
  assert.deepEqual(
    ['url', 'method', 'mode', 'credentials', 'redirect', 'referrer', 'body'].map((name) => request[name]),
    [url, 'POST', 'cors', 'same-origin', 'follow', 'about:client', null]);
  for (const init of [
    1, { method: 'TRACE' }, { method: 'a b' }, { body: '' }, { mode: 'navigate' }, { redirect: 'x' }, { signal: {} }, { cache: 'only-if-cached' },
    { referrer: 'x' }, { method: 'PUT', body: streamOf() }, { method: 'PUT', mode: 'no-cors' }, { window: 1 },
  ]) assert.throws(() => new Request(url, init), TypeError, inspect(init));
  assert.throws(() => new Request('/path'), (error) => error.cause.code === 'ERR_INVALID_URL');
  assert.throws(() => new Request('http://a:b@127.0.0.1/'), TypeError);
});

test('a Request takes the body of another, and follows its signal', async () => {
  for (const body of ['ab', streamOf('a', 'b')]) {
    const controller = new AbortController();
    const first = new Request(url, { method: 'PUT', body, duplex: 'half', headers: { a: '1' }, signal: controller.signal });
    const twin = first.clone();
    const second = new Request(first, { method: 'POST' });
    second.headers.set('a', '2');
    assert.throws(() => new Request(first), TypeError);
    assert.deepEqual([first.bodyUsed, first.headers.get('a'), await second.text(), await twin.text()], [true, '1', 'ab', 'ab']);
    assert.equal(second.signal.aborted, false);
    controller.abort('why');
    assert.deepEqual([first.signal.reason, second.signal.reason], ['why', 'why']);
  }
});

test('data: URLs', async () => {
  for (const [rest, type, text] of [
    [',a%20b%#c', 'text/plain;charset=US-ASCII', 'a b%'], ['Text/HTML; BASE64,w6k', 'text/html', 'é'], [';charset=x,?q', 'text/plain;charset=x', '?q'],
  ]) {
    const response = await fetch(`data:${rest}`);
    assert.deepEqual([response.status, response.type, response.headers.get('content-type'), await response.text()], [200, 'basic', type, text]);
  }
  for (const bad of ['data:none', 'data:;base64,a', 'file:///none', 'about:blank']) await assert.rejects(fetch(bad), failed);
  await assert.rejects(fetch('data:,', { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('blob: URLs', async () => {
  const address = URL.createObjectURL(new Blob(['abcdef'], { type: 'a/b' }));
  assert.equal(await (await fetch(address)).text(), 'abcdef');
  const part = await fetch(address, { headers: { range: 'bytes=2-3' } });
  assert.deepEqual([part.status, part.headers.get('content-range'), await part.text()], [206, 'bytes 2-3/6', 'cd']);
  URL.revokeObjectURL(address);
  await assert.rejects(fetch(address), failed);
});

test('the strongest hash of integrity decides', async () => {
  const hash = (algorithm, text) => `${algorithm}-${createHash(algorithm).update(text).digest('base64')}`;
  assert.equal(await (await fetch('data:,a', { integrity: `${hash('sha256', 'b')} ${hash('sha512', 'a')}` })).text(), 'a');
  await assert.rejects(fetch('data:,a', { integrity: `${hash('sha256', 'a')} ${hash('sha512', 'b')}` }), failed);
});

if (!onNode) test('a dispatcher is refused', () => assert.rejects(fetch('data:,', { dispatcher: {} }), { code: 'ERR_NOT_IMPLEMENTED' }));
