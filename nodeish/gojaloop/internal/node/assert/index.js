// The module assert. What explains a failure loads only when there is one.
const { checkOneOf } = require('../errors/checks.js');
const { AssertionError } = require('./error.js');

/** @typedef {{ diff?: 'simple' | 'full', strict?: boolean, skipPrototype?: boolean }} Options */
/** @typedef {(this: unknown, ...args: unknown[]) => void} Assertion */

const settings = Symbol('options');
const errors = () => require('../errors/index.js');
const compare = () => require('../util/compare.js');
const thrown = () => require('./thrown.js');
/** @param {unknown} value */
const inspect = (value) => require('../util/inspect.js').inspect(value);

/** @type {(receiver: unknown) => Options} */
const optionsOf = (receiver) => Object(receiver)[settings] ?? {};

/** @type {(receiver: unknown, stackStartFn: Function, operator?: string) => import('./error.js').Failure} */
const failureOf = (receiver, stackStartFn, operator = stackStartFn.name) => ({ operator, stackStartFn, diff: optionsOf(receiver).diff });

/**
 * An error in the place of a message is thrown as it is.
 * @param {unknown} message
 */
function throwIfError(message) {
  if (require('../util/slots.js').isError(message)) throw message;
}

/** @type {(name: string, holds: (actual: unknown, expected: unknown, receiver: unknown) => boolean, operator?: string) => Assertion} */
function comparison(name, holds, operator = name) {
  /** @type {Assertion} */
  function assertion(...args) {
    if (args.length < 2) throw errors().missingArguments('actual', 'expected');
    const [actual, expected, message] = args;
    if (holds(actual, expected, this)) return;
    throwIfError(message);
    throw new AssertionError({ ...failureOf(this, assertion, operator), actual, expected, message });
  }
  return Object.defineProperties(assertion, { name: { value: name }, length: { value: 3 } });
}

/** @type {(name: string, mustMatch: boolean) => Assertion} */
function matching(name, mustMatch) {
  /** @type {Assertion} */
  function assertion(actual, expected, message) {
    if (!require('../util/types.js').isRegExp(expected)) throw errors().invalidType('regexp', 'RegExp', expected);
    const pattern = /** @type {RegExp} */ (expected);
    if (typeof actual === 'string' && (RegExp.prototype.exec.call(pattern, actual) !== null) === mustMatch) return;
    throwIfError(message);
    throw thrown().explained({ ...failureOf(this, assertion), actual, expected }, message, () => {
      if (typeof actual !== 'string') return `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
      if (mustMatch) return thrown().mismatch(actual, pattern);
      return `The input was expected to not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(actual)}\n`;
    });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** @type {(name: string) => Assertion} */
function truth(name) {
  /** @type {Assertion} */
  function assertion(...args) {
    const [actual, message] = args;
    if (actual) return;
    throwIfError(message);
    const failure = { ...failureOf(this, assertion, '=='), actual, expected: true };
    if (message !== undefined && message !== null) throw new AssertionError({ ...failure, message });
    const text = args.length === 0 ? 'No value argument passed to `assert.ok()`' : require('./source.js').describeCallOf(assertion);
    throw Object.assign(new AssertionError({ ...failure, message: text }), { generatedMessage: true });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** @type {(actual: unknown, expected: unknown, receiver: unknown) => boolean} */
const areStrictlyAlike = (actual, expected, receiver) => compare().isDeepStrictEqual(actual, expected, optionsOf(receiver).skipPrototype);

const methods = {
  ok: truth('ok'),
  equal: comparison('equal', (a, b) => compare().looselyEqual(a, b), '=='),
  notEqual: comparison('notEqual', (a, b) => !compare().looselyEqual(a, b), '!='),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  deepEqual: comparison('deepEqual', (a, b) => compare().isDeepEqual(a, b)),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !compare().isDeepEqual(a, b)),
  deepStrictEqual: comparison('deepStrictEqual', areStrictlyAlike),
  notDeepStrictEqual: comparison('notDeepStrictEqual', (a, b, receiver) => !areStrictlyAlike(a, b, receiver)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', (a, b) => compare().contains(a, b)),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),

  /** @type {Assertion} */
  fail(message) {
    throwIfError(message);
    throw Object.assign(new AssertionError({ ...failureOf(this, methods.fail), message: message ?? 'Failed' }), { generatedMessage: message === undefined });
  },

  /** @type {Assertion} */
  throws(fn, ...args) { thrown().expectThrow(failureOf(this, methods.throws), thrown().outcomeOfCall(fn), args); },

  /** @type {Assertion} */
  doesNotThrow(fn, ...args) { thrown().expectNoThrow(failureOf(this, methods.doesNotThrow), thrown().outcomeOfCall(fn), args); },

  /** @type {(source: unknown, ...args: unknown[]) => Promise<void>} */
  async rejects(source, ...args) {
    thrown().expectThrow(failureOf(this, thrown().expectThrow, 'rejects'), await thrown().outcomeOfPromise(source), args);
  },

  /** @type {(source: unknown, ...args: unknown[]) => Promise<void>} */
  async doesNotReject(source, ...args) {
    thrown().expectNoThrow(failureOf(this, thrown().expectNoThrow, 'doesNotReject'), await thrown().outcomeOfPromise(source), args);
  },

  /** @type {Assertion} */
  ifError(actual) {
    if (actual === undefined || actual === null) return;
    const { message, constructor, stack } = Object(actual);
    const text = typeof message === 'string' ? message || (constructor?.name ?? '') : inspect(actual);
    const error = new AssertionError({ ...failureOf(this, methods.ifError), actual, expected: null, message: `ifError got unwanted exception: ${text}` });
    // Where the unwanted error was made says more than where it was noticed.
    const known = String(error.stack).split('\n');
    const origin = typeof stack === 'string' ? stack.split('\n').filter((line) => line.startsWith('    at ') && !known.includes(line)) : [];
    error.stack = [...known, ...origin].join('\n');
    throw error;
  },
};

const strictMethods = {
  equal: methods.strictEqual, notEqual: methods.notStrictEqual, deepEqual: methods.deepStrictEqual, notDeepEqual: methods.notDeepStrictEqual,
};

/**
 * @this {object}
 * @param {Options} [options]
 */
function Assert(options) {
  if (new.target === undefined) throw errors().codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Class constructor Assert cannot be invoked without `new`');
  const chosen = { strict: true, ...options };
  if (chosen.diff !== undefined) checkOneOf(chosen.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, settings, { value: chosen });
  Object.assign(this, { AssertionError }, chosen.strict ? strictMethods : {});
}
Object.assign(Assert.prototype, methods);

const strict = Object.assign(truth('strict'), methods, strictMethods, { AssertionError, Assert });
const assert = Object.assign(truth('ok'), methods, { AssertionError, Assert, strict });
assert.ok = assert;
Object.assign(strict, { ok: assert, strict });

module.exports = assert;
