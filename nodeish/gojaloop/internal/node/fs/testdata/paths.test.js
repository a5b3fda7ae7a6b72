'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { basename, toNamespacedPath } = require('node:path');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const { test, onWine } = require('../../../../testdata/harness.js');
const { windows, folder, testForms, slashed } = require('./helpers.js');

testForms('whole files, by every kind of path', async (api) => {
  const at = folder();
  await api.writeFile(at('é 文'), 'héllo');
  await api.appendFile(Buffer.from(at('é 文')), new Uint16Array([0x2121]));
  await api.writeFile(pathToFileURL(at('é 文')), '3f', { flag: 'a', encoding: 'hex', flush: true });
  assert.equal(await api.readFile(at('é 文'), 'utf8'), 'héllo!!?');
  await api.truncate(at('é 文'), 3);
  assert.deepEqual(await api.readFile(at('é 文')), Buffer.from('hé'));
  await assert.rejects(api.writeFile(at('é 文'), '', { flag: 'wx' }), { code: 'EEXIST', syscall: 'open' });
  const large = Buffer.alloc((1 << 20) + 7, 'abc');
  await api.writeFile(at('large'), large);
  assert.ok(large.equals(await api.readFile(at('large'))));
  await assert.rejects(api.readFile(at()), { code: 'EISDIR', syscall: 'read' });
});

testForms('a failure names its call and paths', async (api) => {
  const at = folder();
  const path = at('gone');
  const dest = at('other');
  const calls = [
    ['readFile', 'open'], ['stat', 'stat'], ['lstat', 'lstat'], ['readdir', 'scandir'], ['access', 'access'], ['unlink', 'unlink'],
    ['rmdir', 'rmdir'], ['readlink', 'readlink'], ['chmod', 'chmod', 0o600], ['utimes', 'utime', 1, 1], ['statfs', 'statfs'], ['opendir', 'opendir'],
  ];
  for (const [name, syscall, ...rest] of calls) await assert.rejects(api[name](path, ...rest), { code: 'ENOENT', syscall, errno: windows ? -4058 : -2 }, name);
  await assert.rejects(api.stat(path), { path, message: `ENOENT: no such file or directory, stat '${path}'` });
  for (const name of ['rename', 'link', 'copyFile']) {
    await assert.rejects(api[name](path, dest), { path, dest, message: `ENOENT: no such file or directory, ${name.toLowerCase()} '${path}' -> '${dest}'` });
  }
  await assert.rejects(api.stat(''), { code: 'ENOENT' });
});

