// Buffer itself, and the ways to make one.
const binding = require('./binding');
const { checkArray, checkInteger, checkNumber } = require('../errors/checks.js');
const { errors, kMaxLength, findEncoding, encodingOf, isBytes, isTypedArray, isArrayBuffer, checkBytes, outOfBounds } = require('./basics.js');
const { addMethods, fill } = require('./methods.js');
const { addNumberMethods } = require('./numbers.js');

/**
 * @typedef {typeof import('./methods.js').methods & import('./numbers.js').NumberMethods
 *   & { slice(start?: number, end?: number): Buffer, subarray(start?: number, end?: number): Buffer } & Uint8Array<ArrayBuffer>} Buffer
 */

const { defineProperty } = Object;
const { subarray } = Uint8Array.prototype;

/**
 * Makes Buffers from Uint8Array's own arguments. Buffer cannot be this class, since it is also called without new.
 * @type {new (source: number | ArrayLike<number> | ArrayBufferLike, offset?: number, length?: number) => Buffer}
 */
const Bytes = /** @type {never} */ (class extends Uint8Array {});

/**
 * @param {unknown} value
 * @param {string | number} [encodingOrOffset]
 * @param {number} [length]
 */
function Buffer(value, encodingOrOffset, length) {
  require('./deprecations.js').warnOnce('DEP0005', 'Buffer() is deprecated due to security and usability issues. '
    + 'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.');
  if (typeof value !== 'number') return statics.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw errors().invalidType('string', 'string', value);
  return allocate(value);
}

/** @param {number} size */
function allocate(size) {
  if (!(typeof size === 'number' && size >= 0 && size <= kMaxLength)) checkNumber(size, 'size', 0, kMaxLength);
  return new Bytes(size);
}

/** @type {(text: string, encoding: unknown) => Buffer} */
const fromString = (text, encoding) => new Bytes(binding.encode(text, typeof encoding === 'string' && encoding !== '' ? encodingOf(encoding) : 'utf8'));

/** @type {(memory: ArrayBuffer, offset: unknown, length: unknown) => Buffer} */
const fromMemory = (memory, offset, length) => {
  const start = Number(offset) || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw outOfBounds('offset');
  if (length === undefined) return new Bytes(memory, start);
  if (Number(length) > room) throw outOfBounds('length');
  return new Bytes(memory, start, Math.max(Number(length) || 0, 0));
};

/** @param {ArrayLike<number>} items */
function fromItems(items) {
  const { length } = items;
  const bytes = allocate(typeof length === 'number' && length > 0 ? length : 0);
  if (bytes.length > 0) bytes.set(items);
  return bytes;
}

/** @type {(value: object, encodingOrOffset: unknown, length: unknown) => Buffer | undefined} */
const fromObject = (value, encodingOrOffset, length) => {
  if (isArrayBuffer(value)) return fromMemory(value, encodingOrOffset, length);
  const inner = /** @type {unknown} */ (value.valueOf?.());
  if (inner !== value && inner !== null && (typeof inner === 'string' || typeof inner === 'object')) return statics.from(inner, encodingOrOffset, length);
  const shape = /** @type {{ length?: unknown, buffer?: unknown, type?: unknown, data?: unknown, [Symbol.toPrimitive]?: unknown }} */ (value);
  if (shape.length !== undefined || isArrayBuffer(shape.buffer)) return fromItems(/** @type {ArrayLike<number>} */ (value));
  if (shape.type === 'Buffer' && Array.isArray(shape.data)) return fromItems(shape.data);
  const convert = shape[Symbol.toPrimitive];
  const text = typeof convert === 'function' ? convert.call(value, 'string') : undefined;
  return typeof text === 'string' ? fromString(text, encodingOrOffset) : undefined;
};

