// The checks of arguments, which throw Node's errors. Those load only when one is thrown.

const errors = () => require('./index.js');

/** @type {(value: unknown, name: string) => asserts value is string} */
const checkString = (value, name) => {
  if (typeof value !== 'string') throw errors().invalidType(name, 'string', value);
};

/** @type {(value: unknown, name: string) => asserts value is boolean} */
const checkBoolean = (value, name) => {
  if (typeof value !== 'boolean') throw errors().invalidType(name, 'boolean', value);
};

/** @type {(value: unknown, name: string) => asserts value is Function} */
const checkFunction = (value, name) => {
  if (typeof value !== 'function') throw errors().invalidType(name, 'function', value);
};

/**
 * Refuses null, arrays and functions.
 * @type {(value: unknown, name: string) => asserts value is object}
 */
const checkObject = (value, name) => {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw errors().invalidType(name, 'object', value);
};

/** @type {(value: unknown, name: string) => asserts value is unknown[]} */
const checkArray = (value, name) => {
  if (!Array.isArray(value)) throw errors().invalidType(name, 'Array', value);
};

/** @type {(value: unknown, name: string) => asserts value is ArrayBufferView} */
const checkView = (value, name) => {
  if (!ArrayBuffer.isView(value)) throw errors().invalidType(name, ['Buffer', 'TypedArray', 'DataView'], value);
};

/**
 * NaN passes unless there is a bound.
 * @type {(value: unknown, name: string, least?: number, most?: number) => asserts value is number}
 */
const checkNumber = (value, name, least, most) => {
  if (typeof value !== 'number') throw errors().invalidType(name, 'number', value);
  if ((least === undefined || value >= least) && (most === undefined || value <= most)) return;
  const bounds = [least === undefined ? '' : `>= ${least}`, most === undefined ? '' : `<= ${most}`];
  throw errors().outOfRange(name, bounds.filter(Boolean).join(' && '), value);
};

/** @type {(value: unknown, name: string, least?: number, most?: number) => asserts value is number} */
const checkInteger = (value, name, least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) => {
  if (typeof value === 'number' && !Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', value);
  checkNumber(value, name, least, most);
};

/**
 * Undefined passes.
 * @type {(value: unknown, name: string) => void}
 */
const checkSignal = (value, name) => {
  if (value !== undefined && (typeof value !== 'object' || value === null || !('aborted' in value))) {
    throw errors().invalidType(name, 'AbortSignal', value);
  }
};

/** @type {<Choice>(value: unknown, name: string, choices: readonly Choice[]) => asserts value is Choice} */
const checkOneOf = (value, name, choices) => {
  if (choices.some((choice) => choice === value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw errors().invalidValue(name, value, `must be one of: ${shown.join(', ')}`);
};

/**
 * Returns a port that is given as a number or as its digits.
 * @param {unknown} port
 * @param {string} [name]
 * @param {boolean} [allowsZero]
 */
function toPort(port, name = 'Port', allowsZero = true) {
  const number = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '') ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= (allowsZero ? 0 : 1) && number <= 0xffff) return number;
  throw errors().codedError(RangeError, 'ERR_SOCKET_BAD_PORT', `${name} should be ${allowsZero ? '>=' : '>'} 0 and < 65536. Received ${errors().received(port)}.`);
}

module.exports = { checkString, checkBoolean, checkFunction, checkObject, checkArray, checkView, checkNumber, checkInteger, checkSignal, checkOneOf, toPort };
