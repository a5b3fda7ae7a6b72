'use strict';
const assert = require('node:assert');
const cp = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');
const { test, scratch } = require('../../../../testdata/harness.js');

const onWindows = process.platform === 'win32';
const unixTest = onWindows ? () => {} : test;

test('spawn emits its events in order', async () => {
  const child = cp.spawn('echo hello&& exit 3', { shell: true });
  const seen = [];
  for (const name of ['spawn', 'exit', 'close']) child.on(name, (...args) => seen.push([name, ...args]));
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  assert.strictEqual(output.trim(), 'hello');
  assert.deepStrictEqual(seen, [['spawn'], ['exit', 3, null], ['close', 3, null]]);
  assert.strictEqual(child.kill(), false);
});

test('a program that is missing is one error, and then a close', async () => {
  const child = cp.spawn('no-such-program', ['a']);
  const closed = new Promise((resolve) => { child.on('close', resolve); });
  const [error] = await once(child, 'error');
  assert.deepStrictEqual([error.code, error.syscall, error.spawnargs, child.pid], ['ENOENT', 'spawn no-such-program', ['a'], undefined]);
  assert.strictEqual(await closed, error.errno);
  assert.strictEqual(cp.spawnSync('no-such-program').error.code, 'ENOENT');
});

test('a child has the script\'s folder and variables', () => {
  const before = process.cwd();
  fs.mkdirSync(path.join(scratch, 'inner'));
  process.chdir(scratch);
  process.env.GREETING = 'hi';
  const line = `echo ${onWindows ? '%GREETING%' : '$GREETING'} > out`;
  cp.execSync(line);
  cp.execSync(line, { cwd: 'inner', env: { ...process.env, GREETING: 'ho' } });
  assert.deepStrictEqual(['out', 'inner/out'].map((name) => fs.readFileSync(name, 'utf8').trim()), ['hi', 'ho']);
  process.chdir(before);
});

test('exec and execSync report a failure with the output', async () => {
  await assert.rejects(promisify(cp.exec)('echo out&& exit 2'), { code: 2, killed: false, stdout: /^out\r?\n$/, cmd: 'echo out&& exit 2' });
  assert.throws(() => cp.execSync('echo out&& exit 2', { encoding: 'utf8' }), { status: 2, signal: null, stdout: /^out\r?\n$/ });
});

test('maxBuffer bounds the output', async () => {
  await assert.rejects(promisify(cp.exec)('echo abcdef', { maxBuffer: 3 }), { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', stdout: 'abc' });
  assert.throws(() => cp.execSync('echo abcdef', { maxBuffer: 3 }), { code: 'ENOBUFS' });
});

test('a child writes to a descriptor of the script\'s', () => {
  const file = path.join(scratch, 'log');
  const fd = fs.openSync(file, 'w');
  assert.strictEqual(cp.execSync('echo logged', { stdio: ['ignore', fd, 'ignore'] }), null);
  fs.closeSync(fd);
  assert.strictEqual(fs.readFileSync(file, 'utf8').trim(), 'logged');
});

test('bad arguments are refused', () => {
  assert.throws(() => cp.spawn('a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => cp.spawn('a', { env: { A: 'b\0' } }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => cp.spawn('a', { stdio: 'loud' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => cp.spawnSync('a', { killSignal: 'SIGNOTHING' }), { code: 'ERR_UNKNOWN_SIGNAL' });
  assert.throws(() => cp.spawnSync('a', { stdio: [0, 1, 2, 'ipc'] }), { code: 'ERR_IPC_SYNC_FORK' });
  assert.throws(() => cp.fork('a', { stdio: [0, 1, 2] }), { code: 'ERR_CHILD_PROCESS_IPC_REQUIRED' });
});

unixTest('much input and output pass at once', async () => {
  const input = Buffer.alloc(3 << 20, 'abc');
  assert.ok(cp.spawnSync('cat', { input, maxBuffer: Infinity }).stdout.equals(input));
  const child = cp.spawn('cat');
  child.stdin.end(input);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  assert.strictEqual(output.length, input.length);
});

unixTest('one child writes to another', async () => {
  const reader = cp.spawn('cat');
  await once(cp.spawn('echo', ['first'], { stdio: ['ignore', reader.stdin, 'ignore'] }), 'close');
  reader.stdin.end('second');
  const [output] = await Promise.all([text(reader.stdout), once(reader, 'close')]);
  assert.strictEqual(output, 'first\nsecond');
});

unixTest('kill, a timeout and a signal end a child', async () => {
  const child = cp.spawn('cat');
  assert.strictEqual(child.kill('SIGINT'), true);
  assert.deepStrictEqual(await once(child, 'close'), [null, 'SIGINT']);
  assert.deepStrictEqual(await once(cp.spawn('cat', { timeout: 1, killSignal: 'SIGKILL' }), 'close'), [null, 'SIGKILL']);
  const { error, signal } = cp.spawnSync('sleep', ['1000'], { timeout: 1 });
  assert.deepStrictEqual([error.code, signal], ['ETIMEDOUT', 'SIGTERM']);

  const controller = new AbortController();
  const running = promisify(cp.execFile)('cat', { signal: controller.signal });
  const closed = new Promise((resolve) => { running.child.on('close', resolve); });
  controller.abort('enough');
  await assert.rejects(running, { name: 'AbortError', cause: 'enough' });
  await closed;
});

unixTest('messages are lines of JSON, and wait for a listener', async () => {
  const child = cp.spawn('cat <&3 >&3', { shell: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const messages = [{ a: [1] }, 'line\nbreak', null, 'é'.repeat(200_000)];
  await Promise.all(messages.map((message) => promisify(child.send).call(child, message)));
  const received = [];
  await new Promise((resolve) => { child.on('message', (message) => received.push(message) === messages.length && resolve()); });
  assert.deepStrictEqual(received, messages);
  assert.throws(() => child.send('a', {}), { code: 'ERR_INVALID_HANDLE_TYPE' });
  child.disconnect();
  assert.strictEqual(child.connected, false);
  await Promise.all([once(child, 'disconnect'), once(child, 'exit')]);
  await assert.rejects(promisify(child.send).call(child, 'late'), { code: 'ERR_IPC_CHANNEL_CLOSED' });
});
