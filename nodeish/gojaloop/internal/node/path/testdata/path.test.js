'use strict';
const assert = require('node:assert');
const path = require('node:path');
const { test } = require('../../../../testdata/harness.js');

const { posix, win32 } = path;

// Each row holds the arguments and then the result.
function check(f, ...rows) {
  for (const row of rows) assert.deepStrictEqual([...row.slice(0, -1), f(...row.slice(0, -1))], row);
}

test('both kinds are there on every system', () => {
  assert.strictEqual(path, process.platform === 'win32' ? win32 : posix);
  assert.strictEqual(require('node:path/posix'), win32.posix);
  assert.strictEqual(require('node:path/win32'), posix.win32);
  assert.strictEqual(posix.sep + posix.delimiter + win32.sep + win32.delimiter, '/:\\;');
});

test('posix paths are put together', () => {
  check(posix.normalize, ['', '.'], ['a/', 'a/'], ['//a/./b/../c//', '/a/c/'], ['/../a', '/a'], ['a/../..', '..'], ['a/../', './'], ['a\\..\\.b', 'a\\..\\.b']);
  check(posix.join, ['.'], ['', 'a', '', '/b', 'a/b'], ['/', '..', '/'], ['а б', '../\ud800', '\ud800']);
  check(posix.resolve, ['/a', 'b/', '/a/b'], ['/a', '/b', '../c', '/c'], ['/', '', '/']);
  check(posix.relative, ['/a/b', '/a/c/d', '../c/d'], ['/a', '/a/', ''], ['/', '/a', 'a'], ['/ab', '/a', '../a'], ['/A', '/a', '../a']);
  check(posix.format, [{ root: '/', name: 'a', ext: 'b' }, '/a.b'], [{ root: '/', dir: 'd', base: 'e', name: 'x' }, 'd/e'], [{}, '']);
  check(posix.isAbsolute, ['/a', true], ['C:/', false], ['', false]);
});

test('posix paths are taken apart', () => {
  check(posix.dirname, ['', '.'], ['a/', '.'], ['/a', '/'], ['//a', '//'], ['/a//b/', '/a/'], ['///', '/']);
  check(posix.basename, ['/a/b//', 'b'], ['a\\b', 'a\\b'], ['/', ''], ['a/b.js', '.js', 'b'], ['a/.js', '.js', '.js']);
  check(posix.extname, ['a.b.c/', '.c'], ['.a', ''], ['a.', '.'], ['..', ''], ['a.b/c', '']);
  check(posix.parse, ['/a/b.c/', { root: '/', dir: '/a', base: 'b.c', ext: '.c', name: 'b' }], ['.a', { root: '', dir: '', base: '.a', ext: '', name: '.a' }]);
});

test('win32 paths are put together', () => {
  check(win32.normalize, ['C:/a/../../b/', 'C:\\b\\'], ['C:../a', 'C:..\\a'], ['//host/share/..', '\\\\host\\share\\'], ['//./pipe/a', '\\\\.\\pipe\\a']);
  check(win32.join, ['//host', 'share', '\\\\host\\share\\'], ['/', '/a', 'b', '\\a\\b'], ['C:', 'a', 'C:\\a']);
  check(win32.resolve, ['C:\\a', 'D:\\b', 'c:d', 'c:\\a\\d'], ['C:\\a', '/b', 'C:\\b'], ['//host/share/a', '/b', '\\\\host\\share\\b']);
  check(win32.relative, ['C:\\A\\b', 'c:\\a\\C', '..\\C'], ['C:\\a', 'D:\\a', 'D:\\a'], ['C:\\a', 'c:/A/', '']);
  check(win32.toNamespacedPath, ['C:/a', '\\\\?\\C:\\a'], ['//host/share/a', '\\\\?\\UNC\\host\\share\\a'], ['\\\\.\\pipe\\a', '\\\\.\\pipe\\a'], [null, null]);
  check(win32.isAbsolute, ['C:/', true], ['C:a', false], ['\\a', true]);
});

test('a relative win32 path never becomes a drive or a device', () => {
  check(win32.normalize, ['a/../D:/b', '.\\D:\\b'], ['a/../D:b', '.\\D:b'], ['NUL:/../a', '.\\NUL:..\\a']);
});

test('win32 paths are taken apart', () => {
  check(win32.dirname, ['C:\\a', 'C:\\'], ['C:a', 'C:'], ['//host/share', '//host/share'], ['//host/share/a', '//host/share/'], ['a\\b/c', 'a\\b']);
  check(win32.basename, ['C:a', 'a'], ['C:\\', ''], ['a/b\\c.d\\', '.d', 'c']);
  check(win32.parse, ['\\\\h\\s\\a.b', { root: '\\\\h\\s\\', dir: '\\\\h\\s\\', base: 'a.b', ext: '.b', name: 'a' }]);
});

test('resolve asks process for the current folder', () => {
  const { cwd } = process;
  process.cwd = () => path.normalize('/elsewhere');
  try {
    assert.strictEqual(path.resolve('a'), path.normalize('/elsewhere/a'));
  } finally {
    process.cwd = cwd;
  }
});

test('matchesGlob knows the separator', () => {
  check(posix.matchesGlob, ['a/b/c.js', '**/*.js', true], ['a/b.js', '*.js', false]);
  check(win32.matchesGlob, ['a\\b.js', 'a/*.js', true]);
});

test('only strings are paths', () => {
  for (const kind of [posix, win32]) {
    for (const name of ['resolve', 'normalize', 'isAbsolute', 'join', 'relative', 'dirname', 'basename', 'extname', 'parse', 'format', 'matchesGlob']) {
      assert.throws(() => kind[name](1), { code: 'ERR_INVALID_ARG_TYPE' });
    }
  }
});
