'use strict';
const { log } = console;
process.on('beforeExit', () => log('never'));
process.on('exit', (code) => { log('exit', code); process.exitCode = 4; });
process.on('exit', (code) => { log('exit', code, process.exitCode); process.exit(); });
process.on('exit', () => log('never'));
function* steps() { try { yield; } finally { log('never'); } }
(async () => {
  await null;
  process.nextTick(log, 'never');
  try {
    for (const _ of steps()) process.exit(3);
  } catch { log('never'); } finally { log('never'); }
})();
Promise.resolve('never').then(log);
