'use strict';
const { log } = console;
const timers = require('node:timers');
log(timers.setTimeout === setTimeout, global === globalThis);
for (const schedule of [setTimeout, setInterval, setImmediate, process.nextTick, queueMicrotask]) {
  for (const bad of [undefined, 'code', 1, {}]) {
    try { schedule(bad); } catch (error) { log(error.name, error.code, error.message); }
  }
}
for (const clear of [clearTimeout, clearInterval, clearImmediate]) [undefined, null].forEach((each) => clear(each));
[{}, 'x', 1e9, true].forEach((each) => clearTimeout(each));

const never = () => log('never');
clearTimeout(+setTimeout(never));
clearInterval(`${setTimeout(never)}`);
clearTimeout(setInterval(never));
setTimeout(never).close().refresh();
setTimeout(never)[Symbol.dispose]();
setImmediate(never)[Symbol.dispose]();

process.on('warning', (warning) => warning.name === 'TimeoutOverflowWarning' && log(warning.message));
for (const delay of [0, -5, NaN, null, '1', 1.9, true, [], 2 ** 31, { valueOf: () => 1 }]) setTimeout(log, delay, 'delay', typeof delay);

let calls = 0;
const callback = function (...args) {
  log(this === timer, args, this._destroyed, this.hasRef());
  if (++calls === 1) this.refresh();
  else if (calls === 2) setImmediate(() => log(timer._destroyed, timer.refresh()._destroyed));
  else becomeInterval();
};
callback.call = callback.apply = null;
const timer = setTimeout(callback, 1, 'a', 2);
log(timer.unref().unref().hasRef(), timer.ref().hasRef(), timer.constructor.name, process.getActiveResourcesInfo().includes('Timeout'));

function becomeInterval() {
  let left = 3;
  setTimeout(function () {
    log('left', --left);
    this._repeat = 1;
    if (left === 0) this._onTimeout = null;
  });
}
