// What the files of this folder share: names of encodings, limits, and kinds of bytes.

/** @typedef {import('./binding').Encoding} Encoding */

const errors = () => require('../errors/index.js');

const kMaxLength = 2 ** 32;
const kStringMaxLength = 0x1fffffe8;

/** @type {Record<string, Encoding | undefined>} */
const encodings = Object.setPrototypeOf({
  'utf8': 'utf8', 'utf-8': 'utf8', 'utf16le': 'utf16le', 'utf-16le': 'utf16le', 'ucs2': 'utf16le', 'ucs-2': 'utf16le',
  'latin1': 'latin1', 'binary': 'latin1', 'ascii': 'ascii', 'hex': 'hex', 'base64': 'base64', 'base64url': 'base64url',
}, null);

/**
 * Returns the usual name of an encoding, or undefined if there is none such.
 * @param {string} name
 */
const findEncoding = (name) => encodings[name] ?? encodings[name.toLowerCase()];

/**
 * Is findEncoding for any value, and throws where that returns undefined.
 * @param {unknown} name
 */
function encodingOf(name) {
  const encoding = findEncoding(`${name}`);
  if (encoding === undefined) throw errors().unknownEncoding(typeof name === 'object' ? `${name}` : name);
  return encoding;
}

/** @type {(prototype: object, name: PropertyKey) => (this: unknown) => unknown} */
const getterOf = (prototype, name) => /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
const typedName = getterOf(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag);
const sizeOfArrayBuffer = getterOf(ArrayBuffer.prototype, 'byteLength');

/** @type {(value: unknown) => value is Uint8Array} */
const isBytes = (value) => typedName.call(value) === 'Uint8Array';

/** @type {(value: unknown) => value is Uint8Array | Uint16Array | Float64Array} */
const isTypedArray = (value) => typedName.call(value) !== undefined;

/** @type {(value: unknown) => value is ArrayBuffer} */
const isArrayBuffer = (value) => {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || Array.isArray(value)) return false;
  try {
    sizeOfArrayBuffer.call(value);
    return true;
  } catch {
    return false;
  }
};

/** @type {(value: unknown, name: string) => asserts value is Uint8Array} */
const checkBytes = (value, name) => {
  if (!isBytes(value)) throw errors().invalidType(name, ['Buffer', 'Uint8Array'], value);
};

/**
 * Returns the same memory as a Uint8Array, which is empty if the memory is detached.
 * @param {ArrayBuffer | ArrayBufferView} source
 * @returns {Uint8Array}
 */
function bytesOf(source) {
  if (isBytes(source)) return source;
  const memory = ArrayBuffer.isView(source) ? source.buffer : source;
  if (sizeOfArrayBuffer.call(memory) === 0) return new Uint8Array(0);
  return ArrayBuffer.isView(source) ? new Uint8Array(memory, source.byteOffset, source.byteLength) : new Uint8Array(memory);
}

/** @type {Record<string, unknown>} */
const noOptions = Object.create(null);

/**
 * Takes options as the web does: any object, null or undefined.
 * @param {unknown} options
 */
function optionsOf(options) {
  if (options === undefined || options === null) return noOptions;
  if (Object(options) !== options) throw errors().invalidType('options', 'object', options);
  return /** @type {Record<string, unknown>} */ (options);
}

/** @param {string} [name] */
const outOfBounds = (name) =>
  errors().codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds');

module.exports = { errors, kMaxLength, kStringMaxLength, findEncoding, encodingOf, isBytes, isTypedArray, isArrayBuffer, checkBytes, bytesOf, optionsOf, outOfBounds };
