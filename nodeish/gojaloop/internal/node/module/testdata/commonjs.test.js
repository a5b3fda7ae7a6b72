'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { test, onNode } = require('../../../../testdata/harness.js');
const project = require('./project.js');

const warnings = [];
process.removeAllListeners('warning');
process.on('warning', (warning) => warnings.push(warning));
const nextWarning = async () => { await new Promise(setImmediate); return warnings.splice(0)[0]; };
const giving = (value) => `module.exports = ${JSON.stringify(value)}`;

test('a file comes before a folder, and an extension is optional', () => {
  const p = project({ 'a.js': giving('file'), 'a/index.js': giving('folder'), 'b.json': '\ufeff[1]', 'c/package.json': { main: 'lib' }, 'c/lib/index.js': giving('main') });
  assert.deepStrictEqual(['./a', './a/', './a/.', './b', './c'].map(p.require), ['file', 'folder', 'folder', [1], 'main']);
});

test('a stale main falls back on the index', async () => {
  const p = project({ 'node_modules/a/package.json': { main: 'gone.js' }, 'node_modules/a/index.js': giving(1), 'node_modules/b/package.json': { main: 'gone.js' } });
  assert.strictEqual(p.require('a'), 1);
  assert.strictEqual((await nextWarning()).code, 'DEP0128');
  assert.throws(() => p.require('b'), { code: 'MODULE_NOT_FOUND', message: /gone\.js'\. Please verify/ });
});

test('exports: conditions in order, patterns by length, fallbacks and exclusions', () => {
  const exports = {
    '.': { browser: './no.js', node: { import: './no.js' }, require: './main.js', default: './no.js' },
    './*': './any/*.js', './deep/*.js': './deep/*/*.js', './deep/private*': null,
    './list': ['http://x', { worker: './no.js' }, './main.js'], './out': './../x.js', './bare': 'x', './gone': './gone.js',
  };
  const p = project({
    'node_modules/@s/p/package.json': { main: 'no.js', exports }, 'node_modules/@s/p/main.js': giving('main'),
    'node_modules/@s/p/any/a b.js': giving('any'), 'node_modules/@s/p/deep/x/x.js': giving('deep'),
    'node_modules/mixed/package.json': { exports: { '.': './a.js', node: './a.js' } }, 'node_modules/sub/package.json': { exports: { './a': './a.js' } },
  });
  assert.deepStrictEqual(['', '/a b', '/deep/x.js', '/list'].map((rest) => p.require(`@s/p${rest}`)), ['main', 'any', 'deep', 'main']);
  for (const [request, code] of Object.entries({
    '@s/p/deep/private.js': 'ERR_PACKAGE_PATH_NOT_EXPORTED', sub: 'ERR_PACKAGE_PATH_NOT_EXPORTED', '@s/p/out': 'ERR_INVALID_PACKAGE_TARGET',
    '@s/p/bare': 'ERR_INVALID_PACKAGE_TARGET', '@s/p/a/%2e%2e/b': 'ERR_INVALID_MODULE_SPECIFIER', '@s/p/gone': 'MODULE_NOT_FOUND', mixed: 'ERR_INVALID_PACKAGE_CONFIG',
  })) assert.throws(() => p.require(request), { code }, request);
});

test('imports and self-reference', () => {
  const p = project({
    'package.json': { name: 'me', exports: { './a': './a.js' }, imports: { '#a': './a.js', '#lib/*': { node: './lib/*.js' }, '#dep': 'dep' } },
    'a.js': giving('a'), 'lib/b.js': giving('b'), 'node_modules/dep/index.js': giving('dep'),
  });
  assert.deepStrictEqual(['me/a', '#a', '#lib/b', '#dep'].map(p.require), ['a', 'a', 'b', 'dep']);
  assert.throws(() => p.require('#none'), { code: 'ERR_PACKAGE_IMPORT_NOT_DEFINED' });
});

test('bad input names its file', () => {
  const p = project({ 'node_modules/bad/package.json': '{', 'syntax.js': '\nlet a = ;', 'late.js': 'import("a");\n\nlet a = ;', 'data.json': '{', 'uses.js': 'require("absent")' });
  const naming = (file, field) => (error) => error[field].includes(file);
  assert.throws(() => p.require('bad'), naming(p.at('node_modules/bad/package.json'), 'message'));
  assert.throws(() => p.require('./syntax'), naming(`${p.at('syntax.js')}:2\nlet a = ;`, 'stack'));
  assert.throws(() => p.require('./late'), naming(`${p.at('late.js')}:3\n`, 'stack'));
  assert.throws(() => p.require('./data'), naming(p.at('data.json'), 'message'));
  assert.throws(() => p.require('./uses'), { code: 'MODULE_NOT_FOUND', requireStack: [p.at('uses.js'), p.at('main.js')] });
  assert.throws(() => p.require('node:absent'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  assert.strictEqual(p.require.cache[p.at('uses.js')], undefined);
});

test('a link is followed, and a cycle of them is not found', async () => {
  if (process.platform === 'win32') return;
  const p = project({ 'store/a/index.js': 'module.exports = [__filename, require("b")]', 'store/node_modules/b.js': giving('b'), 'node_modules/keep': '' });
  fs.symlinkSync('../store/a', p.at('node_modules/a'));
  fs.symlinkSync('loop.js', p.at('loop.js'));
  assert.deepStrictEqual(p.require('a'), [p.at('store/a/index.js'), 'b']);
  assert.strictEqual((await p.import('a')).default, p.require('./store/a'));
  assert.throws(() => p.require('./loop.js'), { code: 'MODULE_NOT_FOUND', message: /loop\.js/ });
  await assert.rejects(p.import('./loop.js'), { code: 'ERR_MODULE_NOT_FOUND', message: /loop\.js/ });
});

test('a cycle sees unfinished exports, and is warned of a missing name', async () => {
  const p = project({ 'a.js': 'exports.early = 1; exports.seen = require("./b"); exports.late = 2', 'b.js': 'const a = require("./a"); module.exports = [a.early, a.late]' });
  assert.deepStrictEqual(p.require('./a'), { early: 1, seen: [1, undefined], late: 2 });
  assert.match((await nextWarning()).message, /'late' of module exports inside circular/);
});

test('the module object', () => {
  const p = project({ 'x/a.js': 'require("./b"); require("./b"); try { require("./c") } catch {} module.exports = module', 'x/b.js': '', 'x/c.js': 'throw 1' });
  const a = p.require('./x/a');
  assert.ok(a instanceof Module);
  assert.deepStrictEqual(Object.keys(a), ['id', 'path', 'exports', 'filename', 'loaded', 'children', 'paths']);
  assert.deepStrictEqual(a.children.map((child) => [child.id, child.parent === a]), [[p.at('x/b.js'), true]]);
  assert.deepStrictEqual(a.paths.slice(0, 2), [p.at('x/node_modules'), p.at('node_modules')]);
  assert.strictEqual(require.main, module);
  assert.strictEqual(process.mainModule, module);
});

test('require.resolve with paths', () => {
  const p = project({ 'x/node_modules/a.js': '', 'x/y/b.js': '' });
  assert.strictEqual(require.resolve('a', { paths: [p.at('x/y')] }), p.at('x/node_modules/a.js'));
  assert.strictEqual(require.resolve('./b', { paths: [p.at(), p.at('x/y')] }), p.at('x/y/b.js'));
  assert.throws(() => require.resolve('a', { paths: 'x' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.deepStrictEqual([require.resolve.paths('fs'), require.resolve.paths('./a')], [null, [__dirname]]);
});

test('packages can patch each step', () => {
  const p = project({ 'a.js': giving('a'), 'b.upper.txt': 'b', 'c.js': giving('c'), 'd.js': giving('d') });
  const patching = (owner, name, replace, request) => {
    const original = owner[name];
    owner[name] = function (...args) { return replace(original.bind(this), ...args); };
    try {
      return p.require(request);
    } finally {
      if (original) owner[name] = original;
      else delete owner[name];
    }
  };
  assert.strictEqual(patching(Module, '_resolveFilename', (resolve, _, ...rest) => resolve('./a', ...rest), 'alias'), 'a');
  assert.strictEqual(patching(Module, '_load', (_, request) => request, 'fs'), 'fs');
  assert.strictEqual(patching(Module.prototype, '_compile', (compile, text, name) => compile(`${text} + '!'`, name), './c'), 'c!');
  assert.strictEqual(patching(Module, 'wrap', (wrap, text) => wrap(`${text} + '?'`), './d'), 'd?');
  require.extensions['.upper.txt'] = (module, file) => module._compile(giving(fs.readFileSync(file, 'utf8').toUpperCase()), file);
  assert.strictEqual(p.require('./b'), 'B');
  delete require.extensions['.upper.txt'];
});

test('the members of module', () => {
  const p = project({ 'package.json': {}, 'node_modules/a/package.json': { exports: './lib/a.js' }, 'node_modules/a/lib/package.json': {}, 'node_modules/a/lib/a.js': '', 'x/a.js': giving(1) });
  assert.deepStrictEqual(['fs', 'node:fs/promises', 'a', undefined].map(Module.isBuiltin), [true, true, false, false]);
  assert.ok(Module.builtinModules.includes('module'));
  assert.strictEqual(Module.createRequire(p.at('x') + path.sep)('./a'), 1);
  assert.throws(() => Module.createRequire('x/a.js'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.strictEqual(Module.findPackageJSON('a', p.at('x/a.js')), p.at('node_modules/a/package.json'));
  assert.strictEqual(Module.findPackageJSON('./a.js', p.at('x/a.js')), p.at('package.json'));
  if (!onNode) assert.throws(() => Module.register('a'), { code: 'ERR_NOT_IMPLEMENTED', message: /module\.register/ });
});
