// Node's coded errors. Each module makes its own kinds with codedError.

/** @typedef {Error & { code: string }} CodedError */
/** @typedef {CodedError & { errno: number, syscall?: string, path?: string, dest?: string }} SystemError */

const { defineProperty } = Object;
const errorTypes = { Error, TypeError, RangeError, SyntaxError, URIError };

/** @type {(value: unknown, options?: { depth: number }) => string} */
const inspect = (value, options) => require('../util/inspect.js').inspect(value, options);

/** @this {CodedError} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * @template {object} Details
 * @param {new (message: string) => Error} Type
 * @param {string} code
 * @param {string} message
 * @param {Details} [details] further properties
 * @returns {CodedError & Details}
 */
function codedError(Type, code, message, details) {
  const error = new Type(message);
  const { name, stack } = error;
  if (typeof stack === 'string' && stack.startsWith(name)) error.stack = `${name} [${code}]${stack.slice(name.length)}`;
  defineProperty(error, 'toString', { value: toString, writable: true, configurable: true });
  return Object.assign(error, { code }, details);
}

/**
 * Describes a value as Node does after "Received".
 * @param {unknown} value
 */
function received(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    return value.constructor && 'name' in value.constructor ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const shown = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${shown.includes("'") ? JSON.stringify(shown) : `'${shown}'`})`;
}

/**
 * Returns "a", "a or b", "a, b, or c".
 * @param {readonly string[]} items
 * @param {string} [conjunction]
 */
function listOf(items, conjunction = 'or') {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(', ')}, ${conjunction} ${items.at(-1)}`;
}

/** @param {readonly string[]} expected */
function describeTypes(expected) {
  const isType = /^(string|[Ff]unction|number|[Oo]bject|boolean|bigint|symbol)$/;
  let types = expected.filter((name) => isType.test(name)).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !isType.test(name) && /^[A-Z][a-zA-Z0-9]*$/.test(name));
  const others = expected.filter((name) => !isType.test(name) && !classes.includes(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const phrases = [];
  if (types.length > 0) phrases.push(`${types.length > 1 ? 'one ' : ''}of type ${listOf(types)}`);
  if (classes.length > 0) phrases.push(`an instance of ${listOf(classes)}`);
  if (others.length > 1) phrases.push(`one of ${listOf(others)}`);
  if (others.length === 1) phrases.push(others[0].toLowerCase() === others[0] ? others[0] : `an ${others[0]}`);
  return phrases.join(' or ');
}

/** @param {string} name */
const kindOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name such as "path", "options.flag" or "first argument"
 * @param {string | readonly string[]} expected types such as "string", and classes such as "Buffer"
 * @param {unknown} value
 */
function invalidType(name, expected, value) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${kindOf(name)}`;
  const wanted = describeTypes(typeof expected === 'string' ? [expected] : expected);
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The ${subject} must be ${wanted}. Received ${received(value)}`);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 * @param {new (message: string) => Error} [Type]
 */
function invalidValue(name, value, reason = 'is invalid', Type = TypeError) {
  const shown = inspect(value);
  return codedError(Type, 'ERR_INVALID_ARG_VALUE', `The ${kindOf(name)} '${name}' ${reason}. Received ${shown.length > 128 ? `${shown.slice(0, 128)}...` : shown}`);
}

/**
 * @param {string} name
 * @param {string} range such as ">= 0 && <= 255"
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const isWhole = typeof value === 'bigint' || (typeof value === 'number' && Number.isInteger(value));
  const isLarge = isWhole && Math.abs(Number(value)) > 2 ** 32;
  const shown = isLarge ? inspect(value).replace(/\B(?=(\d{3})+(n|$))/g, '_') : inspect(value);
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`);
}

/** @param {string[]} names */
function missingArguments(...names) {
  const list = listOf(names.map((name) => `"${name}"`), 'and');
  return codedError(TypeError, 'ERR_MISSING_ARGS', `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`);
}

/** @param {string} type */
const invalidThis = (type) => codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

const illegalConstructor = () => codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {unknown} encoding */
const unknownEncoding = (encoding) =>
  codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${typeof encoding === 'string' ? encoding : inspect(encoding)}`);

/** @param {string} member such as "v8.getHeapSnapshot" */
const notImplemented = (member) => codedError(Error, 'ERR_NOT_IMPLEMENTED', `${member} is not implemented by gojaloop`);

/**
 * Gives target a function for each name, which throws notImplemented when called or constructed.
 * @template {object} Target
 * @param {Target} target
 * @param {string} owner such as "v8"
 * @param {readonly string[]} names
 * @returns {Target}
 */
function lack(target, owner, names) {
  for (const name of names) {
    const value = defineProperty(function () { throw notImplemented(`${owner}.${name}`); }, 'name', { value: name });
    defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
  }
  return target;
}

class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {{ cause?: unknown }} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/**
 * @param {keyof typeof errorTypes} type
 * @param {string} code
 * @param {string} message
 */
const fromBinding = (type, code, message) => codedError(errorTypes[type], code, message);

/**
 * @param {string} permission
 * @param {string} resource
 */
const accessDenied = (permission, resource) =>
  codedError(Error, 'ERR_ACCESS_DENIED', `Access to this API has been restricted. The host has not granted ${permission}${resource && ` for '${resource}'`}`, { permission, resource });

/**
 * @param {number} errno
 * @param {string} code
 * @param {string} text
 * @returns {SystemError}
 */
const systemError = (errno, code, text) => Object.assign(new Error(`${code}: ${text}`), { errno, code });

/**
 * Adds the call and its paths to a system's error from a binding, and returns any other error as it is.
 * @template Thrown
 * @param {Thrown} error
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {Thrown | SystemError}
 */
function describeCall(error, syscall, path, dest) {
  if (!(error instanceof Error) || !('errno' in error) || !('code' in error) || 'syscall' in error) return error;
  const paths = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  const details = { errno: Number(error.errno), code: String(error.code), syscall };
  return Object.assign(new Error(`${error.message}, ${syscall}${paths}`), details, path === undefined ? {} : { path }, dest === undefined ? {} : { dest });
}

module.exports = {
  codedError, received, listOf, invalidType, invalidValue, outOfRange, missingArguments, invalidThis, illegalConstructor,
  unknownEncoding, notImplemented, lack, AbortError, fromBinding, accessDenied, systemError, describeCall,
};
