'use strict';
const assert = require('node:assert');
const url = require('node:url');
const { inspect } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same, throws } = assert;

test('a URL has its parts', () => {
  const parsed = new URL(' HTTPS://u:p@Bücher.test:8/a/../b c^?d e#f\n');
  const parts = {
    href: 'https://u:p@xn--bcher-kva.test:8/b%20c%5E?d%20e#f', origin: 'https://xn--bcher-kva.test:8', protocol: 'https:', username: 'u', password: 'p',
    host: 'xn--bcher-kva.test:8', hostname: 'xn--bcher-kva.test', port: '8', pathname: '/b%20c%5E', search: '?d%20e', hash: '#f',
  };
  for (const [name, value] of Object.entries(parts)) equal(parsed[name], value);
  equal(JSON.stringify(parsed), `"${parts.href}"`);
  assert.match(inspect(parsed), /^URL \{\n {2}href: .*searchParams: URLSearchParams \{ 'd e' => '' \}/s);
  same(['blob:http://a:80/b', 'file:///a'].map((text) => new URL(text).origin), ['http://a', 'null']);
  equal(new URL('../c?d', 'http://h/a/b/').href, 'http://h/a/c?d');
  equal(new URL('data:a  #b').pathname, 'a %20');
  equal(url.URL, URL);
});

test('hosts are checked', () => {
  same(['0x7f.1', '[0:0::1]', 'é_a', 'A_%42'].map((host) => new URL(`http://${host}`).host), ['127.0.0.1', '[::1]', 'xn--_a-9ia', 'a_b']);
  for (const text of ['a', 'http://', 'http://a b', 'http://[[::1]]', 'http://a:65536', 'http://%ff', 'http://a%2fb', 'http://a℀b', 'x://a<b', 'http://1.2.3.256']) {
    throws(() => new URL(text), { name: 'TypeError', code: 'ERR_INVALID_URL', input: text });
    same([URL.canParse(text), URL.parse(text)], [false, null]);
  }
  equal(URL.canParse('http://a', ''), false);
  same([url.domainToASCII('É.test'), url.domainToASCII('a'), url.domainToASCII('a b'), url.domainToUnicode('xn--9ca.test')], ['xn--9ca.test', 'a', '', 'é.test']);
});

test('only what would take quadratic time is too long', () => {
  const long = 'a/@'.repeat(10_000);
  assert([`data:,${long}`, `http://h/?${long}`, `http://h/${'a'.repeat(30_000)}`].every((text) => URL.canParse(text)));
  same([`http://${'a'.repeat(30_000)}@h`, `http://h/${long}`].map((text) => URL.canParse(text)), [onNode, onNode]);
});

test('setters change one part, and ignore what is invalid', () => {
  const parsed = new URL('http://h/');
  Object.assign(parsed, { protocol: 'https', username: 'a@', password: 'b', host: 'g:443', pathname: 'c?', search: 'd#', hash: 'e' });
  Object.assign(parsed, { protocol: 'x', hostname: 'a b', port: 'x' });
  throws(() => { parsed.href = 'a'; }, { code: 'ERR_INVALID_URL' });
  equal(`${parsed}`, 'https://a%40:b@g/c%3F?d%23#e');
});

test('a URL and its searchParams follow each other', () => {
  const parsed = new URL('http://h/?a=%20#f');
  const params = parsed.searchParams;
  equal(parsed.search, '?a=%20');
  params.append('b', '~*');
  parsed.pathname = 'p';
  equal(parsed.href, 'http://h/p?a=+&b=%7E*#f');
  parsed.search = '??c=1';
  same([...params], [['?c', '1']]);
  params.append('lost', '');
  parsed.href = 'http://g/?d';
  same([parsed.href, [...params]], ['http://g/?d', [['d', '']]]);
  params.delete('d');
  equal(parsed.href, 'http://g/');
});

test('URLSearchParams keeps an ordered list', () => {
  const params = new URLSearchParams('?b=1&a=%zz+%C3&&b=2&c');
  same([params.size, params.get('a'), params.get('z'), params.getAll('b'), params.has('b', 2), params.has('b', 3)], [4, '%zz \ufffd', null, ['1', '2'], true, false]);
  params.sort();
  params.delete('a');
  equal(`${params}`, 'b=1&b=2&c=');
  params.set('b', '\ud800');
  params.set('d', 4);
  same([[...params.keys()], [...params.values()]], [['b', 'c', 'd'], ['\ufffd', '', '4']]);
  const seen = [];
  params.forEach((value, name) => { seen.push(name); params.delete('c'); });
  same(seen, ['b', 'd']);
  same([{ a: 1 }, [['a', 1]], new Map([['a', 1]]), new URLSearchParams('a=1')].map((init) => `${new URLSearchParams(init)}`), Array(4).fill('a=1'));
  throws(() => new URLSearchParams([['a']]), { code: 'ERR_INVALID_TUPLE' });
  throws(() => params.append('a'), { code: 'ERR_MISSING_ARGS' });
  throws(() => params.get.call({}, 'a'), TypeError);
});

test('paths and file URLs go both ways', () => {
  const cases = [
    [false, '/a b/é#?%\\\n/', 'file:///a%20b/%C3%A9%23%3F%25%5C%0A/'], [true, 'C:\\a b\\c', 'file:///C:/a%20b/c'], [true, '\\\\é\\share\\a', 'file://xn--9ca/share/a'],
  ];
  for (const [windows, path, href] of cases) same([url.pathToFileURL(path, { windows }).href, url.fileURLToPath(href, { windows })], [href, path]);
  equal(url.fileURLToPath(url.pathToFileURL('a')), require('node:path').resolve('a'));
  same(url.fileURLToPathBuffer('file:///%ff', { windows: false }), Buffer.of(0x2f, 0xff));
  const refusals = [
    [false, 'http://h/', 'ERR_INVALID_URL_SCHEME'], [false, 'file://h/a', 'ERR_INVALID_FILE_URL_HOST'], [false, 'file:///a%2fb', 'ERR_INVALID_FILE_URL_PATH'],
    [true, 'file:///C:/a%5Cb', 'ERR_INVALID_FILE_URL_PATH'], [true, 'file:///a', 'ERR_INVALID_FILE_URL_PATH'], [false, {}, 'ERR_INVALID_ARG_TYPE'],
  ];
  for (const [windows, href, code] of refusals) throws(() => url.fileURLToPath(href, { windows }), { code });
});

test('urlToHttpOptions', () => {
  same({ ...url.urlToHttpOptions(new URL('http://a%40:b@[::1]:8/c?d')) }, {
    protocol: 'http:', hostname: '::1', hash: '', search: '?d', pathname: '/c', path: '/c?d', href: 'http://a%40:b@[::1]:8/c?d', port: 8, auth: 'a@:b',
  });
});
