'use strict';
const assert = require('node:assert');
const { syncBuiltinESMExports } = require('node:module');
const { inspect, types } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');
const project = require('./project.js');

// Runs main.mjs, and returns what the modules have given to log.
async function logOf(files) {
  const lines = [];
  globalThis.log = (...values) => lines.push(...values);
  await project(files).import('./main.mjs');
  return lines;
}

test('bindings are live and read-only, and a call has no receiver', async () => {
  assert.deepStrictEqual(await logOf({
    'a.mjs': 'export let n = 0, [m] = [0]; export function add() { n++; ({ m } = { m: 5 }); return this } export const tag = function () { return this }',
    'main.mjs': `import { n, m, add, tag } from './a.mjs'; import * as a from './a.mjs';
      log(n, m, add(), add?.(), tag\`\`, { n }, m, a.n, ((n) => n)('own'));
      try { n = 1 } catch (error) { log(error.name) }
      try { a.tag = 1 } catch (error) { log(error.name) }`,
  }), [0, 0, undefined, undefined, undefined, { n: 2 }, 5, 2, 'own', 'TypeError', 'TypeError']);
});

test('a cycle sees hoisted functions, and no variable before its time', async () => {
  assert.deepStrictEqual(await logOf({
    'main.mjs': "log('main'); import { later } from './b.mjs'; export default function () { return 'hoisted' } export const c = 1; export async function* g() {} log(later())",
    'b.mjs': `import f, { c, g } from './main.mjs'; import * as main from './main.mjs'; log(f(), f.name, String(g()), Object.keys({ c: 0 }), 'c' in main);
      try { c } catch (error) { log(error.name) } export const later = () => [c, main.c]`,
  }), ['hoisted', 'default', '[object AsyncGenerator]', ['c'], true, 'ReferenceError', 'main', [1, 1]]);
});

test('every form of export, and the namespace', async () => {
  const p = project({
    'a.mjs': 'export const a = 1, both = 1, same = 1; export default class {}', 'b.mjs': "export const both = 2; export { same } from './a.mjs'; export * from './all.mjs'",
    'all.mjs': "export * from './a.mjs'; export * from './b.mjs'; export * as ns from './b.mjs'; export { default as A, a as 'x \"y' } from './a.mjs'; let é = 3; export { é as from }",
    'ambiguous.mjs': "import { both } from './all.mjs'", 'missing.mjs': "globalThis.ran = true; import { nope } from './a.mjs'", 'small.mjs': 'export let a = 1; a++',
  });
  const all = await p.import('./all.mjs');
  assert.deepStrictEqual(Object.keys(all), ['A', 'a', 'from', 'ns', 'same', 'x "y']);
  assert.deepStrictEqual([all.A.name, all.from, all.ns.both, all.ns.ns], ['default', 3, 2, all.ns]);
  assert.ok(types.isModuleNamespaceObject(all) && !Object.isExtensible(all));
  assert.strictEqual(inspect(await p.import('./small.mjs')), '[Module: null prototype] { a: 2 }');
  await assert.rejects(p.import('./ambiguous.mjs'), { name: 'SyntaxError', message: /conflicting star exports for name 'both'/ });
  await assert.rejects(p.import('./missing.mjs'), { name: 'SyntaxError', message: "The requested module './a.mjs' does not provide an export named 'nope'", stack: /missing\.mjs/ });
  assert.strictEqual(globalThis.ran, undefined);
});

test('text that only looks like module syntax stays as it is', async () => {
  assert.deepStrictEqual(await logOf({
    'main.mjs': `const o = { import(x) { return x }, export: 4 }; class C { static import = 1; async import() {} }
      log(\`\nimport a from "b";\${\`\${o.import('}')}\`}\nexport {};\`, 'import("a")', / import(a)["/]/.test(' importa/'), o.export / 2 / 1, C.import, ...[await import('node:os')].map(Boolean))`,
  }), ['\nimport a from "b";}\nexport {};', 'import("a")', true, 2, 1, true]);
});

test('functions and classes keep their names where one shadows another', async () => {
  assert.deepStrictEqual(await logOf({
    'main.mjs': `const f = function f() {}, C = class C {}, g = 0, h = 0, D = 0, f2 = () => {};
      (() => { function g() {} const h = () => {}; class D { static seen = this.name } log(f.name, C.name, g.name, h.name, D.seen, f2.name) })()`,
  }), ['f', 'C', 'g', 'h', 'D', 'f2']);
});

test('a module has no CommonJS variables, and may declare its own', async () => {
  assert.deepStrictEqual(await logOf({
    'own.mjs': "import { createRequire } from 'module'; const require = createRequire(import.meta.url), __dirname = 1; log(typeof require('fs'), __dirname)",
    'main.mjs': "import './own.mjs'; log(this, typeof require, typeof module, typeof exports, typeof __filename); try { require('fs') } catch (error) { log(error.name) }",
  }), ['object', 1, undefined, 'undefined', 'undefined', 'undefined', 'undefined', 'ReferenceError']);
});

