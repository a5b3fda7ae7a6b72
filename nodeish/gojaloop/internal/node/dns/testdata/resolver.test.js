'use strict';
const assert = require('node:assert');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');
const net = require('node:net');
const { promisify } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');

const here = '127.0.0.1';
const u16 = (n) => [n >> 8, n & 255];
const u32 = (n) => [...u16(n >>> 16), ...u16(n & 0xffff)];
const text = (s) => [s.length, ...Buffer.from(s, 'latin1')];
const name = (s) => [...s.split('.').flatMap(text), 0];
const record = (type, data) => [0xc0, 12, ...u16(type), 0, 1, ...u32(60), ...u16(data.length), ...data];
const address = record(1, [127, 0, 0, 7]);
const questionOf = (query) => query.subarray(12, query.indexOf(0, 12) + 5);
const reply = (query, records, flags = 0) =>
  Buffer.from([query[0], query[1], ...u16(0x8180 | flags), 0, 1, ...u16(records.length), 0, 0, 0, 0, ...questionOf(query), ...records.flat()]);

// Runs body with a resolver whose only server sends the messages that answer returns.
async function withServer(answer, body, options = {}) {
  const server = dgram.createSocket('udp4', (query, from) => {
    for (const message of [answer(query)].flat()) server.send(message, from.port, from.address);
  });
  await once(server.bind(0, here), 'listening');
  const { port } = server.address();
  const resolver = new dns.promises.Resolver({ timeout: 60000, ...options });
  resolver.setServers([`${here}:${port}`]);
  try {
    await body(resolver, port, server);
  } finally {
    await once(server.close(), 'close');
  }
}

test('each type of record has its shape', async () => {
  for (const [type, number, data, expected] of [
    ['A', 1, [127, 0, 0, 7], ['127.0.0.7']],
    ['AAAA', 28, [...Array(15).fill(0), 1], ['::1']],
    ['CNAME', 5, name('b.test'), ['b.test']],
    ['NS', 2, name('b.test'), ['b.test']],
    ['PTR', 12, name('b.test'), ['b.test']],
    ['MX', 15, [0, 5, ...name('b.test')], [{ exchange: 'b.test', priority: 5, type: 'MX' }]],
    ['TXT', 16, [...text('a'), ...text('é')], [['a', 'é']]],
    ['SRV', 33, [0, 1, 0, 2, 0, 3, ...name('b.test')], [{ name: 'b.test', port: 3, priority: 1, weight: 2, type: 'SRV' }]],
    ['CAA', 257, [128, ...text('issue'), 99], [{ critical: 128, issue: 'c', type: 'CAA' }]],
    ['TLSA', 52, [3, 1, 2, 9], [{ certUsage: 3, selector: 1, match: 2, data: Uint8Array.of(9).buffer }]],
    ['NAPTR', 35, [0, 1, 0, 2, ...text('s'), ...text('SIP'), 0, ...name('b.test')],
      [{ order: 1, preference: 2, flags: 's', service: 'SIP', regexp: '', replacement: 'b.test' }]],
    ['SOA', 6, [...name('b.test'), ...name('c.test'), ...[2 ** 32 - 1, 2, 3, 4, 5].flatMap(u32)],
      { nsname: 'b.test', hostmaster: 'c.test', serial: 2 ** 32 - 1, refresh: 2, retry: 3, expire: 4, minttl: 5 }],
  ]) {
    await withServer((query) => reply(query, [record(number, data)]), async (resolver, _port, server) => {
      const [records, [query]] = await Promise.all([resolver.resolve('a.test', type), once(server, 'message')]);
      assert.deepStrictEqual(/NAPTR|SOA/.test(type) ? JSON.parse(JSON.stringify(records)) : records, expected); // Node adds an undefined type
      assert.deepStrictEqual([...questionOf(query)], [...name('a.test'), ...u16(number), 0, 1]);
    });
  }
});

test('the functions of both modules share their servers', () => withServer((query) => reply(query, [address, record(16, text('a'))]), async (_resolver, port) => {
  dns.setServers([`${here}:${port}`]);
  for (const module of [dns, dns.promises]) assert.deepStrictEqual(module.getServers(), [`${here}:${port}`]);
  assert.deepStrictEqual(await promisify(dns.resolve4)('a.test', { ttl: true }), [{ address: '127.0.0.7', ttl: 60 }]);
  assert.deepStrictEqual(await dns.promises.resolveAny('a.test'), [{ address: '127.0.0.7', ttl: 60, type: 'A' }, { entries: ['a'], type: 'TXT' }]);
}));

