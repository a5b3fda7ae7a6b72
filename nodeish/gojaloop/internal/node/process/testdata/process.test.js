'use strict';
const assert = require('node:assert');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { onNode, onQEMU, scratch, test } = require('../../../../testdata/harness.js');

const windows = process.platform === 'win32';

test('process is an emitter, a global and a module', () => {
  assert.ok(process instanceof EventEmitter);
  assert.strictEqual(require('node:process'), process);
  assert.strictEqual(global, globalThis);
  assert.strictEqual(String(process), '[object process]');
  assert.strictEqual(process.version, `v${process.versions.node}`);
  assert.strictEqual(process.release.name, 'node');
  assert.strictEqual(process.config.variables.target_arch, process.arch);
  assert.ok(path.isAbsolute(process.execPath));
  assert.notStrictEqual(process.ppid, process.pid);
  assert.strictEqual(typeof Object.getOwnPropertyDescriptor(process, 'chdir').value, 'function');
});

test('env holds only strings', () => {
  Object.assign(process.env, { UVGO_A: 3, UVGO_B: true, UVGO_C: 'a\0b', '': 'nameless' });
  assert.deepStrictEqual([process.env.UVGO_A, process.env.UVGO_B, process.env.UVGO_C, process.env['']], ['3', 'true', 'a', undefined]);
  assert.strictEqual(process.env.uvgo_a, windows ? '3' : undefined);
  assert.strictEqual('uvgo_a' in process.env, windows);
  assert.strictEqual({ ...process.env }.UVGO_A, '3');
  assert.strictEqual(structuredClone(process.env).UVGO_A, '3');
  delete process.env.UVGO_A;
  assert.ok(!Object.keys(process.env).includes('UVGO_A'));
  assert.throws(() => { process.env[Symbol('name')] = 'a'; }, TypeError);
  assert.throws(() => { process.env.UVGO_A = Symbol('value'); }, TypeError);
  assert.throws(() => Object.freeze(process.env), TypeError);
  for (const descriptor of [{ get() { return 'a'; } }, { value: 'a' }]) {
    assert.throws(() => Object.defineProperty(process.env, 'UVGO_A', descriptor), { code: 'ERR_INVALID_OBJECT_DEFINE_PROPERTY' });
  }
});

test('loadEnvFile adds what is not set', () => {
  const file = path.join(scratch, 'vars.env');
  fs.writeFileSync(file, 'UVGO_OLD=new\r\nUVGO_NEW="a b"\r\n');
  process.env.UVGO_OLD = 'old';
  process.loadEnvFile(file);
  assert.deepStrictEqual([process.env.UVGO_OLD, process.env.UVGO_NEW], ['old', 'a b']);
  assert.throws(() => process.loadEnvFile(`${file}x`), { code: 'ENOENT' });
});

test('chdir moves relative paths', () => {
  const before = process.cwd();
  process.chdir(scratch);
  try {
    fs.writeFileSync('here', '');
    assert.ok(fs.existsSync(path.join(scratch, 'here')));
    assert.throws(() => process.chdir('nowhere'), { code: 'ENOENT', syscall: 'chdir', path: scratch, dest: 'nowhere' });
    assert.throws(() => process.chdir(1), { code: 'ERR_INVALID_ARG_TYPE' });
    assert.strictEqual(process.cwd(), scratch);
  } finally {
    process.chdir(before);
  }
});

test('umask applies to new files', () => {
  assert.throws(() => process.umask('9'), { code: 'ERR_INVALID_ARG_VALUE' });
  if (windows) return;
  const before = process.umask('027');
  fs.writeFileSync(path.join(scratch, 'masked'), '');
  assert.strictEqual(process.umask(before), 0o27);
  assert.strictEqual(fs.statSync(path.join(scratch, 'masked')).mode & 0o777, 0o640);
});