test('bad arguments throw at once, and reject a promise', async () => {
  const path = folder()('file');
  const misuses = [
    ['ERR_INVALID_ARG_TYPE', 'stat', 1], ['ERR_INVALID_ARG_VALUE', 'stat', 'a\0b'], ['ERR_INVALID_ARG_VALUE', 'readFile', path, 'morse'],
    ['ERR_INVALID_ARG_TYPE', 'writeFile', path, 5], ['ERR_INVALID_ARG_VALUE', 'open', path, 'q'], ['ERR_INVALID_ARG_VALUE', 'chmod', path, '9'],
    ['ERR_OUT_OF_RANGE', 'chown', path, -2, 0], ['ERR_OUT_OF_RANGE', 'access', path, 8], ['ERR_INVALID_ARG_TYPE', 'mkdir', path, { recursive: 1 }],
    ['ERR_INVALID_ARG_TYPE', 'utimes', path, NaN, 0], ['ERR_INVALID_ARG_VALUE', 'symlink', path, path, 'soft'],
    ['ERR_INVALID_URL_SCHEME', 'stat', new URL('http://localhost/')],
  ];
  for (const [code, name, ...args] of misuses) {
    assert.throws(() => fs[`${name}Sync`](...args), { code }, name);
    assert.throws(() => fs[name](...args, assert.fail), { code }, name);
    await assert.rejects(fs.promises[name](...args), { code }, name);
  }
  assert.throws(() => fs.unlink(path), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.equal(fs.existsSync(path), false);
});

testForms('stat', async (api) => {
  const at = folder({ file: '12345' });
  await api.utimes(at('file'), 1.5, new Date(86400123));
  const stats = await api.stat(at('file'));
  assert.ok(stats instanceof fs.Stats && stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink());
  assert.deepEqual([stats.size, stats.nlink, stats.mtime], [5, 1, new Date(86400123)]);
  const exact = await api.stat(at('file'), { bigint: true });
  assert.deepEqual([exact.size, exact.isFile()], [5n, true]);
  if (!onWine) { // where asking for a file's status counts as an access
    assert.deepEqual([stats.atimeMs, exact.atimeMs, exact.atimeNs, exact.atime], [1500, 1500n, 1500000000n, new Date(1500)]);
  }
  assert.ok((await api.lstat(at())).isDirectory());
  assert.equal(fs.statSync(at('gone'), { throwIfNoEntry: false }), undefined);
  const space = await api.statfs(at());
  assert.ok(space.bsize > 0 && space.blocks >= space.bfree);
});

test('exists', async () => {
  const at = folder({ file: '' });
  assert.deepEqual([at('file'), at('gone'), '', 'a\0'].map((path) => fs.existsSync(path)), [true, false, false, false]);
  assert.deepEqual([await promisify(fs.exists)(at('file')), await promisify(fs.exists)(at('gone'))], [true, false]);
});

testForms('folders', async (api) => {
  const at = folder({ file: '' });
  assert.equal(await api.mkdir(at('a/b/c'), { recursive: true }), toNamespacedPath(at('a')));
  assert.equal(await api.mkdir(at('a/b'), { recursive: true }), undefined);
  await assert.rejects(api.mkdir(at('a')), { code: 'EEXIST' });
  await assert.rejects(api.mkdir(at('file'), { recursive: true }), { code: 'EEXIST' });
  await assert.rejects(api.mkdir(at('file/x/y'), { recursive: true }), { code: 'ENOTDIR' });
  await assert.rejects(api.rmdir(at('a')), { code: 'ENOTEMPTY' });
  await assert.rejects(api.readdir(at('file')), { code: 'ENOTDIR' });
  assert.deepEqual(await api.readdir(at()), ['a', 'file']);
  assert.deepEqual(await api.readdir(at(), 'hex'), ['61', '66696c65']);
  assert.deepEqual(slashed(await api.readdir(at(), { recursive: true })), ['a', 'a/b', 'a/b/c', 'file']);
  const entries = await api.readdir(at(), { withFileTypes: true, recursive: true });
  assert.deepEqual(entries.map((e) => [e.name, e.parentPath, e.isDirectory()]).sort(),
    [['a', at(), true], ['b', at('a'), true], ['c', at('a/b'), true], ['file', at(), false]]);
  await api.rmdir(at('a/b/c'));
  assert.match(basename(await api.mkdtemp(at('t-'))), /^t-\w{6}$/);
});

testForms('rename, link, copyFile and unlink', async (api) => {
  const at = folder({ a: 'one', b: 'something longer' });
  await assert.rejects(api.copyFile(at('a'), at('b'), fs.constants.COPYFILE_EXCL), { code: 'EEXIST' });
  await api.copyFile(at('a'), at('b'));
  await api.copyFile(at('a'), at('a'));
  await api.link(at('a'), at('c'));
  await api.rename(at('a'), at('d'));
  await api.appendFile(at('c'), '!');
  await api.unlink(at('c'));
  assert.deepEqual(fs.readdirSync(at()).map((name) => [name, fs.readFileSync(at(name), 'utf8')]), [['b', 'one'], ['d', 'one!']]);
});

test('an aborted signal stops readFile and writeFile', async () => {
  const at = folder({ file: 'kept' });
  const signal = AbortSignal.abort('why');
  await assert.rejects(fs.promises.readFile(at('file'), { signal }), { name: 'AbortError', cause: 'why' });
  await assert.rejects(promisify(fs.writeFile)(at('file'), 'lost', { signal }), { code: 'ABORT_ERR' });
  assert.equal(fs.readFileSync(at('file'), 'utf8'), 'kept');
});

test('a relative path starts from the working directory', () => {
  const at = folder({ 'sub/file': 'found' });
  const before = process.cwd();
  process.chdir(at('sub'));
  try {
    assert.equal(fs.readFileSync('../sub/./file', 'utf8'), 'found');
    assert.equal(fs.realpathSync('file'), at('sub/file'));
  } finally {
    process.chdir(before);
  }
});

test('a temporary folder removes itself', async () => {
  const at = folder();
  const first = fs.mkdtempDisposableSync(at('t'));
  const second = await fs.promises.mkdtempDisposable(at('t'));
  fs.writeFileSync(`${first.path}/file`, '');
  first[Symbol.dispose]();
  await second[Symbol.asyncDispose]();
  assert.deepEqual(fs.readdirSync(at()), []);
});

if (!windows) {
  testForms('symbolic links', async (api) => {
    const at = folder({ 'a/b/file': 'x', 'a/sibling': 'y' });
    await api.symlink('a/b', at('link'));
    await api.symlink('loop', at('loop'));
    assert.equal(await api.readlink(at('link')), 'a/b');
    assert.equal(await api.realpath(at('link/file')), at('a/b/file'));
    assert.equal(await api.readFile(`${at('link')}/../sibling`, 'utf8'), 'y');
    await api.lutimes(at('link'), 7, 7);
    await api.lchown(at('link'), -1, -1);
    assert.deepEqual([(await api.lstat(at('link'))).mtimeMs, (await api.stat(at('link'))).isDirectory()], [7000, true]);
    await assert.rejects(api.realpath(at('loop')), { code: 'ELOOP' });
    await assert.rejects(api.readlink(at('a')), { code: 'EINVAL' });
    await assert.rejects(api.open(at('link'), fs.constants.O_NOFOLLOW), { code: /ELOOP|EMLINK|EFTYPE/ });
  });

  test('modes, and a umask that is looser or stricter than at the start', () => {
    const at = folder();
    const modeOf = (name) => fs.statSync(at(name)).mode & 0o7777;
    const before = process.umask(0o077);
    fs.writeFileSync(at('strict'), '');
    process.umask(0);
    fs.writeFileSync(at('loose'), '');
    fs.writeFileSync(at('strict'), '');
    fs.mkdirSync(at('dir'));
    process.umask(before);
    assert.deepEqual([modeOf('strict'), modeOf('loose'), modeOf('dir') & 0o777], [0o600, 0o666, 0o777]);
    fs.chmodSync(at('loose'), '751');
    fs.copyFileSync(at('loose'), at('strict'));
    assert.equal(modeOf('strict'), 0o751);
  });
}

if (process.platform === 'linux') {
  test('a name need not be UTF-8, nor a size true', () => {
    const at = folder();
    fs.writeFileSync(Buffer.concat([Buffer.from(at('/')), Buffer.of(0xff)]), '');
    assert.deepEqual(fs.readdirSync(at(), 'buffer'), [Buffer.of(0xff)]);
    assert.match(fs.readFileSync('/proc/self/status', 'utf8'), /^Name:[^]{600,}/);
  });
}
