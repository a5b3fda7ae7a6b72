// Sets the globals, and returns the hooks that Go calls.
const { process, hooks } = load('process');
const { timers, queueMicrotask } = load('timers');
const { inspect, isError } = load('inspect');
const modules = load('module');
const console = load('console');
const fs = load('fs');

const performance = { timeOrigin: Date.now(), now: () => binding.nanoseconds() / 1e6 };

Object.assign(globalThis, timers, { global: globalThis, queueMicrotask, performance });
for (const [name, value] of Object.entries({ process, console, Buffer })) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: false });
}
timers.promises = load('timers_promises');

// V8's extension, which much code written for Node takes for granted.
Object.defineProperty(Error, 'captureStackTrace', {
  value(target) {
    const frames = new Error().stack.split('\n').slice(2);
    const value = [Error.prototype.toString.call(target), ...frames].join('\n');
    Object.defineProperty(target, 'stack', { value, writable: true, configurable: true });
  },
  writable: true,
  configurable: true,
});

return {
  ...hooks,
  ...modules,
  RangeError,
  SyntaxError,
  builtins: {
    console,
    events: load('events'),
    fs,
    'fs/promises': fs.promises,
    perf_hooks: { performance },
    process,
    timers,
    'timers/promises': timers.promises,
    util: load('util'),
  },
  describe: (value) => (isError(value) ? '' : 'Uncaught ') + inspect(value, { customInspect: false }),
  async settle(value, resolve, reject) {
    try {
      resolve(await value);
    } catch (reason) {
      reject(reason);
    }
  },
};
