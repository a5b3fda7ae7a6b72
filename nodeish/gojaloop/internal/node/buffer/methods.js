// Buffer's methods for text, searching, comparing and filling. They serve any Uint8Array.
const binding = require('./binding');
const { checkInteger, checkString } = require('../errors/checks.js');
const { errors, kMaxLength, findEncoding, encodingOf, isBytes, checkBytes, bytesOf, outOfBounds } = require('./basics.js');

const { min, max, trunc } = Math;

// Searching for a byte is common, and making an array costs more than the search.
const oneByte = new Uint8Array(1);

/** What scripts set as buffer.INSPECT_MAX_BYTES. */
const shown = { most: 50 };

/** @type {(value: unknown, most: number) => number} */
const clamped = (value, most) => min(max(trunc(/** @type {number} */ (value)) || 0, 0), most);

/** @type {(value: unknown, name: string, fallback: number, most?: number) => number} */
const offsetOr = (value, name, fallback, most = kMaxLength) => {
  if (value === undefined) return fallback;
  checkInteger(value, name, 0, most);
  return value;
};

/** @type {(value: unknown, name: string, most?: number) => number} */
const copyOffset = (value, name, most) => {
  const number = Number(value);
  const offset = Number.isInteger(value) || Math.abs(number) <= Number.MAX_SAFE_INTEGER ? Math.floor(number) : 0;
  if (offset < 0 || (most !== undefined && offset > most)) throw errors().outOfRange(name, most === undefined ? '>= 0' : `>= 0 && <= ${most}`, offset);
  return offset;
};

/** @type {(haystack: Uint8Array, value: unknown, offset: unknown, encodingName: unknown, forward: boolean) => number} */
const search = (haystack, value, offset, encodingName, forward) => {
  if (!ArrayBuffer.isView(haystack)) throw errors().invalidType('buffer', ['Buffer', 'TypedArray', 'DataView'], haystack);
  if (typeof offset === 'string') return search(haystack, value, undefined, offset, forward);
  const bytes = bytesOf(haystack);
  const { length } = bytes;
  let from = trunc(/** @type {number} */ (offset));
  if (Number.isNaN(from)) from = forward ? 0 : length;
  else if (from < 0) from += length;

  let needle;
  let wide = false;
  if (typeof value === 'number') {
    oneByte[0] = value;
    needle = oneByte;
  } else if (typeof value === 'string') {
    const encoding = encodingName === undefined ? 'utf8' : encodingOf(encodingName);
    needle = new Uint8Array(binding.encode(value, encoding));
    wide = encoding === 'utf16le';
  } else if (isBytes(value)) {
    needle = value;
    wide = typeof encodingName === 'string' && findEncoding(encodingName) === 'utf16le';
  } else {
    throw errors().invalidType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }

  if (needle.length === 0) return clamped(from, length);
  if (from < 0 && !forward) return -1;
  from = clamped(from, length);
  if (!wide) return binding.search(bytes, needle, from, forward, false);
  return needle.length < 2 ? -1 : binding.search(bytes, needle.subarray(0, needle.length - (needle.length % 2)), from - (from % 2), forward, true);
};

/** @type {(bytes: Uint8Array, value: unknown, offset: unknown, end: unknown, encodingName: unknown) => void} */
const fill = (bytes, value, offset, end, encodingName) => {
  let pattern = ArrayBuffer.isView(value) ? bytesOf(value) : undefined;
  if (typeof value === 'string') {
    if (offset === undefined || typeof offset === 'string') [encodingName, offset, end] = [offset, 0, undefined];
    else if (typeof end === 'string') [encodingName, end] = [end, undefined];
    if (encodingName !== undefined && encodingName !== null) checkString(encodingName, 'encoding');
    const encoding = encodingOf(encodingName || 'utf8');
    pattern = value === '' ? new Uint8Array(1) : new Uint8Array(binding.encode(value, encoding));
  }
  const start = offsetOr(offset, 'offset', 0);
  const stop = offset === undefined ? bytes.length : offsetOr(end, 'end', bytes.length, bytes.length);
  if (stop > bytes.byteLength) throw outOfBounds();
  if (start >= stop) return;
  if (pattern?.length === 0) throw errors().invalidValue('value', value);
  binding.fill(bytes, start, stop, pattern ?? Uint8Array.of(/** @type {number} */ (value)));
};

