const { checkObject } = require('../errors/checks.js');

/**
 * @typedef {object} Failure
 * @property {unknown} [actual]
 * @property {unknown} [expected]
 * @property {string} [operator]
 * @property {unknown} [message]
 * @property {'simple' | 'full'} [diff]
 * @property {Function} [stackStartFn] the stack starts at its caller
 * @property {Function} [stackStartFunction] the old name of stackStartFn
 */

/** @param {unknown} value */
function shortened(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(0, -512)}...` : value;
}

class AssertionError extends Error {
  /** @param {Failure} options */
  constructor(options) {
    checkObject(options, 'options');
    super(require('./messages.js').messageOf(options));
    this.generatedMessage = !options.message;
    this.code = 'ERR_ASSERTION';
    this.actual = options.actual;
    this.expected = options.expected;
    this.operator = options.operator;
    this.diff = options.diff ?? 'simple';
    // The stack takes its heading from the name when it is first read.
    const name = { __proto__: null, value: 'AssertionError [ERR_ASSERTION]', writable: true, configurable: true };
    Object.defineProperty(this, 'name', name);
    Reflect.get(Error, 'captureStackTrace')(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    Reflect.get(this, 'stack');
    this.name = 'AssertionError';
  }

  toString() { return `${this.name} [${this.code}]: ${this.message}`; }

  /**
   * The message has already shown the two values in full.
   * @type {(depth: number, options: object, inspect: Function) => string}
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const { actual, expected } = this;
    Object.assign(this, { actual: shortened(actual), expected: shortened(expected) });
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

module.exports = { AssertionError };
