// The module util: format, inspect and promisify.
const { checkType } = require('../errors/old.js');
const { inspect } = require('../util/inspect.js');

function hasOwnWayToPrint(object) {
  if (typeof object[Symbol.toPrimitive] === 'function' && !(object instanceof Date)) return true;
  return typeof object.toString === 'function' && !Function.prototype.toString.call(object.toString).includes('[native code]');
}

function asString(value) {
  if (typeof value === 'number' || typeof value === 'bigint') return inspect(value);
  return typeof value === 'object' && value !== null && !hasOwnWayToPrint(value) ? inspect(value, { depth: 0 }) : String(value);
}

function asJSON(value) {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof TypeError && /circular/i.test(error.message)) return '[Circular]';
    throw error;
  }
}

const asNumber = (convert) => (value) => inspect(typeof value === 'symbol' ? NaN : convert(value));

const placeholders = {
  s: asString,
  d: asNumber((value) => (typeof value === 'bigint' ? value : Number(value))),
  i: asNumber((value) => (typeof value === 'bigint' ? value : parseInt(value))),
  f: asNumber(parseFloat),
  j: asJSON,
  o: (value) => inspect(value, { depth: 4 }),
  O: (value) => inspect(value),
  c: () => '',
};

function format(...args) {
  let next = 1;
  if (args.length > 1 && typeof args[0] === 'string' && args[0].includes('%')) {
    args[0] = args[0].replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === '%') return '%';
      return next < args.length ? placeholders[letter](args[next++]) : whole;
    });
    args.splice(1, next - 1);
  }
  return args.map((value) => (typeof value === 'string' ? value : inspect(value))).join(' ');
}

function promisify(original) {
  checkType(original, 'original', 'function');
  return original[promisify.custom] ?? function (...args) {
    return new Promise((resolve, reject) => {
      Reflect.apply(original, this, [...args, (error, value) => (error ? reject(error) : resolve(value))]);
    });
  };
}
promisify.custom = Symbol.for('nodejs.util.promisify.custom');

module.exports = { format, inspect, promisify };