test('top-level await holds back only its importers', async () => {
  assert.deepStrictEqual(await logOf({
    'slow.mjs': "log('slow starts'); await new Promise(setImmediate); log('slow ends')", 'quick.mjs': "log('quick starts'); for await (const x of [1]); log('quick ends')",
    'x.mjs': "import './slow.mjs'; log('x')", 'y.mjs': "import './x.mjs'; import './main.mjs'; log('y')", 'z.mjs': "import './slow.mjs'; log('z')", 'plain.mjs': "log('plain')",
    'main.mjs': "import './y.mjs'; import './z.mjs'; import './quick.mjs'; import './plain.mjs'; try { await Promise.reject('caught') } catch (error) { log(error) }",
  }), ['slow starts', 'quick starts', 'plain', 'quick ends', 'slow ends', 'x', 'y', 'z', 'caught']);
});

test('for await and using at the top level keep their variables apart', async () => {
  assert.deepStrictEqual(await logOf({
    'main.mjs': `import { sep as iter } from 'node:path'; const error = 'e', temp = 't', closing = (name) => ({ [Symbol.dispose]() { log(name) } });
      outer: for await (const x of [1, 2]) for await (const [y] of [[3], [4]]) { log(x + y + error + temp + iter.length); continue outer }
      for await (using a of [closing('a')]) { using b = closing('b'); { using c = closing('c') } log('body') }`,
  }), ['4et1', '5et1', 'c', 'body', 'b', 'a']);
});

test('a failure is remembered, and reaches each importer', async () => {
  const p = project({ 'now.mjs': 'throw new Error("now")', 'later.mjs': 'await 0; throw new Error("later")', 'a.mjs': 'import "./later.mjs"', 'b.mjs': 'import "./now.mjs"' });
  const [a, later, b, now] = await Promise.all(['a', 'later', 'b', 'now'].map((name) => p.import(`./${name}.mjs`).catch((error) => error)));
  assert.deepStrictEqual([a.message, a === later, b.message, b === now], ['later', true, 'now', true]);
});

test('CommonJS and built-in modules have named exports', async () => {
  assert.deepStrictEqual(await logOf({
    'first.mjs': "log('first')", 'c.cjs': "log('c'); exports.a = 1; exports.default = 2; if (!log) exports.maybe = 3", 'star.mjs': "export * from './c.cjs'",
    'main.mjs': `import './first.mjs'; import c, { maybe } from './c.cjs'; import { a } from './star.mjs'; import path, { join } from 'node:path'; import * as bare from 'path';
      log(c, a, maybe, join === path.join, bare.default === path)`,
  }), ['first', 'c', { a: 1, default: 2 }, 1, undefined, true, true]);
  const p = project({ 'c.cjs': '', 'a.mjs': "import { nope } from './c.cjs'", 'b.mjs': "import { nope } from 'node:path'" });
  for (const name of ['./a.mjs', './b.mjs']) await assert.rejects(p.import(name), { name: 'SyntaxError', message: /'nope'/ });
  const path = await import('node:path');
  const { delimiter } = path;
  path.default.delimiter = '!';
  assert.strictEqual(path.delimiter, delimiter);
  syncBuiltinESMExports();
  assert.strictEqual(path.delimiter, '!');
  path.default.delimiter = delimiter;
});

