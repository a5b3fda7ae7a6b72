// Whether what was thrown, or what a promise was rejected with, is what a test expects.
const { isDeepStrictEqual } = require('../util/compare.js');
const { isError } = require('../util/slots.js');
const { isRegExp } = require('../util/types.js');
const { AssertionError } = require('./error.js');

/** @typedef {import('./error.js').Failure} Failure */
/** @typedef {{ thrown: unknown } | undefined} Outcome undefined if nothing was thrown */

const errors = () => require('../errors/index.js');
/** @type {(value: unknown, options?: { depth: number }) => string} */
const inspect = (value, options) => require('../util/inspect.js').inspect(value, options);

/** @type {(failure: Failure, custom: unknown, generated: () => string) => AssertionError} */
const explained = (failure, custom, generated) =>
  Object.assign(new AssertionError({ ...failure, message: custom || generated() }), { generatedMessage: !custom });

/** @type {(text: string, pattern: RegExp) => string} */
const mismatch = (text, pattern) => `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

/** @type {(type: Function) => boolean} */
const isErrorClass = (type) => type === Error || Object.prototype.isPrototypeOf.call(Error, type);

/** @type {(actual: unknown, type: Function) => string} */
function wrongClass(actual, type) {
  const start = `The error is expected to be an instance of "${type.name}". Received `;
  if (!isError(actual)) return `${start}"${inspect(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const found = name === type.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return start + found + (actual.message ? `\n\nError message:\n\n${actual.message}` : '');
}

/** Stands for an error in a message, with the properties that were compared. */
class Comparison {}

/** @type {(failure: Failure, actual: object, expected: object, message: unknown) => void} */
function checkProperties(failure, actual, expected, message) {
  const keys = [...Object.keys(expected), ...(isError(expected) ? ['name', 'message'] : [])];
  if (keys.length === 0) throw errors().invalidValue('error', expected, 'may not be an empty object');
  /** @param {string} key */
  const matches = (key) => {
    const [value, wanted] = [Reflect.get(actual, key), Reflect.get(expected, key)];
    return (typeof value === 'string' && isRegExp(wanted) && RegExp.prototype.exec.call(wanted, value) !== null) || (key in actual && isDeepStrictEqual(value, wanted));
  };
  const wrong = keys.filter((key) => !matches(key));
  if (wrong.length === 0) return;
  throw explained(failure, message, () => {
    const [found, wanted] = [new Comparison(), new Comparison()];
    for (const key of keys) {
      if (key in actual) Reflect.set(found, key, Reflect.get(actual, key));
      Reflect.set(wanted, key, Reflect.get(wrong.includes(key) ? expected : actual, key));
    }
    return require('./messages.js').messageOf({ actual: found, expected: wanted, operator: 'deepStrictEqual', diff: failure.diff });
  });
}

/** @type {(failure: Failure, message: unknown) => void} */
function checkThrown(failure, message) {
  const { actual, expected } = failure;
  if (typeof expected === 'function') {
    if (expected.prototype !== undefined && actual instanceof expected) return;
    if (isErrorClass(expected)) throw explained(failure, message, () => wrongClass(actual, expected));
    const result = Reflect.apply(expected, {}, [actual]);
    if (result === true) return;
    throw explained(failure, message, () => `The ${expected.name && `"${expected.name}" `}validation function is expected to return "true". `
      + `Received ${inspect(result)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ''}`);
  }
  if (isRegExp(expected)) {
    if (RegExp.prototype.exec.call(expected, String(actual)) === null) throw explained(failure, message, () => mismatch(String(actual), expected));
  } else if (typeof actual === 'object' && actual !== null) {
    checkProperties(failure, actual, Object(expected), message);
  } else {
    throw Object.assign(new AssertionError({ ...failure, message, operator: 'deepStrictEqual' }), { operator: failure.operator });
  }
}

/** @type {(operator: string | undefined) => string} */
const nounOf = (operator) => (operator === 'rejects' || operator === 'doesNotReject' ? 'rejection' : 'exception');

/** @type {(failure: Failure, outcome: Outcome, args: unknown[]) => void} */
function expectThrow(failure, outcome, args) {
  let [expected, message] = args;
  const isMessage = typeof expected === 'string' && args.length < 2;
  if (!isMessage && expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw errors().invalidType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  if (isMessage) {
    [expected, message] = [undefined, expected];
    const thrown = outcome?.thrown;
    if (thrown === message || Object(thrown).message === message) {
      const subject = thrown === message ? 'error' : 'error message';
      throw errors().codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', `The "error/message" argument is ambiguous. The ${subject} "${message}" is identical to the message.`);
    }
  }
  if (outcome === undefined) {
    const { name } = Object(expected);
    throw new AssertionError({ ...failure, expected, message: `Missing expected ${nounOf(failure.operator)}${name ? ` (${name})` : ''}${message ? `: ${message}` : '.'}` });
  }
  if (expected) checkThrown({ ...failure, actual: outcome.thrown, expected }, message);
}

/** @type {(actual: unknown, expected: unknown) => boolean} */
function isMeant(actual, expected) {
  if (isRegExp(expected)) return RegExp.prototype.exec.call(expected, String(actual)) !== null;
  if (typeof expected !== 'function') throw errors().invalidType('expected', ['Function', 'RegExp'], expected);
  if (expected.prototype !== undefined && actual instanceof expected) return true;
  return !isErrorClass(expected) && Reflect.apply(expected, {}, [actual]) === true;
}

/** @type {(failure: Failure, outcome: Outcome, args: unknown[]) => void} */
function expectNoThrow(failure, outcome, args) {
  if (outcome === undefined) return;
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  const actual = outcome.thrown;
  if (expected && !isMeant(actual, expected)) throw actual;
  const text = `Got unwanted ${nounOf(failure.operator)}${message ? `: ${message}` : '.'}\nActual message: "${Object(actual).message}"`;
  throw new AssertionError({ ...failure, actual, expected, message: text });
}

/** @type {(fn: unknown) => Outcome} */
function outcomeOfCall(fn) {
  if (typeof fn !== 'function') throw errors().invalidType('fn', 'function', fn);
  try {
    if (require('../language/binding').callCatchingOverflow(fn)) return { thrown: new RangeError('Maximum call stack size exceeded') };
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

/** @type {(value: unknown) => value is PromiseLike<unknown>} */
const isPromiseLike = (value) => typeof value === 'object' && typeof Object(value).then === 'function' && typeof Object(value).catch === 'function';

/** @type {(source: unknown) => Promise<Outcome>} */
async function outcomeOfPromise(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (!isPromiseLike(promise)) {
    if (typeof source !== 'function') throw errors().invalidType('promiseFn', ['Function', 'Promise'], source);
    throw errors().codedError(TypeError, 'ERR_INVALID_RETURN_VALUE',
      `Expected instance of Promise to be returned from the "promiseFn" function but got ${errors().received(promise)}.`);
  }
  try {
    await promise;
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

module.exports = { explained, mismatch, expectThrow, expectNoThrow, outcomeOfCall, outcomeOfPromise };