/** @type {<Bytes extends Uint8Array>(bytes: Bytes, size: number) => Bytes} */
const swap = (bytes, size) => {
  if (bytes.length % size !== 0) throw errors().codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${size * 8}-bits`);
  binding.swap(bytes, size);
  return bytes;
};

const methods = {
  /** @type {(this: Uint8Array, encoding?: string | null, start?: number, end?: number) => string} */
  toString(encoding, start, end) {
    const { length } = this;
    const from = start === undefined ? 0 : clamped(start, length);
    const to = end === undefined ? length : clamped(end, length);
    return to <= from ? '' : binding.decode(this, from, to, encoding === undefined ? 'utf8' : encodingOf(encoding));
  },

  /** @type {(this: Uint8Array, string: string, offset?: number | string, length?: number | string, encoding?: string) => number} */
  write(string, offset, length, encoding) {
    if (offset === undefined) [length, encoding] = [undefined, undefined];
    else if (typeof offset === 'string' && length === undefined) [offset, encoding] = [0, offset];
    else if (typeof length === 'string') [length, encoding] = [undefined, length];
    const size = this.length;
    const start = offsetOr(offset, 'offset', 0, size);
    const end = min(start + offsetOr(length, 'length', size, size), size);
    const known = encoding ? encodingOf(encoding) : 'utf8';
    checkText(string);
    return binding.write(this, start, end, string, known);
  },

  /** @this {Uint8Array} */
  toJSON() { return { type: 'Buffer', data: Array.from(this) }; },

  /** @type {(this: Uint8Array, otherBuffer: Uint8Array) => boolean} */
  equals(otherBuffer) {
    checkBytes(otherBuffer, 'otherBuffer');
    const { length } = this;
    return length === otherBuffer.length && binding.compare(this, 0, length, otherBuffer, 0, length) === 0;
  },

  /** @type {(this: Uint8Array, target: Uint8Array, targetStart?: number, targetEnd?: number, sourceStart?: number, sourceEnd?: number) => number} */
  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    checkBytes(target, 'target');
    const theirStart = offsetOr(targetStart, 'targetStart', 0);
    const theirEnd = offsetOr(targetEnd, 'targetEnd', target.length, target.length);
    const start = offsetOr(sourceStart, 'sourceStart', 0);
    const end = offsetOr(sourceEnd, 'sourceEnd', this.length, this.length);
    return binding.compare(this, min(start, end), end, target, min(theirStart, theirEnd), theirEnd);
  },

  /** @type {(this: Uint8Array, target: ArrayBufferView, targetStart?: number, sourceStart?: number, sourceEnd?: number) => number} */
  copy(target, targetStart, sourceStart, sourceEnd) {
    if (!ArrayBuffer.isView(this)) checkBytes(this, 'source');
    if (!ArrayBuffer.isView(target)) checkBytes(target, 'target');
    const from = bytesOf(this);
    const to = bytesOf(target);
    const at = targetStart === undefined ? 0 : copyOffset(targetStart, 'targetStart');
    const start = sourceStart === undefined ? 0 : copyOffset(sourceStart, 'sourceStart', from.length);
    const end = sourceEnd === undefined ? from.length : min(copyOffset(sourceEnd, 'sourceEnd'), from.length);
    return at >= to.length || start >= end ? 0 : binding.copy(to, at, to.length, from, start, end);
  },

  /** @type {(this: Uint8Array, value: string | number | Uint8Array, byteOffset?: number | string, encoding?: string) => number} */
  indexOf: function indexOf(value, byteOffset, encoding) { return search(this, value, byteOffset, encoding, true); },

  /** @type {(this: Uint8Array, value: string | number | Uint8Array, byteOffset?: number | string, encoding?: string) => number} */
  lastIndexOf: function lastIndexOf(value, byteOffset, encoding) { return search(this, value, byteOffset, encoding, false); },

  /** @type {(this: Uint8Array, value: string | number | Uint8Array, byteOffset?: number | string, encoding?: string) => boolean} */
  includes: function includes(value, byteOffset, encoding) { return search(this, value, byteOffset, encoding, true) !== -1; },

  /** @type {<Bytes extends Uint8Array>(this: Bytes, value: unknown, offset?: number | string, end?: number | string, encoding?: string) => Bytes} */
  fill(value, offset, end, encoding) {
    fill(this, value, offset, end, encoding);
    return this;
  },

  /** @this {Uint8Array} */
  swap16() { return swap(this, 2); },
  /** @this {Uint8Array} */
  swap32() { return swap(this, 4); },
  /** @this {Uint8Array} */
  swap64() { return swap(this, 8); },

  /** @type {(this: Uint8Array, depth?: number, options?: object) => string} */
  inspect(depth, options) { return require('./inspect.js').describe(this, shown.most, options); },
};

/** @type {(value: unknown) => void} */
const checkText = (value) => {
  if (typeof value !== 'string') throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
};

const badIndex = () => errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');

/**
 * Returns the methods for one encoding, such as hexSlice and hexWrite, which Node does not document but packages call.
 * @param {string} name
 * @returns {Record<string, Function> & ThisType<Uint8Array>}
 */
function methodsFor(name) {
  const encoding = encodingOf(name);
  const refusesExcess = name === 'ascii' || name === 'latin1' || name === 'utf8';
  return {
    [`${name}Slice`](start = 0, /** @type {number | undefined} */ end = undefined) {
      const from = trunc(start) || 0;
      const to = end === undefined ? this.length : trunc(end) || 0;
      if (from > this.length) throw outOfBounds();
      if (from < 0 || to < 0 || to > this.length) throw badIndex();
      return binding.decode(this, from, max(from, to), encoding);
    },
    [`${name}Write`](/** @type {string} */ string, offset = 0, /** @type {number | undefined} */ length = undefined) {
      checkText(string);
      if (offset < 0 || offset > this.length) throw outOfBounds('offset');
      const start = clamped(offset, this.length);
      const room = this.length - start;
      if (length !== undefined && (length < 0 || (length > room && refusesExcess))) throw outOfBounds('length');
      return binding.write(this, start, start + clamped(length ?? room, room), string, encoding);
    },
  };
}

/** @param {object} prototype */
function addMethods(prototype) {
  Object.assign(prototype, methods, { toLocaleString: methods.toString, [Symbol.for('nodejs.util.inspect.custom')]: methods.inspect });
  for (const name of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) Object.assign(prototype, methodsFor(name));
}

module.exports = { methods, addMethods, fill, shown };