test('exitCode takes only whole numbers', () => {
  assert.throws(() => { process.exitCode = 'two'; }, { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => { process.exitCode = 1.5; }, { code: 'ERR_OUT_OF_RANGE' });
  const before = process.exitCode;
  process.exitCode = '2';
  const seen = process.exitCode;
  process.exitCode = before;
  assert.strictEqual(seen, 2);
});

test('nextTick passes its arguments', async () => {
  assert.throws(() => process.nextTick(1), { code: 'ERR_INVALID_ARG_TYPE' });
  const seen = [];
  process.nextTick((...args) => seen.push(args), 1, 2);
  process.nextTick((...args) => seen.push(args), 3);
  await new Promise((resolve) => { process.nextTick(resolve); });
  assert.deepStrictEqual(seen, [[1, 2], [3]]);
});

test('warnings are emitted, and printed through stderr', async () => {
  let printed = '';
  process.stderr.write = (text) => { printed += text; };
  try {
    process.noDeprecation = true;
    process.emitWarning('unheard', 'DeprecationWarning');
    process.noDeprecation = false;
    process.emitWarning('careful', { type: 'OddWarning', code: 'ODD', detail: 'more' });
    const [warning] = await once(process, 'warning');
    assert.deepStrictEqual({ ...warning }, { name: 'OddWarning', code: 'ODD', detail: 'more' });
    assert.match(warning.stack, /^OddWarning: careful\n.*process\.test\.js/);
    assert.ok(printed.startsWith(`(node:${process.pid}) [ODD] OddWarning: careful\nmore\n`), printed);
  } finally {
    delete process.stderr.write;
  }
  for (const args of [[1], ['a', 1], ['a', 'b', 1]]) assert.throws(() => process.emitWarning(...args), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('clocks and usage', () => {
  const [seconds, nanoseconds] = process.hrtime(process.hrtime());
  assert.ok(seconds >= 0 && nanoseconds >= 0 && nanoseconds < 1e9);
  assert.ok(process.hrtime.bigint() <= process.hrtime.bigint());
  assert.throws(() => process.hrtime([1]), { code: 'ERR_OUT_OF_RANGE' });
  const { heapTotal, heapUsed } = process.memoryUsage();
  assert.ok(heapUsed > 0 && heapUsed <= heapTotal);
  assert.ok(process.cpuUsage({ user: 1e15, system: 0 }).user < 0);
  assert.throws(() => process.cpuUsage({ user: -1, system: 0 }), { name: 'RangeError', code: 'ERR_INVALID_ARG_VALUE' });
  assert.strictEqual(Object.keys(process.resourceUsage()).length, 16);
  if (process.platform !== 'linux') return;
  if (!onQEMU) assert.ok(process.memoryUsage.rss() > 0); // it reports zero
  assert.ok(process.availableMemory() > 0);
  assert.deepStrictEqual(Object.keys(process.threadCpuUsage()), ['user', 'system']);
});

test('ref and unref, and what keeps the loop alive', () => {
  const timeouts = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
  const timer = setTimeout(() => {}, 1e6);
  assert.strictEqual(timeouts(), 1);
  process.unref(timer);
  assert.strictEqual(timeouts(), 0);
  process.ref({ [Symbol.for('nodejs.ref')]() { timer.ref(); } });
  assert.strictEqual(timeouts(), 1);
  clearTimeout(timer);
});

test('getBuiltinModule', () => {
  assert.strictEqual(process.getBuiltinModule('node:fs'), fs);
  assert.strictEqual(process.getBuiltinModule('path'), path);
  assert.strictEqual(process.getBuiltinModule('./process.test.js'), undefined);
});

test('kill checks its arguments, and finds this process', () => {
  assert.strictEqual(process.kill(process.pid, 0), true);
  assert.throws(() => process.kill(process.pid, 'SIGNOTHING'), { code: 'ERR_UNKNOWN_SIGNAL' });
  assert.throws(() => process.kill(process.pid, 987), { code: 'EINVAL', message: 'kill EINVAL' });
  assert.throws(() => process.kill('me', 0), { code: 'ERR_INVALID_ARG_TYPE' });
  if (!windows) assert.throws(() => process.on('SIGKILL', () => {}), { code: 'EINVAL', syscall: 'uv_signal_start' });
});

test('accounts', () => {
  if (windows) return;
  assert.strictEqual(process.geteuid(), fs.statSync(scratch).uid);
  assert.ok(process.getgroups().includes(process.getegid()));
  if (!onNode) assert.throws(() => process.setuid(process.getuid()), { code: 'ERR_NOT_IMPLEMENTED', message: /process\.setuid/ });
});
