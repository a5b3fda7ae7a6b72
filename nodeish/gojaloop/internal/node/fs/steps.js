// An operation is written once, as a generator that yields its requests to the binding. The functions
// here run it in one go, or off the loop with a callback or a promise. It checks its arguments before
// its first request, so that the callback form throws for them as Node's does.

const { checkFunction } = require('../errors/checks.js');

/** @typedef {import('./binding').Done} Done */
/** @typedef {import('./binding').Path} Path */
/** @typedef {(done: Done | undefined) => unknown} Request */
/**
 * @template T
 * @typedef {Generator<Request, T, unknown>} Steps
 */
/**
 * @template [T=unknown]
 * @typedef {(...args: never[]) => Steps<T>} Operation
 */

const errors = () => require('../errors/index.js');
const bufferClass = () => require('../buffer/index.js').Buffer; // a script that handles only text never loads it

/** @type {<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args) => void} */
const nextTick = (callback, ...args) => { require('../process/index.js').nextTick(callback, ...args); };

/** @type {(path: Path) => string} */
const pathText = (path) => (typeof path === 'string' ? path : bufferClass().from(path).toString());

/** @type {(error: unknown) => unknown} */
const codeOf = (error) => (error instanceof Error && 'code' in error ? error.code : undefined);

/**
 * Makes one request. Its failure gets the name of the call and its paths.
 * @template T
 * @param {string} syscall
 * @param {(done: Done | undefined) => T} request
 * @param {Path} [path]
 * @param {Path} [dest]
 * @returns {Steps<T>}
 */
function* call(syscall, request, path, dest) {
  try {
    return /** @type {T} */ (yield request);
  } catch (error) {
    throw errors().describeCall(error, syscall, path && pathText(path), dest && pathText(dest));
  }
}

/**
 * Waits for a value that may be a promise. The synchronous form cannot, and calls refuse.
 * @template T
 * @param {T | PromiseLike<T>} value
 * @param {() => never} [refuse]
 * @returns {Steps<T>}
 */
function* wait(value, refuse) {
  const outcome = /** @type {() => T} */ (yield (done) => {
    if (done === undefined) return value instanceof Promise ? refuse : () => value;
    return Promise.resolve(value).then((result) => done(null, () => result), (error) => done(null, () => { throw error; }));
  });
  return outcome();
}

/**
 * Fails the operation if signal has been aborted. The synchronous forms ignore it, as Node's do.
 * @param {import('./arguments.js').Signal | undefined} signal
 * @returns {Steps<void>}
 */
function* heed(signal) {
  if (signal?.aborted) yield (done) => done && nextTick(done, abortError(signal));
}

/** @param {import('./arguments.js').Signal} signal */
const abortError = (signal) => new (errors().AbortError)(undefined, { cause: signal.reason });

/**
 * @template T
 * @param {Steps<T>} steps
 * @returns {T}
 */
function runSync(steps) {
  let step = steps.next();
  while (!step.done) {
    let value;
    try {
      value = step.value(undefined);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(value);
  }
  return step.value;
}

/**
 * Runs the rest of steps. Neither fulfil nor reject is called before this returns.
 * @template T
 * @param {Steps<T>} steps
 * @param {IteratorResult<Request, T>} first
 * @param {(value: T) => void} fulfil
 * @param {(error: unknown) => void} reject
 */
function drive(steps, first, fulfil, reject) {
  /** @param {Request} request */
  const start = (request) => {
    try {
      request(resume);
    } catch (error) {
      nextTick(resume, error);
    }
  };
  /** @type {Done} */
  const resume = (error, value) => {
    let step;
    try {
      step = error === null ? steps.next(value) : steps.throw(error);
    } catch (thrown) {
      reject(thrown);
      return;
    }
    if (step.done) fulfil(step.value);
    else start(step.value);
  };
  if (first.done) nextTick(fulfil, first.value);
  else start(first.value);
}

/**
 * @template T
 * @param {() => Steps<T>} begin what it throws rejects the promise
 * @returns {Promise<T>}
 */
const runPromised = (begin) => new Promise((resolve, reject) => {
  const steps = begin();
  drive(steps, steps.next(), resolve, reject);
});

/**
 * @template T
 * @param {Steps<T>} steps
 * @param {unknown} callback
 * @param {(value: T | undefined) => unknown[]} [spread] the callback's arguments after the error
 */
function runWithCallback(steps, callback, spread) {
  const first = steps.next();
  checkFunction(callback, 'callback');
  drive(steps, first, (value) => {
    if (spread) callback(null, ...spread(value));
    else if (value === undefined) callback(null);
    else callback(null, value);
  }, (error) => {
    if (spread) callback(error, ...spread(undefined));
    else callback(error);
  });
}

/**
 * Removes the callback, which follows however many of the optional arguments were given, from args.
 * @param {unknown[]} args
 */
function takeCallback(args) {
  let index = args.length - 1;
  while (index > 0 && typeof args[index] !== 'function') index--;
  if (index <= 0) return undefined;
  const callback = args[index];
  args.length = index;
  return callback;
}

/** @type {<F extends Function>(name: string, f: F) => F} */
const named = (name, f) => Object.defineProperty(f, 'name', { value: name });

/** @type {<T>(name: string, operation: Operation<T>) => (...args: never[]) => T} */
const syncForm = (name, operation) => named(name, function (...args) { return runSync(operation(...args)); });

/** @type {<T>(name: string, operation: Operation<T>) => (...args: never[]) => Promise<T>} */
const promiseForm = (name, operation) => named(name, function (...args) { return runPromised(() => operation(...args)); });

/** @type {(name: string, operation: Operation) => (...args: never[]) => void} */
const callbackForm = (name, operation) => named(name, function (...args) {
  const callback = takeCallback(args);
  runWithCallback(operation(...args), callback);
});

module.exports = {
  bufferClass,
  errors, nextTick, pathText, codeOf, call, wait, heed, abortError,
  runSync, runPromised, runWithCallback, takeCallback, named, syncForm, promiseForm, callbackForm,
};
