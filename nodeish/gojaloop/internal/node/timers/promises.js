// The module timers/promises.
const { checkBoolean, checkNumber, checkObject, checkSignal } = require('../errors/checks.js');
const { Immediate } = require('./immediate.js');
const { Timeout } = require('./timeout.js');

/** @typedef {import('../events/abort.js').AbortSignal} Signal */
/** @typedef {{ signal?: Signal, ref?: boolean }} Options */

const errors = () => require('../errors/index.js');
/** @param {Signal} signal */
const abortError = (signal) => new (errors().AbortError)(undefined, { cause: signal.reason });

/**
 * Starts a timer or an immediate, which the signal of options clears. Returns the function that clears it and stops listening.
 * @param {() => Timeout | Immediate} start
 * @param {Options} options
 * @param {(error: Error) => void} aborted
 */
function startUnder(start, options, aborted) {
  checkObject(options, 'options');
  const { signal, ref = true } = options;
  checkSignal(signal, 'options.signal');
  checkBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
  const handle = start();
  if (!ref) handle.unref();
  const listening = signal && require('../events/sources.js').addAbortListener(signal, () => {
    handle[Symbol.dispose]();
    aborted(abortError(signal));
  });
  return () => {
    handle[Symbol.dispose]();
    listening?.[Symbol.dispose]();
  };
}

/**
 * @template Value
 * @param {(done: () => void) => Timeout | Immediate} start
 * @param {Value} value
 * @param {Options} options
 * @returns {Promise<Value>}
 */
const once = (start, value, options) => new Promise((resolve, reject) => {
  const stop = startUnder(() => start(() => {
    stop();
    resolve(value);
  }), options, reject);
});

/**
 * @param {() => void} callback
 * @param {number | undefined} delay
 * @param {boolean} repeats
 */
function startTimer(callback, delay, repeats) {
  if (delay !== undefined) checkNumber(delay, 'delay');
  return new Timeout(callback, delay, [], repeats);
}

/** @type {<Value>(delay?: number, value?: Value, options?: Options) => Promise<Value | undefined>} */
const setTimeout = (delay, value, options = {}) => once((done) => startTimer(done, delay, false), value, options);

/** @type {<Value>(value?: Value, options?: Options) => Promise<Value | undefined>} */
const setImmediate = (value, options = {}) => once((done) => new Immediate(done, []), value, options);

/**
 * Behaves as an async generator: the timer starts at the first call of next, calls wait their turn,
 * and periods that have passed meanwhile are all delivered, even after an abort.
 * @template Value
 * @param {number} [delay]
 * @param {Value} [value]
 * @param {Options} [options]
 */
function setInterval(delay, value, options = {}) {
  let owed = 0;
  let finished = false;
  let wake = () => {};
  /** @type {Error | undefined} */
  let failure;
  /** @type {(() => void) | undefined} */
  let stop;
  /** @type {Promise<unknown>} */
  let latest = Promise.resolve();

  const finish = () => {
    finished = true;
    stop?.();
  };
  const tick = () => {
    owed++;
    wake();
  };
  async function step() {
    if (finished) return { value: undefined, done: true };
    stop ??= startUnder(() => startTimer(tick, delay, true), options, (error) => {
      failure = error;
      wake();
    });
    if (owed === 0 && failure === undefined) await new Promise((resolve) => { wake = () => resolve(undefined); });
    if (owed === 0) throw failure;
    owed--;
    return { value, done: false };
  }
  let unsettled = 0;
  /** @type {<Result>(action: () => Promise<Result>) => Promise<Result>} */
  const inTurn = (action) => {
    const result = unsettled++ === 0 ? action() : latest.then(action);
    latest = result.then(() => { unsettled--; }, () => {
      unsettled--;
      finish();
    });
    return result;
  };
  return {
    next: () => inTurn(step),
    return: (/** @type {unknown} */ result) => inTurn(async () => {
      finish();
      return { value: await result, done: true };
    }),
    throw: (/** @type {unknown} */ error) => inTurn(() => Promise.reject(error)),
    [Symbol.asyncIterator]() { return this; },
  };
}

class Scheduler {
  constructor() { throw errors().illegalConstructor(); }

  yield() {
    if (!(this instanceof Scheduler)) throw errors().invalidThis('Scheduler');
    return setImmediate();
  }

  /**
   * @param {number} delay
   * @param {Options} [options]
   */
  wait(delay, options) {
    if (!(this instanceof Scheduler)) throw errors().invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

module.exports = { setTimeout, setImmediate, setInterval, scheduler: /** @type {Scheduler} */ (Object.create(Scheduler.prototype)) };
