'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { join } = require('node:path');
const { test, onWine } = require('../../../../testdata/harness.js');
const { folder } = require('./helpers.js');

// Some systems start to watch a little late, so change is repeated until it has been seen.
async function repeatUntil(seen, change) {
  const timer = setInterval(change, 5);
  try {
    return await seen;
  } finally {
    clearInterval(timer);
  }
}

test('watch reports what it does not ignore', async () => {
  const at = folder();
  const watcher = fs.watch(at(), { ignore: ['*.log', /^x/] });
  const [, name] = await repeatUntil(once(watcher, 'change'), () => ['a.log', 'xy', 'b.txt'].forEach((file) => fs.writeFileSync(at(file), 'x')));
  assert.equal(name, 'b.txt');
  watcher.close();
  await once(watcher, 'close');
  assert.throws(() => fs.watch(at('gone')), { code: 'ENOENT', path: at('gone') });
});

test('a recursive watch, as an iterator', async () => {
  if (onWine) return; // no change arrives there from a subdirectory that already exists
  const at = folder({ 'a/b/file': '' });
  async function see() {
    for await (const { filename } of fs.promises.watch(at(), { recursive: true })) {
      if (filename === join('a', 'b', 'new')) return 'seen';
    }
    return 'ended';
  }
  assert.equal(await repeatUntil(see(), () => fs.writeFileSync(at('a/b/new'), 'x')), 'seen');
});

test('a signal ends a watch', async () => {
  const controller = new AbortController();
  const closed = once(fs.watch(folder()(), { signal: controller.signal }), 'close');
  const next = fs.promises.watch(folder()(), { signal: controller.signal }).next();
  controller.abort('why');
  await Promise.all([closed, assert.rejects(next, { name: 'AbortError', cause: 'why' })]);
});

test('watchFile sees a file missing, appear and go', async () => {
  const at = folder({ next: 'abc' });
  const watcher = fs.watchFile(at('file'), { interval: 1 }, () => {});
  const sizes = async () => (await once(watcher, 'change')).map((stats) => stats.size);
  assert.deepEqual(await sizes(), [0, 0]);
  fs.renameSync(at('next'), at('file'));
  assert.deepEqual(await sizes(), [3, 0]);
  fs.renameSync(at('file'), at('next'));
  assert.deepEqual(await sizes(), [0, 3]);
  fs.unwatchFile(at('file'));
  await once(watcher, 'stop');
});
