'use strict';
const { log } = console;
process.exitCode = 9;
process.on('beforeExit', () => log('never'));
process.on('exit', (code) => {
  log('exit', code, process.exitCode);
  queueMicrotask(() => log('never'));
});
setTimeout(() => {
  process.nextTick(log, 'never');
  Promise.resolve('never').then(log);
  throw new Error('fatal');
});
setTimeout(log, 1, 'never');
