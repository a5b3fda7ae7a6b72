// The frame of the built-in modules' tests, which run in the same way on gojaloop and on Node.
'use strict';

const waiting = [];
let current = null;
let passed = 0;

// Each test starts in a callback of its own, once the one before it has finished.
function runNext() {
  current = waiting.shift() ?? null;
  if (current === null) return;
  new Promise((resolve) => { resolve(current.body()); }).then(() => {
    passed++;
    setImmediate(runNext);
  }, (error) => {
    console.error(`failed: ${current.name}`);
    console.error(error);
    process.exitCode = 1;
    setImmediate(runNext);
  });
}

process.on('exit', () => {
  if (current !== null) {
    console.error(`never finished: ${current.name}`);
    process.exitCode = 1;
  } else if (!process.exitCode && passed > 0) {
    console.log(`${passed} passed`);
  }
});
setImmediate(runNext);

module.exports = {
  // body may return a promise. One that never settles fails the file.
  test(name, body) { waiting.push({ name, body }); },
  // An empty folder, with a space and a non-Latin letter in its name, that is removed afterwards.
  scratch: process.argv[2],
  // True on Node, for the few results that are ours alone.
  onNode: process.argv[3] === 'node',
  // True under Wine, which lacks some of Windows.
  onWine: process.argv[3] === 'wine',
  // True under qemu-user, which makes up parts of /proc.
  onQEMU: process.argv[3] === 'qemu',
};
