// Sets the globals, and returns the hooks that Go calls.
require('../language/index.js');
const process = require('../process/index.js');
const { hooks } = require('../process/ending.js');
const { globalRequire, runMain } = require('../module/commonjs.js');

globalThis.global = globalThis;
for (const [name, value] of Object.entries({ process, require: globalRequire })) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: false });
}
if (require('../process/binding').isForked()) require('../child_process/parent.js').connect();

module.exports = {
  ...hooks,
  runMain,
  runCommand: (/** @type {import('../module/command.js').Command} */ command) => require('../module/command.js').runCommand(command),
  supportScripts(/** @type {string} */ name) {
    if (!Object.hasOwn(globalThis, name)) Object.defineProperty(globalThis, name, { value: require('../module/support.js').supportFor(null) });
  },
  RangeError,
  SyntaxError,
  /** @param {unknown} value */
  describe(value) {
    const { inspect, isError } = require('../util/inspect.js');
    const text = inspect(value, { customInspect: false });
    return isError(value) ? text.replace(/^\[([^]*)\]$/, '$1') : `Uncaught ${text}`; // brackets mark a missing stack
  },
  /** @type {(value: unknown, resolve: (result: unknown) => void, reject: (reason: unknown) => void) => Promise<void>} */
  async settle(value, resolve, reject) {
    try {
      resolve(await value);
    } catch (reason) {
      reject(reason);
    }
  },
};