test('require of an ES module', async () => {
  const p = project({
    'a.mjs': 'export const a = 1', 'd.mjs': 'export default 1', 'own.mjs': "const f = 5; export { f as 'module.exports' }",
    'waits.mjs': 'await 0', 'needs.mjs': 'import "./waits.mjs"', 'loop.mjs': 'import "./loop.cjs"', 'loop.cjs': 'require("./loop.mjs")',
  });
  assert.strictEqual(p.require('./a.mjs'), await p.import('./a.mjs'));
  assert.deepStrictEqual([{ ...p.require('./d.mjs') }, p.require('./own.mjs')], [{ __esModule: true, default: 1 }, 5]);
  assert.throws(() => p.require('./needs.mjs'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  await p.import('./needs.mjs');
  await assert.rejects(p.import('./loop.mjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('the type of the package decides, or else the syntax', async () => {
  const p = project({
    'm/package.json': { type: 'module' }, 'm/a.js': 'globalThis.seen = typeof module', 'c/package.json': { type: 'commonjs' }, 'c/a.js': 'export default 1',
    'exports.js': 'export default 1', 'meta.js': 'import.meta', 'waits.js': 'await 1', 'declares.js': 'const require = 1', 'dynamic.js': 'import("fs"); with ({}) return',
  });
  p.require('./m/a.js');
  assert.strictEqual(globalThis.seen, 'undefined');
  assert.throws(() => p.require('./c/a.js'), { name: 'SyntaxError', message: "Unexpected token 'export'" });
  const keys = await Promise.all(['exports', 'meta', 'waits', 'declares', 'dynamic'].map(async (name) => Object.keys(await p.import(`./${name}.js`))));
  assert.deepStrictEqual(keys, [['default'], [], [], [], ['default', 'module.exports']]);
});

test('import.meta, and URLs', async () => {
  const p = project({ 'a #%.mjs': 'export default import.meta', 'node_modules/p/package.json': { exports: { require: './no.js', import: './i.mjs' } }, 'node_modules/p/i.mjs': '' });
  const meta = (await p.import('./a %23%25.mjs')).default;
  assert.deepStrictEqual([meta.filename, meta.dirname, meta.main], [p.at('a #%.mjs'), p.at(), false]);
  const folder = meta.url.replace(/a%20%23%25\.mjs$/, '');
  assert.match(folder, /^file:\/\/\/[!-~]+\/project%20\d+\/$/);
  assert.deepStrictEqual(['./x/../none.js?q', 'p', 'fs'].map((each) => meta.resolve(each)), [`${folder}none.js?q`, `${folder}node_modules/p/i.mjs`, 'node:fs']);
  assert.strictEqual((await import(meta.url)).default, meta);
  assert.strictEqual((await import(`${meta.url}?again`)).default.url, `${meta.url}?again`);
  assert.strictEqual((await import('data:text/javascript,export { sep as default } from "path"')).default, require('node:path').sep);
  assert.strictEqual((await import('data:application/json;base64,WzFd', { with: { type: 'json' } })).default[0], 1);
});

test('JSON needs its attribute, and other requests fail with their codes', async () => {
  const p = project({ 'd.json': { a: 1 }, 'a.mjs': "export { default } from './d.json' with { type: 'json' }", 'dir/index.js': '', 'x.txt': '' });
  assert.strictEqual((await p.import('./a.mjs')).default, p.require('./d.json'));
  await assert.rejects(p.import('./a.mjs?1', { with: { type: 'json' } }), { code: 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE' });
  for (const [specifier, code] of Object.entries({
    './d.json?1': 'ERR_IMPORT_ATTRIBUTE_MISSING', './a': 'ERR_MODULE_NOT_FOUND', absent: 'ERR_MODULE_NOT_FOUND', './dir': 'ERR_UNSUPPORTED_DIR_IMPORT',
    './x.txt': 'ERR_UNKNOWN_FILE_EXTENSION', 'other:a': 'ERR_UNSUPPORTED_ESM_URL_SCHEME', 'node:absent': 'ERR_UNKNOWN_BUILTIN_MODULE',
    './a%2Fb.js': 'ERR_INVALID_MODULE_SPECIFIER', '@scope': 'ERR_INVALID_MODULE_SPECIFIER', '#a': 'ERR_PACKAGE_IMPORT_NOT_DEFINED',
    'data:text/plain,a': 'ERR_UNKNOWN_MODULE_FORMAT', 'data:text/javascript,import "./a.mjs"': 'ERR_UNSUPPORTED_RESOLVE_REQUEST',
  })) await assert.rejects(p.import(specifier), { code }, specifier);
});

test('TypeScript', async () => {
  const p = project({
    'a.ts': "import type { T } from './gone.ts'; import { b } from './b.mts'; import c from './c.cts'; export const a: T = [b, c] satisfies object",
    'b.mts': 'export const b = await Promise.resolve<number>(1)', 'c.cts': 'const c: number = 2; module.exports = c', 'd.ts': 'interface I {} module.exports = 3 as number',
    'e.ts': 'export enum E { A } export class P { constructor(public x = E.A) {} }', 'types.ts': 'export type T = 1',
  });
  assert.deepStrictEqual([(await p.import('./a.ts')).a, p.require('./d.ts')], [[1, 2], 3]);
  await p.import('./types.ts');
  if (!onNode) assert.strictEqual(new (p.require('./e.ts').P)().x, 0);
});

test('a stack has the line and column of the source, whatever its variant', async () => {
  const map = '//# sourceMappingURL=data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbIm8udHMiXSwibmFtZXMiOltdLCJtYXBwaW5ncyI6IkFBQUEifQ==';
  const body = `\r\n\r\n// a comment\r\nconst   error = new Error('x'); import('fs');\r\n`;
  const p = project({
    'a.mjs': `\ufeff${body}export default error\n${map}`, 'b.mts': `#!/bin/node${body}export default error as Error`, 'c.cjs': `#!/bin/node${body}module.exports = error`, 'bad.mts': '\nlet a: = 1',
  });
  for (const name of ['a.mjs', 'b.mts', 'c.cjs']) assert.ok((await p.import(`./${name}`)).default.stack.split('\n')[1].includes(`${name}:4:17`), name);
  await assert.rejects(p.import('./bad.mts'), { name: 'SyntaxError', stack: /bad\.mts:2\n/ });
});
