// The module timers/promises.
const { checkType, invalidType } = require('../errors/old.js');
const { timers: { setTimeout, setImmediate, clearTimeout, clearImmediate } } = require('../timers/old.js');

const abortError = (signal) =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), { code: 'ABORT_ERR', name: 'AbortError' });

function checkOptions(options) {
  checkType(options, 'options', 'object');
  const { signal, ref = true } = options;
  if (signal !== undefined && !(Object(signal) === signal && 'aborted' in signal)) {
    throw invalidType('options.signal', 'an instance of AbortSignal', signal);
  }
  checkType(ref, 'options.ref', 'boolean');
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

function promiseOf(start, clear, value, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = checkOptions(options);
    const handle = start(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    const abort = () => {
      clear(handle);
      reject(abortError(signal));
    };
    if (!ref) handle.unref();
    signal?.addEventListener('abort', abort, { once: true });
  });
}

function startTimeout(done, delay = 1) {
  checkType(delay, 'delay', 'number');
  return setTimeout(done, delay);
}

const promises = {
  setTimeout: (delay, value, options) => promiseOf((done) => startTimeout(done, delay), clearTimeout, value, options),
  setImmediate: (value, options) => promiseOf(setImmediate, clearImmediate, value, options),
  scheduler: {
    wait: (delay, options) => promises.setTimeout(delay, undefined, options),
    yield: () => promises.setImmediate(),
  },
};

const promisified = Symbol.for('nodejs.util.promisify.custom');
setTimeout[promisified] = promises.setTimeout;
setImmediate[promisified] = promises.setImmediate;

module.exports = promises;
