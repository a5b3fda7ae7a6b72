'use strict';
const { log } = console;
process.on('uncaughtExceptionMonitor', (error, origin) => log('monitor', error, origin));
process.on('uncaughtException', (error, origin) => log('caught', error, origin));
const thrower = (name) => () => {
  process.nextTick(log, 'tick of', name);
  queueMicrotask(() => log('microtask of', name));
  throw name;
};
setTimeout(thrower('timer'), 1);
setTimeout(log, 1, 'same list');
setTimeout(() => {
  log('next list');
  setImmediate(thrower('immediate'));
  setImmediate(() => {
    queueMicrotask(thrower('microtask'));
    queueMicrotask(() => log('next microtask'));
  });
  setImmediate(() => process.nextTick(thrower('tick')));
  setImmediate(log, 'last immediate');
}, 3);
require('./lib/stall')(8);
thrower('main')();
