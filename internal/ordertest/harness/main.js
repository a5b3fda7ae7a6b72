// Usage: node main.js PROGRAM [serve], with preload.c loaded.
'use strict';
const { AsyncResource, createHook } = require('async_hooks');
const fs = require('fs');
const vm = require('vm');
const { TCP } = process.binding('tcp_wrap');

function order(text) {
  if (!fs.existsSync(`/uvgo-order/${text}`)) throw new Error('preload.c is not loaded');
}

order('freeze');
const start = process.hrtime.bigint();

globalThis.host = {
  log(text) {
    fs.writeSync(1, `${text}@${(process.hrtime.bigint() - start) / 1000000n}\n`);
  },
  stall: order,
  stat(callback) {
    order('mark');
    fs.stat('.', () => callback());
    order('await');
  },
  close(callback) {
    new TCP(0).close(() => callback());
  },
};

// Node 20 opens every check phase with a checkpoint, and newer versions only
// when they have internal work. It shows only after a throw, so give them some.
const hook = createHook({ destroy() {} });
process.on('uncaughtExceptionMonitor', () => {
  hook.enable();
  new AsyncResource('work').emitDestroy();
  hook.disable();
});

function othersSleep() {
  return fs.readdirSync('/proc/self/task').every((id) =>
    id === String(process.pid) || /\) S /.test(fs.readFileSync(`/proc/self/task/${id}/stat`, 'utf8')));
}

if (process.argv[3] === 'serve') {
  // Node compiles on first use. Do that once, and not in every child.
  Error.stackTraceLimit = 0;
  require('tty');
  require('util').inspect([process.stderr.isTTY, new (class extends Error {})()]);
  fs.writeSync(2, fs.readFileSync(__filename, 'utf8').slice(0, 0));
  vm.runInThisContext('');
  // A lock that another thread holds during a fork is never released in the child.
  while (!(othersSleep() && othersSleep())) order('pause');
  order('serve');
}
vm.runInThisContext(fs.readFileSync(process.argv[2], 'utf8'), process.argv[2]);
