// Sets the globals, and returns the hooks that Go calls.
const { process, hooks } = require('../process/old.js');
const { require: globalRequire, runMain } = require('../module/old.js');

globalThis.global = globalThis;
for (const [name, value] of Object.entries({ process, require: globalRequire })) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: false });
}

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

module.exports = {
  ...hooks,
  runMain,
  RangeError,
  SyntaxError,
  describe(value) {
    const { inspect, isError } = require('../util/inspect.js');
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
