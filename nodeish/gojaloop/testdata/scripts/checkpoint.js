'use strict';
const { log } = console;
setImmediate(() => log('immediate'));
Promise.resolve('job with a built-in handler').then(log).then(() => log('second generation'));
queueMicrotask(() => {
  log('microtask');
  process.nextTick(log, 'tick from a microtask');
  queueMicrotask(() => log('microtask from a microtask'));
});
process.nextTick(() => {
  log('tick');
  process.nextTick(log, 'tick', 'from a tick');
});
(async () => {
  for (const hop of [process.nextTick, queueMicrotask, setImmediate, setTimeout]) {
    await new Promise((resolve) => hop(resolve));
    process.nextTick(log, 'tick after', hop.name);
    await null;
    log('resumed after', hop.name);
  }
})();
log('main');
