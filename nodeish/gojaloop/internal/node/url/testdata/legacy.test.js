'use strict';
const assert = require('node:assert');
const url = require('node:url');
const { test } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same, throws } = assert;
const filled = (parsed) => Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== null));

test('parse warns once', async () => {
  const codes = [];
  process.removeAllListeners('warning').on('warning', ({ code }) => codes.push(code));
  url.parse('a');
  url.parse('b');
  await new Promise(setImmediate);
  same(codes, ['DEP0169']);
});

test('parse fills the fields that are there', () => {
  same(filled(url.parse(' HTTP:\\\\a%40:b@É.test:80/c d?e=\\#f ')), {
    protocol: 'http:', slashes: true, auth: 'a@:b', host: 'xn--9ca.test:80', port: '80', hostname: 'xn--9ca.test', hash: '#f', search: '?e=%5C', query: 'e=%5C',
    pathname: '/c%20d', path: '/c%20d?e=%5C', href: 'http://a%40:b@xn--9ca.test:80/c%20d?e=%5C#f',
  });
  same(filled(url.parse('//a/"b')), { pathname: '//a/"b', path: '//a/"b', href: '//a/"b' });
  same(filled(url.parse('mailto:a@b')), { protocol: 'mailto:', auth: 'a', host: 'b', hostname: 'b', href: 'mailto:a@b' });
  same([url.parse('//a/b', false, true).host, url.parse('x://[::1]').hostname, url.parse('javascript:a@b').host], ['a', '::1', null]);
  same({ ...url.parse('/?a=1&a=2', true).query }, { a: ['1', '2'] });
});

test('parse refuses a host that another parser would read otherwise', () => {
  for (const text of ['http://a＠b/', 'http://\u00ad/a', 'http://a\0b/']) throws(() => url.parse(text), { code: 'ERR_INVALID_URL' });
  throws(() => url.parse('http://a:b/'), { code: 'ERR_INVALID_ARG_VALUE' });
  throws(() => url.parse(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('format takes fields, a string or a URL', () => {
  equal(url.format({ protocol: 'http', hostname: '::1', port: 8, pathname: 'a#?', query: { b: [1, 2] }, hash: 'c' }), 'http://[::1]:8/a%23%3F?b=1&b=2#c');
  equal(url.format({ protocol: 'file', pathname: '/a' }), 'file:///a');
  equal(url.format('http://A?b'), 'http://a/?b');
  equal(url.format(new URL('http://u:p@é.test/?a#b'), { auth: false, search: false, fragment: false, unicode: true }), 'http://é.test/');
  throws(() => url.format(null), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('resolve follows a reference', () => {
  const results = {
    '': 'http://u@h/a/b?q', '#g': 'http://u@h/a/b?q#g', '?r': 'http://u@h/a/b?r', 'c/.': 'http://u@h/a/c/', '../../c': 'http://u@h/c',
    '//g': 'http://g/', 'http://h/c': 'http://u@h/c', 'http:c': 'http://u@h/a/c', 'https:/g/c': 'https://g/c', 'x:c': 'x:c',
  };
  for (const [to, result] of Object.entries(results)) equal(url.resolve('http://u@h/a/b?q#f', to), result);
  same([url.resolve('a/b', '../../c'), url.resolve('file:/a/b', 'c'), url.resolveObject('http://h/a', 'b').path], ['../c', 'file:///a/c', '/b']);
});
