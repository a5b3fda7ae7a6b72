'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const tty = require('node:tty');
const { test } = require('../../../../testdata/harness.js');

test('a file is no terminal', () => {
  const fd = fs.openSync(__filename);
  for (const value of [fd, -1, 1.5, '1', 2 ** 31, 12345]) assert.strictEqual(tty.isatty(value), false);
  assert.throws(() => new tty.ReadStream(fd), { code: 'ERR_TTY_INIT_FAILED' });
  assert.throws(() => new tty.WriteStream(-1), { code: 'ERR_INVALID_FD' });
  fs.closeSync(fd);
});

test('the environment tells the colours', () => {
  const { getColorDepth, hasColors } = tty.WriteStream.prototype;
  const cases = [[{ FORCE_COLOR: '2' }, 8], [{ FORCE_COLOR: '0' }, 1], [{ NO_COLOR: '1', TERM: 'xterm' }, 1], [{ TERM: 'dumb' }, 1]];
  if (process.platform !== 'win32') {
    cases.push([{}, 1], [{ TERM: 'xterm' }, 4], [{ TERM: 'xterm-256color' }, 8], [{ COLORTERM: 'truecolor' }, 24], [{ CI: '1', TERM: 'xterm' }, 1]);
  }
  for (const [env, depth] of cases) assert.strictEqual(getColorDepth(env), depth, JSON.stringify(env));
  assert.deepStrictEqual([hasColors({ FORCE_COLOR: '1' }), hasColors(256, { FORCE_COLOR: '1' })], [true, false]);
  assert.throws(() => hasColors(1), { code: 'ERR_OUT_OF_RANGE' });
});
