'use strict';
const assert = require('node:assert');
const { test, onNode } = require('../../../../testdata/harness.js');

test('plain facts are true', () => {
  const net = require('node:net');
  assert.deepStrictEqual(['1.2.3.4', '::1', 'fe80::1%eth0', '::ffff:1.2.3.4', '01.2.3.4', 'host', null].map(net.isIP), [4, 6, 6, 6, 0, 0, 0]);
  net.setDefaultAutoSelectFamilyAttemptTimeout(1);
  assert.strictEqual(net.getDefaultAutoSelectFamilyAttemptTimeout(), 10);
  assert.strictEqual(require('node:worker_threads').isMainThread, true);
  assert.strictEqual(require('node:cluster').isPrimary, true);
  assert.ok(!require('node:v8').startupSnapshot.isBuildingSnapshot());
  assert.deepStrictEqual([require('node:dns').NOTFOUND, require('node:dns/promises').EOF], ['ENOTFOUND', 'EOF']);
  const { METHODS, STATUS_CODES } = require('node:http');
  assert.deepStrictEqual([METHODS.length, Object.keys(STATUS_CODES).length, STATUS_CODES[413]], [35, 63, 'Payload Too Large']);
  const { constants } = require('node:http2');
  assert.deepStrictEqual([constants.HTTP2_HEADER_PATH, constants.HTTP2_HEADER_SET_COOKIE, constants.NGHTTP2_CANCEL], [':path', 'set-cookie', 8]);
});

if (!onNode) {
  test('a member that is missing names itself', () => {
    for (const name of ['vm.Script', 'worker_threads.Worker',
      'domain.create', 'inspector.Session', 'repl.start', 'trace_events.createTracing', 'wasi.WASI']) {
      const [owner, member] = name.split('.');
      assert.throws(() => new (require(owner)[member])(), { code: 'ERR_NOT_IMPLEMENTED', message: `${name} is not implemented by gojaloop` });
    }
  });
}
