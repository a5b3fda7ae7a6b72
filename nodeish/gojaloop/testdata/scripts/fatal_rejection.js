'use strict';
const { log } = console;
process.exitCode = 9;
process.on('beforeExit', () => log('never'));
process.on('exit', (code) => {
  log('exit', code, process.exitCode);
  queueMicrotask(() => log('never'));
});
Promise.reject(new Error('fatal'));
setImmediate(log, 'never');
