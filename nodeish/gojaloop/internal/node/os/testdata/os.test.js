'use strict';
const assert = require('node:assert');
const os = require('node:os');
const { test } = require('../../../../testdata/harness.js');

const windows = process.platform === 'win32';

test('the kind of system', () => {
  assert.deepStrictEqual([os.platform(), os.arch(), `${os.platform}`], [process.platform, process.arch, process.platform]);
  assert.strictEqual(os.EOL, windows ? '\r\n' : '\n');
  assert.throws(() => { os.EOL = ''; }, TypeError);
  assert.match(os.endianness(), /^[BL]E$/);
  for (const name of ['type', 'release', 'version', 'hostname', 'machine']) assert.match(os[name](), /./);
});

test('tmpdir and homedir follow the environment', () => {
  const [temporary, home] = windows ? ['TEMP', 'USERPROFILE'] : ['TMPDIR', 'HOME'];
  for (const [value, expected] of windows ? [['C:\\t\\', 'C:\\t'], ['C:\\', 'C:\\']] : [['/t/', '/t'], ['/', '/']]) {
    process.env[temporary] = value;
    assert.strictEqual(os.tmpdir(), expected);
  }
  process.env[home] = '/elsewhere';
  assert.strictEqual(os.homedir(), '/elsewhere');
  delete process.env[home];
  assert.strictEqual(os.homedir(), os.userInfo().homedir);
});

test('the machine', () => {
  assert.ok(os.availableParallelism() >= 1 && os.uptime() > 0);
  assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
  assert.strictEqual(os.loadavg().length, 3);
  for (const { times } of os.cpus()) assert.deepStrictEqual(Object.keys(times), ['user', 'nice', 'sys', 'idle', 'irq']);
  const loopback = Object.values(os.networkInterfaces()).flat().find(({ address }) => address === '127.0.0.1');
  assert.deepStrictEqual([loopback.family, loopback.netmask, loopback.cidr, loopback.internal], ['IPv4', '255.0.0.0', '127.0.0.1/8', true]);
});

test('the user', () => {
  const { uid, username } = os.userInfo();
  assert.strictEqual(uid, windows ? -1 : process.geteuid());
  assert.deepStrictEqual(os.userInfo({ encoding: 'buffer' }).username, Buffer.from(username));
});

test('priorities', () => {
  assert.strictEqual(os.getPriority(), os.getPriority(process.pid));
  assert.throws(() => os.setPriority(20), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => os.getPriority('1'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => os.getPriority(-1), { name: 'SystemError', code: 'ERR_SYSTEM_ERROR', syscall: 'uv_os_getpriority' });
});

test('constants, also in the legacy module', () => {
  const { errno, signals, priority } = os.constants;
  assert.deepStrictEqual([errno.ENOENT, errno.EPIPE, signals.SIGINT, signals.SIGKILL, signals.SIGTERM, priority.PRIORITY_LOW], [2, 32, 2, 9, 15, 19]);
  assert.strictEqual(errno.EWOULDBLOCK, windows ? 140 : errno.EAGAIN);
  const legacy = require('node:constants');
  assert.deepStrictEqual([legacy.ENOENT, legacy.SIGTERM, legacy.O_RDWR], [2, 15, 2]);
});

test('navigator', () => {
  assert.strictEqual(navigator.hardwareConcurrency, os.availableParallelism());
  assert.strictEqual(navigator.userAgent, `Node.js/${process.versions.node.split('.')[0]}`);
  assert.deepStrictEqual(navigator.languages, [navigator.language]);
});
