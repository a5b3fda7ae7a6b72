'use strict';
const { log } = console;
const stall = require('./lib/stall');
const noisy = (name) => () => {
  log(name);
  Promise.resolve().then(() => log('job of', name));
  process.nextTick(log, 'tick of', name);
};
const moved = setTimeout(noisy('refreshed'), 5);
const first = setTimeout(noisy('cleared'), 5);
setTimeout(noisy('kept'), 5);
setTimeout(noisy('longer'), 8);
stall(12);
setTimeout(noisy('late but in the older list'), 5);
clearTimeout(first);
moved.refresh();
stall(12);
