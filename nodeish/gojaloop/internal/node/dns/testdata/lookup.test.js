'use strict';
const assert = require('node:assert');
const dns = require('node:dns');
const { promisify } = require('node:util');
const { test, onWine } = require('../../../../testdata/harness.js');

const { promises } = dns;

test('an address is its own answer, and comes later', async () => {
  let returned = false;
  const answer = new Promise((resolve) => { dns.lookup('::1', 4, (...args) => resolve([returned, ...args])); });
  returned = true;
  assert.deepStrictEqual(await answer, [true, null, '::1', 6]);
  assert.deepStrictEqual(await promises.lookup('127.0.0.1', { all: true }), [{ address: '127.0.0.1', family: 4 }]);
});

test('localhost is found, in the order asked for', async () => {
  assert.deepStrictEqual(await promisify(dns.lookup)('localhost', { family: 'IPv4' }), { address: '127.0.0.1', family: 4 });
  const families = async (order) => (await promises.lookup('localhost', { all: true, order })).map(({ family }) => family);
  const sorted = (await families('verbatim')).sort();
  assert.deepStrictEqual(await families('ipv4first'), sorted);
  assert.deepStrictEqual(await families('ipv6first'), sorted.toReversed());
});

test('both modules have one default order', () => {
  assert.strictEqual(dns.getDefaultResultOrder(), 'verbatim');
  promises.setDefaultResultOrder('ipv6first');
  assert.strictEqual(dns.getDefaultResultOrder(), 'ipv6first');
  assert.throws(() => dns.setDefaultResultOrder('any'), { code: 'ERR_INVALID_ARG_VALUE' });
  dns.setDefaultResultOrder('verbatim');
});

if (!onWine) {
  test('an address and a port have names', async () => {
    const names = await promises.lookupService('127.0.0.1', 54321);
    assert.match(names.hostname, /[a-z]/i);
    assert.strictEqual(names.service, '54321');
    assert.deepStrictEqual(await promisify(dns.lookupService)('127.0.0.1', '54321'), names);
  });
}

test('bad arguments are refused', async () => {
  for (const [code, ...args] of [
    ['ERR_INVALID_ARG_TYPE', 1, {}], ['ERR_INVALID_ARG_VALUE', '', {}], ['ERR_INVALID_ARG_VALUE', 'localhost', 5],
    ['ERR_INVALID_ARG_TYPE', 'localhost', '4'], ['ERR_INVALID_ARG_VALUE', 'localhost', { hints: 1 }],
    ['ERR_INVALID_ARG_TYPE', 'localhost', { all: 1 }], ['ERR_INVALID_ARG_VALUE', 'localhost', { order: 'any' }],
  ]) assert.throws(() => dns.lookup(...args, assert.fail), { code });
  assert.throws(() => dns.lookup('localhost'), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(promises.lookup(''), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => promises.lookupService('127.0.0.1'), { code: 'ERR_MISSING_ARGS' });
  assert.throws(() => promises.lookupService('localhost', 1), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => promises.lookupService('127.0.0.1', 65536), { code: 'ERR_SOCKET_BAD_PORT' });
});
