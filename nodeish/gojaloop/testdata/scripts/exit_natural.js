'use strict';
const { log } = console;
process.once('beforeExit', () => setImmediate(log, 'revived'));
process.on('beforeExit', async (code) => log('beforeExit', await code));
process.on('exit', (code) => {
  log('exit', code, process._exiting);
  process.nextTick(log, 'never');
  setTimeout(log, 1, 'never');
  queueMicrotask(() => { log('microtask'); process.exitCode = 259; });
});
for (const bad of ['', 'x', 1.5, {}]) {
  try { process.exitCode = bad; } catch (error) { log(error.code); }
}
process.exitCode = 2;
