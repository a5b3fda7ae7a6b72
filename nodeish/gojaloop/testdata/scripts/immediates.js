'use strict';
const { log } = console;
const first = setImmediate(function (...args) {
  log(this === first, args, first.hasRef(), first.ref().hasRef(), first._destroyed);
  clearImmediate(second);
  setImmediate(() => {
    log('next turn');
    setImmediate(log, 'never').unref();
  });
  process.nextTick(clearImmediate, third);
}, 1, 2);
const second = setImmediate(log, 'never');
const third = setImmediate(log, 'never');
log(setImmediate(log, 'unreferenced').unref().hasRef(), first.hasRef());
