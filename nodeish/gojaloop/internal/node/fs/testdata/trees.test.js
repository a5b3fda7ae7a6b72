'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('../../../../testdata/harness.js');
const { windows, folder, testForms, slashed } = require('./helpers.js');

const listing = (path) => slashed(fs.readdirSync(path, { recursive: true }));

testForms('rm', async (api) => {
  const at = folder({ 'tree/a/b': '', 'tree/c': '', 'kept/file': '', file: '' });
  if (!windows) fs.symlinkSync(at('kept'), at('tree/link'));
  await assert.rejects(api.rm(at('tree')), { code: 'ERR_FS_EISDIR', syscall: 'rm', path: at('tree') });
  await assert.rejects(api.rm(at('gone')), { code: 'ENOENT' });
  await api.rm(at('gone'), { force: true });
  await api.rm(at('file'));
  await api.rm(at('tree'), { recursive: true });
  assert.deepEqual(listing(at()), ['kept', 'kept/file']);
});

testForms('cp', async (api) => {
  const at = folder({ 'src/a/b.txt': 'b', 'src/c.log': 'c', 'old/c.log': 'old' });
  fs.utimesSync(at('src/a/b.txt'), 5, 6);
  await api.cp(at('src'), at('new/deep'), { recursive: true, preserveTimestamps: true, filter: (src) => !src.endsWith('.log') });
  assert.deepEqual(listing(at('new/deep')), ['a', 'a/b.txt']);
  assert.equal(fs.statSync(at('new/deep/a/b.txt')).mtimeMs, 6000);
  await api.cp(at('src'), at('old'), { recursive: true, force: false });
  assert.equal(fs.readFileSync(at('old/c.log'), 'utf8'), 'old');
  await api.cp(at('src/c.log'), at('old/c.log'));
  assert.equal(fs.readFileSync(at('old/c.log'), 'utf8'), 'c');
  const refusals = [
    ['ERR_FS_EISDIR', 'src', 'other'], ['ERR_FS_CP_EINVAL', 'src', 'src'], ['ERR_FS_CP_EINVAL', 'src', 'src/a/x', { recursive: true }],
    ['ERR_FS_CP_DIR_TO_NON_DIR', 'src', 'old/c.log'], ['ERR_FS_CP_NON_DIR_TO_DIR', 'src/c.log', 'old'],
    ['ERR_FS_CP_EEXIST', 'src/c.log', 'old/c.log', { force: false, errorOnExist: true }], ['ENOENT', 'gone', 'other'],
  ];
  for (const [code, src, dest, options = {}] of refusals) await assert.rejects(api.cp(at(src), at(dest), options), { code }, `${src} to ${dest}`);
});

test('only the asynchronous cp waits for its filter', async () => {
  const at = folder({ 'src/a': '', 'src/b': '' });
  const options = { recursive: true, filter: async (src) => src !== at('src/a') };
  assert.throws(() => fs.cpSync(at('src'), at('dest'), options), { code: 'ERR_INVALID_RETURN_VALUE' });
  await fs.promises.cp(at('src'), at('dest'), options);
  assert.deepEqual(listing(at('dest')), ['b']);
});

if (!windows) {
  testForms('cp of links', async (api) => {
    const at = folder({ 'src/file': 'x' });
    fs.symlinkSync('file', at('src/link'));
    await api.cp(at('src'), at('resolved'), { recursive: true });
    await api.cp(at('src'), at('verbatim'), { recursive: true, verbatimSymlinks: true });
    await api.cp(at('src/link'), at('plain'), { recursive: true, dereference: true });
    assert.deepEqual([fs.readlinkSync(at('resolved/link')), fs.readlinkSync(at('verbatim/link'))], [at('src/file'), 'file']);
    assert.ok(fs.lstatSync(at('plain')).isFile());
  });
}

const tree = { 'a.js': '', 'b.ts': '', '.dot.js': '', 'f1': '', 'f2': '', 'lib/c.js': '', 'lib/deep/d.js': '', '.git/e.js': '' };

testForms('glob', async (api) => {
  const at = folder(tree);
  const patterns = {
    '*.js': ['a.js'],
    '.*.js': ['.dot.js'],
    '**/*.js': ['a.js', 'lib/c.js', 'lib/deep/d.js'],
    'lib/**': ['lib', 'lib/c.js', 'lib/deep', 'lib/deep/d.js'],
    'lib/**/': ['lib', 'lib/deep'],
    './?.{js,ts}': ['a.js', 'b.ts'],
    'f{2..4}': ['f2'],
    '[!a].[s-t]s': ['b.ts'],
    'f[[:digit:]]': ['f1', 'f2'],
    '!(a).@(js|ts)': ['b.ts'],
    'lib/deep/../+(c|x).js': ['lib/c.js'],
    'a.js/*': [],
    'gone/**': [],
  };
  for (const [pattern, expected] of Object.entries(patterns)) assert.deepEqual(slashed(await api.glob(pattern, { cwd: at() })), expected, pattern);
  assert.deepEqual(slashed(await api.glob(['**/*.js', '*.?s'], { cwd: at(), exclude: ['**/deep', 'a.*'] })), ['b.ts', 'lib/c.js']);
  assert.deepEqual(await api.glob(at('lib/*.js')), [at('lib/c.js')]);
  const entries = await api.glob('lib/**/*.js', { cwd: at(), withFileTypes: true, exclude: (entry) => entry.name === 'deep' });
  assert.deepEqual(entries.map((entry) => [entry.parentPath, entry.name, entry.isFile()]), [[at('lib'), 'c.js', true]]);
}, ['sync', 'callback']);

test('glob as an iterator', async () => {
  const found = [];
  for await (const path of fs.promises.glob('f?', { cwd: folder(tree)() })) found.push(path);
  assert.deepEqual(found.sort(), ['f1', 'f2']);
});
