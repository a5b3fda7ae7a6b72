// Node's warning for a name that is read from a CommonJS module which has yet to export it.
const { watched } = require('./commonjs.js');
const { isProxy } = require('../util/types.js');

/** @typedef {NonNullable<import('./commonjs.js').Parent>} Module */

const { getPrototypeOf, setPrototypeOf } = Reflect;

/** The prototype of unfinished exports, which thus sees only the names that they lack. */
const sentinel = new Proxy({}, {
  get(target, key, receiver) {
    // Transpiled code asks for __esModule as a matter of course.
    if (!(key in target) && key !== '__esModule') {
      require('../process/index.js').emitWarning(`Accessing non-existent property '${String(key)}' of module exports inside circular dependency`);
    }
    return Reflect.get(target, key, receiver);
  },
});

/** @param {Module} module */
function watch(module) {
  const { exports } = module;
  if (watched.has(module) || typeof exports !== 'object' || exports === null || isProxy(exports) || '__esModule' in exports) return;
  if (getPrototypeOf(exports) === Object.prototype && setPrototypeOf(exports, sentinel)) watched.set(module, exports);
}

/** @param {Module} module */
function release(module) {
  const exports = watched.get(module);
  watched.delete(module);
  if (exports && getPrototypeOf(exports) === sentinel) setPrototypeOf(exports, Object.prototype);
}

module.exports = { watch, release };
