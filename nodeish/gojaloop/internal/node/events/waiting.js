// events.once and events.on, which turn events into promises.
const { checkInteger, checkObject, checkSignal } = require('../errors/checks.js');
const { AbortError, invalidType } = require('../errors/index.js');
const { addAbortListener, emits, listen } = require('./sources.js');

/** @typedef {import('./abort.js').AbortSignal} Signal */

/**
 * @param {{ signal?: Signal }} options
 * @returns {Signal | undefined}
 */
function signalOf(options) {
  checkObject(options, 'options');
  const { signal } = options;
  checkSignal(signal, 'options.signal');
  if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
  return signal;
}

/**
 * Calls fail at the source's error event or the signal's abort, and returns the functions that stop that.
 * @param {unknown} source
 * @param {string | symbol} name
 * @param {Signal | undefined} signal
 * @param {(error: unknown) => void} fail
 */
function watchFailures(source, name, signal, fail) {
  const stops = [];
  if (name !== 'error' && emits(source, 'on')) stops.push(listen(source, 'error', fail));
  if (signal) stops.push(addAbortListener(signal, () => fail(new AbortError(undefined, { cause: signal.reason })))[Symbol.dispose]);
  return stops;
}

/**
 * @param {unknown} source
 * @param {string | symbol} name
 * @param {{ signal?: Signal }} [options]
 * @returns {Promise<unknown[]>}
 */
async function once(source, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const stop = () => stops.forEach((each) => each());
    const stops = [listen(source, name, (...args) => { stop(); resolve(args); })];
    stops.push(...watchFailures(source, name, signal, (error) => { stop(); reject(error); }));
  });
}

/**
 * @typedef {object} OnOptions
 * @property {Signal} [signal]
 * @property {(string | symbol)[]} [close] the events that end the iteration
 * @property {number} [highWaterMark]
 * @property {number} [lowWaterMark]
 * @property {number} [highWatermark] an older spelling
 * @property {number} [lowWatermark] an older spelling
 */

/**
 * @param {unknown} source
 * @param {string | symbol} name
 * @param {OnOptions} [options]
 * @returns {AsyncIterableIterator<unknown[], undefined>}
 */
function on(source, name, options = {}) {
  const signal = signalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  checkInteger(high, 'options.highWaterMark', 1);
  checkInteger(low, 'options.lowWaterMark', 1);

  /** @typedef {IteratorResult<unknown[], undefined>} Result */
  /** @type {Result} */
  const end = { value: undefined, done: true };
  /** @type {unknown[][]} */
  const unread = [];
  /** @type {{ resolve: (result: Result) => void, reject: (error: unknown) => void }[]} */
  const readers = [];
  /** @type {unknown[]} */
  const failure = []; // waits behind what is unread
  let paused = false;
  let finished = false;

  function finish() {
    finished = true;
    for (const stop of stops.splice(0)) stop();
    for (const { resolve } of readers.splice(0)) resolve({ ...end });
    return Promise.resolve({ ...end });
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift()?.reject(error);
    else failure[0] = error;
    finish();
  }

  /** @param {unknown[]} value */
  function take(...value) {
    if (readers.length > 0) {
      readers.shift()?.resolve({ value, done: false });
    } else if (unread.push(value) > high && !paused) {
      paused = true;
      Object(source).pause();
    }
  }

  const stops = [listen(source, name, take), ...watchFailures(source, name, signal, fail)];
  for (const closing of options.close ?? []) stops.push(listen(source, closing, finish));

  return {
    next() {
      const value = unread.shift();
      if (value !== undefined) {
        if (paused && !finished && unread.length < low) {
          paused = false;
          Object(source).resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure.length > 0) return Promise.reject(failure.pop());
      return finished ? finish() : new Promise((resolve, reject) => { readers.push({ resolve, reject }); });
    },
    return: finish,
    throw(error) {
      if (!(error instanceof Error)) throw invalidType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
      return Promise.resolve({ ...end });
    },
    [Symbol.asyncIterator]() { return this; },
  };
}

module.exports = { on, once };
