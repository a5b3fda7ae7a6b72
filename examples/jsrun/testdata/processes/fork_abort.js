// An AbortSignal ends a forked child.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { check, next } = require('./support.js');

if (process.send) {
  process.on('message', (message) => process.send({ ...message, lost: NaN }));
} else {
  check(async () => {
    const controller = new AbortController();
    const child = fork(__filename, { signal: controller.signal });
    assert.throws(() => child.send('x', {}), { code: 'ERR_INVALID_HANDLE_TYPE' });
    child.send({ kept: 1 });
    assert.deepStrictEqual(await next(child, 'message'), { kept: 1, lost: null });
    const failure = next(child, 'error');
    controller.abort();
    assert.strictEqual((await failure).name, 'AbortError');
  });
}