test('reverse asks for the PTR record', () => withServer((query) => reply(query, [record(12, name('b.test'))]), async (resolver, _port, server) => {
  const [names, [query]] = await Promise.all([resolver.reverse('127.1.2.3'), once(server, 'message')]);
  assert.deepStrictEqual([names, [...questionOf(query).subarray(0, -4)]], [['b.test'], name('3.2.1.127.in-addr.arpa')]);
  await assert.rejects(resolver.reverse('no address'), { code: 'EINVAL' });
}));

test('a failure has its code', async () => {
  for (const [code, flags] of [['ENODATA', 0], ['ESERVFAIL', 2], ['ENOTFOUND', 3], ['EREFUSED', 5]]) {
    await withServer((query) => reply(query, [], flags), (resolver) =>
      assert.rejects(resolver.resolveMx('a.test'), { code, hostname: 'a.test', message: `queryMx ${code} a.test` }));
  }
  await withServer(() => [], async (resolver) => {
    await assert.rejects(resolver.resolve4('a.test'), { code: 'ETIMEOUT' });
    await assert.rejects(resolver.resolve4('a..test'), { code: 'EBADNAME' });
  }, { timeout: 1, tries: 2 });
});

test('a reply to another query is ignored', () => withServer((query) => {
  const stray = reply(query, [record(1, [127, 0, 0, 9])]);
  stray[0] ^= 1;
  return [stray, reply(query, [address])];
}, async (resolver) => assert.deepStrictEqual(await resolver.resolve4('a.test'), ['127.0.0.7'])));

test('the next server is asked when one is silent', () => withServer(() => [], (resolver, silent) =>
  withServer((query) => reply(query, [address]), async (_other, working) => {
    resolver.setServers([`${here}:${silent}`, `${here}:${working}`]);
    assert.deepStrictEqual(await resolver.resolve4('a.test'), ['127.0.0.7']);
  }), { timeout: 20, tries: 12 }));

test('a truncated reply is asked for again over TCP', async () => {
  // The port that UDP was given may be taken for TCP.
  for (let asked = false; !asked;) {
    await withServer((query) => reply(query, [], 0x200), async (resolver, port) => {
      const server = net.createServer((socket) => socket.once('data', (data) => {
        const message = reply(data.subarray(2), Array(100).fill(address));
        socket.end(Buffer.from([...u16(message.length), ...message]));
      }));
      asked = await once(server.listen(port, here), 'listening').then(() => true, () => false);
      if (!asked) return;
      assert.strictEqual((await resolver.resolve4('a.test').finally(() => server.close())).length, 100);
      await once(server, 'close');
    });
  }
});

test('cancel ends the queries under way, which hold the servers', () => withServer(() => [], async (resolver, _port, server) => {
  const pending = resolver.resolve4('a.test');
  await once(server, 'message');
  assert.throws(() => resolver.setServers([]), { code: 'ERR_DNS_SET_SERVERS_FAILED' });
  resolver.cancel();
  await assert.rejects(pending, { code: 'ECANCELLED' });
}));

test('servers and options are checked', () => {
  const resolver = new dns.Resolver();
  resolver.setServers([`${here}:53`, '[::1]', '[::1]:54']);
  assert.throws(() => resolver.setServers(['localhost']), { code: 'ERR_INVALID_IP_ADDRESS' });
  assert.deepStrictEqual(resolver.getServers(), [here, '::1', '[::1]:54']);
  resolver.setServers([]);
  assert.throws(() => resolver.resolve('a.test', 'B', assert.fail), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => resolver.resolve4('a.test'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => resolver.setLocalAddress(here, here), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => new dns.Resolver({ tries: 0 }), { code: 'ERR_OUT_OF_RANGE' });
});

if (!onNode) {
  test('a malformed record fails the query', async () => {
    for (const bad of [address.slice(0, -1), record(257, [0, 9]), record(52, [1]), record(35, [0, 1, 0, 2, 0])]) {
      await withServer((query) => reply(query, [bad]), (resolver) => assert.rejects(resolver.resolveAny('a.test'), { code: 'EBADRESP' }));
    }
  });
}
