// queueMicrotask.
const { checkFunction } = require('../errors/checks.js');
const binding = require('./binding');

// A reaction is the only way into goja's job queue. This file loads late, so the promise is an async function's, which is
// the engine's own whatever a script has put in place of Promise. With no constructor, it makes no subclass either.
const fulfilled = Object.defineProperty((async () => {})(), 'constructor', { value: undefined });
const enqueue = fulfilled.then.bind(fulfilled);

/** @param {() => void} callback */
function queueMicrotask(callback) {
  checkFunction(callback, 'callback');
  enqueue(() => { binding.runMicrotask(callback); });
}

module.exports = { queueMicrotask };
