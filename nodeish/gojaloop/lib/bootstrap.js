// Sets the globals, and returns the hooks that Go calls.
const { process, hooks } = load('process');
const { timers, queueMicrotask } = load('timers');
const { inspect, isError } = load('inspect');
const { require, runMain } = load('module');
const console = load('console');
const fs = load('fs');

const performance = { timeOrigin: Date.now(), now: () => binding.nanoseconds() / 1e6 };

Object.assign(globalThis, timers, { global: globalThis, queueMicrotask, performance });
for (const [name, value] of Object.entries({ process, console, require, Buffer: load('buffer') })) {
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

// goja's Promise.any gives its error no message. A stand-in for the constructor adds
// V8's on the way, which takes no further job.
const nativeAny = Promise.any;
Promise.any = function any(promises) {
  const explained = (error) => {
    if (!(error instanceof AggregateError) || error.message !== '') return error;
    return new AggregateError(error.errors, 'All promises were rejected');
  };
  const Original = this;
  function StandIn(start) { return new Original((resolve, reject) => start(resolve, (error) => reject(explained(error)))); }
  StandIn.resolve = (value) => Original.resolve(value);
  return nativeAny.call(StandIn, promises);
};

return {
  ...hooks,
  runMain,
  RangeError,
  SyntaxError,
  builtins: {
    console,
    events: load('events'),
    fs,
    'fs/promises': fs.promises,
    path: load('path'),
    perf_hooks: { performance },
    process,
    timers,
    'timers/promises': timers.promises,
    util: load('util'),
  },
  describe(value) {
    const text = inspect(value, { customInspect: false });
    return isError(value) ? text.replace(/^\[([^]*)\]$/, '$1') : `Uncaught ${text}`; // brackets mark a missing stack
  },
  async settle(value, resolve, reject) {
    try {
      resolve(await value);
    } catch (reason) {
      reject(reason);
    }
  },
};
