import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

writeFileSync('sums.cjs', `
const assert = require('assert');
describe('sums', () => {
  let total;
  beforeEach(() => { total = 2; });
  it('adds', () => assert.equal(total + 1, 3));
  it('calls back', (done) => setImmediate(done));
  it('fails', () => assert.deepStrictEqual({ total }, { total: 3 }));
  it('throws later', (done) => setImmediate(() => { throw new Error('late'); }));
  it('times out', (done) => {}).timeout(1);
  it('is pending');
});`);
writeFileSync('module.mjs', `describe('a module', () => it('awaits', async () => { await import('node:os'); }));`);

// Durations and stacks differ from run to run.
Mocha.reporters.Base.consoleLog = (...args) => console.log(...args.map((arg) =>
  String(arg).replace(/^\d+m?s$|^\s*at .*\n?/gm, '')));
const mocha = new Mocha({ color: false, slow: 1e6, timeout: 1e6 }).addFile('sums.cjs').addFile('module.mjs');
await mocha.loadFilesAsync();
mocha.run((failures) => { process.exitCode = failures; });
