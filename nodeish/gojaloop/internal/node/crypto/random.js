// Random values.
const binding = require('./binding');
const { bytesOf } = require('../buffer/basics.js');
const { Buffer } = require('../buffer/buffer.js');
const { checkBoolean, checkFunction, checkNumber, checkObject } = require('../errors/checks.js');
const { errors, maxSize, isBinary, withBuffer, fieldsOf, nextTick } = require('./support.js');

const intRange = 2 ** 48;
const scratch = Buffer.alloc(16);

/** @type {(size: unknown, callback?: unknown) => Uint8Array | undefined} */
function randomBytes(size, callback) {
  checkNumber(size, 'size', 0, maxSize);
  if (callback === undefined) return Buffer.from(binding.randomBytes(undefined, size));
  binding.randomBytes(withBuffer(callback), size);
  return undefined;
}

/**
 * Returns the bytes to fill. Offset and size count elements.
 * @type {(buffer: unknown, offset: unknown, size: unknown) => Uint8Array}
 */
function partOf(buffer, offset, size) {
  if (!isBinary(buffer)) throw errors().invalidType('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const bytes = bytesOf(buffer);
  const unit = Number(fieldsOf(buffer).BYTES_PER_ELEMENT ?? 1);
  checkNumber(offset, 'offset');
  checkNumber(offset * unit, 'offset', 0, Math.min(bytes.length, maxSize));
  const start = Math.trunc(offset * unit);
  if (size === undefined) return bytes.subarray(start);
  checkNumber(size, 'size');
  checkNumber(size * unit, 'size', 0, maxSize);
  const end = start + size * unit;
  if (end > bytes.length) throw errors().outOfRange('size + offset', `<= ${bytes.length}`, end);
  return bytes.subarray(start, end);
}

/** @type {(buffer: unknown, offset?: unknown, size?: unknown) => unknown} */
function randomFillSync(buffer, offset = 0, size = undefined) {
  binding.fillRandom(partOf(buffer, offset, size));
  return buffer;
}

/** @type {(buffer: unknown, offset?: unknown, size?: unknown, callback?: unknown) => void} */
function randomFill(buffer, offset, size, callback) {
  if (typeof offset === 'function') [offset, size, callback] = [0, undefined, offset];
  else if (typeof size === 'function') [size, callback] = [undefined, size];
  const done = callback;
  const target = partOf(buffer, offset, size);
  checkFunction(done, 'callback');
  binding.randomBytes((error, memory) => {
    if (error) return done(error);
    if (target.length > 0) target.set(new Uint8Array(memory));
    return done(null, buffer);
  }, target.length);
}

/** @type {(value: unknown, name: string) => asserts value is number} */
const checkSafe = (value, name) => {
  if (!Number.isSafeInteger(value)) throw errors().invalidType(name, 'a safe integer', value);
};

/** @type {(min: unknown, max?: unknown, callback?: unknown) => number | undefined} */
function randomInt(min, max, callback) {
  const fromZero = max === undefined || typeof max === 'function';
  const [least, above, done] = fromZero ? [0, min, max] : [min, max, callback];
  if (done !== undefined) checkFunction(done, 'callback');
  checkSafe(least, 'min');
  checkSafe(above, 'max');
  if (above <= least) throw errors().outOfRange('max', `greater than the value of "min" (${least})`, above);
  const range = above - least;
  if (range >= intRange) throw errors().outOfRange(fromZero ? 'max' : 'max - min', `<= ${intRange - 1}`, range);
  // A draw from the last, partial run of the range would favour the small results.
  let draw;
  do {
    binding.fillRandom(scratch);
    draw = scratch.readUInt16BE(0) * 2 ** 32 + scratch.readUInt32BE(2);
  } while (draw >= intRange - (intRange % range));
  const result = least + (draw % range);
  if (done === undefined) return result;
  nextTick(() => done(undefined, result));
  return undefined;
}

/** @param {unknown} [options] */
function randomUUID(options) {
  if (options !== undefined) {
    checkObject(options, 'options');
    const { disableEntropyCache = false } = fieldsOf(options);
    checkBoolean(disableEntropyCache, 'options.disableEntropyCache');
  }
  binding.fillRandom(scratch);
  scratch[6] = (scratch[6] & 0x0f) | 0x40; // the version
  scratch[8] = (scratch[8] & 0x3f) | 0x80; // the variant
  const hex = scratch.toString('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** @param {unknown} array */
function getRandomValues(array) {
  if (!ArrayBuffer.isView(array) || array instanceof DataView || `${Reflect.get(array, Symbol.toStringTag)}`.startsWith('Float')) {
    throw new (require('../events/exception.js').DOMException)('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > 65536) throw new (require('../events/exception.js').DOMException)('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  binding.fillRandom(bytesOf(array));
  return array;
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, getRandomValues };
