// Node's coded errors, and the argument checks that throw them.
const { inspect } = require('../util/inspect.js');

function codedError(Type, code, message) {
  const error = new Type(message);
  const heading = `${error.name} [${code}]`;
  error.stack = heading + error.stack.slice(error.name.length);
  error.code = code;
  return Object.defineProperty(error, 'toString', {
    value: () => `${heading}: ${error.message}`,
    writable: true,
    configurable: true,
  });
}

function received(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  const shown = typeof value === 'string' && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${inspect(shown)})`;
}

const kindOf = (name) => (name.includes('.') ? 'property' : 'argument');

const invalidType = (name, expected, value) =>
  codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" ${kindOf(name)} must be ${expected}. Received ${received(value)}`);

const invalidValue = (name, reason, value) =>
  codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${kindOf(name)} '${name}' ${reason}. Received ${inspect(value)}`);

const outOfRange = (name, range, value) =>
  codedError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`);

function checkType(value, name, type) {
  if (typeof value !== type || value === null) throw invalidType(name, `of type ${type}`, value);
}

module.exports = { codedError, invalidType, invalidValue, outOfRange, checkType };
