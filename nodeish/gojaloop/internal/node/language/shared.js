// SharedArrayBuffer and Atomics for a runtime that has one thread. Nothing else can see the
// memory, so it is an ArrayBuffer under another prototype, and every operation is atomic.
const { typedLength, typedName } = require('../util/slots.js');
const { sleep } = require('./binding');
const { tagged } = require('./tag.js');

/** @type {(buffer: object) => number} */
const lengthOf = (buffer) => Reflect.get(ArrayBuffer.prototype, 'byteLength', buffer);

class SharedArrayBuffer {
  /**
   * @param {number} length
   * @param {{ maxByteLength?: number }} [options]
   */
  constructor(length, options = undefined) {
    if (options?.maxByteLength !== undefined) throw require('../errors/index.js').notImplemented('A growable SharedArrayBuffer');
    return Object.setPrototypeOf(new ArrayBuffer(length), new.target.prototype);
  }

  get byteLength() { return lengthOf(this); }
  get maxByteLength() { return lengthOf(this); }
  get growable() { return false; }

  /** @type {(start?: number, end?: number) => SharedArrayBuffer} */
  slice(start, end) { return Object.setPrototypeOf(new Uint8Array(/** @type {never} */ (this)).slice(start, end).buffer, SharedArrayBuffer.prototype); }
}

/** @typedef {Int32Array} Integers any typed array of integers, whose items may also be bigints */

/** @type {(array: Integers, index: number) => number} */
function checkedIndex(array, index) {
  if (!/^(Big)?(Int|Uint)\d+Array$/.test(typedName(array))) throw new TypeError(`${Object.prototype.toString.call(array)} is not an integer typed array.`);
  const whole = Math.trunc(index) || 0;
  if (whole < 0 || whole >= typedLength(array)) throw new RangeError('Invalid atomic access index');
  return whole;
}

/**
 * What array would hold of value.
 * @type {(array: Integers, value: number) => number}
 */
const asItem = (array, value) => Reflect.get(globalThis, typedName(array)).of(value)[0];

/** @type {(combine: (old: number, value: number) => number) => (array: Integers, index: number, value: number) => number} */
const changing = (combine) => (array, index, value) => {
  const at = checkedIndex(array, index);
  const item = asItem(array, value);
  const old = array[at];
  array[at] = combine(old, item);
  return old;
};

/** @type {(array: Integers, index: number) => number} */
function waitableIndex(array, index) {
  if (typedName(array) !== 'Int32Array' && typedName(array) !== 'BigInt64Array') throw new TypeError(`${Object.prototype.toString.call(array)} is not an int32 or BigInt64 typed array.`);
  return checkedIndex(array, index);
}

const Atomics = {
  add: changing((old, value) => old + value),
  sub: changing((old, value) => old - value),
  and: changing((old, value) => old & value),
  or: changing((old, value) => old | value),
  xor: changing((old, value) => old ^ value),
  exchange: changing((_, value) => value),
  /** @type {(array: Integers, index: number) => number} */
  load: (array, index) => array[checkedIndex(array, index)],
  /** @type {(array: Integers, index: number, value: number) => number} */
  store(array, index, value) {
    array[checkedIndex(array, index)] = value;
    return typeof value === 'bigint' ? value : Math.trunc(value) || 0;
  },
  /** @type {(array: Integers, index: number, expected: number, value: number) => number} */
  compareExchange: (array, index, expected, value) => changing((old, item) => (old === asItem(array, expected) ? item : old))(array, index, value),
  /** @param {number} size */
  isLockFree: (size) => [1, 2, 4, 8].includes(Math.trunc(size)),
  /** @type {(array: Integers, index: number, value: number, timeout?: number) => string} */
  wait(array, index, value, timeout) {
    const at = waitableIndex(array, index);
    if (!(array.buffer instanceof SharedArrayBuffer)) throw new TypeError(`${Object.prototype.toString.call(array)} is not a shared typed array.`);
    if (array[at] !== asItem(array, value)) return 'not-equal';
    sleep(Number.isNaN(Number(timeout)) ? Infinity : Math.max(Number(timeout), 0));
    return 'timed-out';
  },
  /**
   * Nobody can be waiting while this runs.
   * @type {(array: Integers, index: number) => number}
   */
  notify(array, index) {
    waitableIndex(array, index);
    return 0;
  },
  waitAsync() { throw require('../errors/index.js').notImplemented('Atomics.waitAsync'); },
};
Object.defineProperty(Atomics, Symbol.toStringTag, { value: 'Atomics', configurable: true });

module.exports = { Atomics, ...tagged({ SharedArrayBuffer }) };