// Packages call some of these with new, so those are plain functions.
const statics = {
  // Nothing reads this, since each Buffer has memory of its own.
  poolSize: 8192,

  /** @type {(value: unknown, encodingOrOffset?: unknown, length?: unknown) => Buffer} */
  from: function from(value, encodingOrOffset, length) {
    if (typeof value === 'string') return fromString(value, encodingOrOffset);
    const made = typeof value === 'object' && value !== null ? fromObject(value, encodingOrOffset, length) : undefined;
    if (made === undefined) throw errors().invalidType('first argument', ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'], value);
    return made;
  },

  /** @type {(view: unknown, offset?: number, length?: number) => Buffer} */
  copyBytesFrom(view, offset = 0, length = Number.MAX_SAFE_INTEGER) {
    if (!isTypedArray(view)) throw errors().invalidType('view', ['TypedArray'], view);
    if (view.length === 0) return new Bytes(0);
    checkInteger(offset, 'offset', 0);
    checkInteger(length, 'length', 0);
    const part = view.subarray(offset, offset + length);
    return fromItems(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },

  /** @param {number[]} items */
  of: (...items) => fromItems(items),

  /** @type {(size: number, value?: unknown, encoding?: string) => Buffer} */
  alloc: function alloc(size, value, encoding) {
    const bytes = allocate(size);
    if (value !== undefined && value !== 0 && size > 0) fill(bytes, value, 0, bytes.length, encoding);
    return bytes;
  },

  /** @param {number} size */
  allocUnsafe: function allocUnsafe(size) { return allocate(size); },

  /** @param {number} size */
  allocUnsafeSlow: function allocUnsafeSlow(size) { return allocate(size); },

  /** @type {(value: unknown) => value is Buffer} */
  isBuffer: (value) => value instanceof Buffer,

  /** @type {(buf1: Uint8Array, buf2: Uint8Array) => number} */
  compare(buf1, buf2) {
    checkBytes(buf1, 'buf1');
    checkBytes(buf2, 'buf2');
    return binding.compare(buf1, 0, buf1.length, buf2, 0, buf2.length);
  },

  /** @type {(encoding: unknown) => encoding is string} */
  isEncoding: (encoding) => typeof encoding === 'string' && findEncoding(encoding) !== undefined,

  /** @type {(list: readonly Uint8Array[], length?: number) => Buffer} */
  concat: function concat(list, length) {
    checkArray(list, 'list');
    if (list.length === 0) return new Bytes(0);
    if (length !== undefined) checkInteger(length, 'length', 0, kMaxLength);
    let total = 0;
    for (let i = 0; i < list.length; i++) {
      if (!isBytes(list[i])) checkBytes(list[i], `list[${i}]`);
      total += list[i].byteLength;
    }
    const whole = allocate(length ?? total);
    const end = whole.length;
    for (let i = 0, at = 0; i < list.length; i++) at += binding.copy(whole, at, end, list[i], 0, list[i].byteLength);
    return whole;
  },

  /** @type {(string: string | ArrayBufferView | ArrayBuffer, encoding?: string | null) => number} */
  byteLength(string, encoding) {
    if (typeof string !== 'string') {
      if (ArrayBuffer.isView(string) || isArrayBuffer(string)) return string.byteLength;
      throw errors().invalidType('string', ['string', 'Buffer', 'ArrayBuffer'], string);
    }
    const { length } = string;
    switch (encoding ? findEncoding(`${encoding}`) : 'utf8') {
      case 'latin1': case 'ascii': return length;
      case 'utf16le': return length * 2;
      case 'hex': return length >>> 1;
      case 'base64': case 'base64url': return ((length - (string.endsWith('==') ? 2 : Number(string.endsWith('=')))) * 3) >>> 2;
      default: return binding.utf8Length(string);
    }
  },
};

const { prototype } = Bytes;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.assign(Buffer, statics, { prototype });
defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
defineProperty(prototype, 'constructor', { value: Buffer });
for (const [name, source] of [['parent', 'buffer'], ['offset', 'byteOffset']]) {
  defineProperty(prototype, name, { enumerable: true, get() { return this instanceof Buffer ? Reflect.get(this, source) : undefined; } });
}
addMethods(prototype);
addNumberMethods(prototype);
Object.assign(prototype, {
  /** @type {(this: Uint8Array, start?: number, end?: number) => Uint8Array} */
  subarray(start, end) { return Object.setPrototypeOf(subarray.call(this, start, end), prototype); },
  /** @type {(this: Uint8Array, start?: number, end?: number) => Uint8Array} */
  slice(start, end) { return this.subarray(start, end); },
});

module.exports = { Buffer: /** @type {typeof statics & { new (value: unknown): Buffer, prototype: Buffer }} */ (/** @type {unknown} */ (Buffer)) };
