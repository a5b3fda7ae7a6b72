'use strict';
const { log } = console;
process.on('uncaughtException', (error) => log('caught', error.message));
let round = 0;
const interval = setInterval(() => {
  log('round', ++round);
  if (round === 3) return clearInterval(interval);
  setTimeout(log, 2, 'set in the callback');
  process.nextTick(setTimeout, log, 2, 'set in its tick');
  if (round === 2) throw new Error('from the interval');
}, 2);
