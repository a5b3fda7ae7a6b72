// Sets the globals, and returns the hooks that Go calls.
require('../language/index.js');
const process = require('../process/index.js');
const { hooks } = require('../process/ending.js');
const { require: globalRequire, runMain } = require('../module/old.js');

globalThis.global = globalThis;
for (const [name, value] of Object.entries({ process, require: globalRequire })) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: false });
}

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
