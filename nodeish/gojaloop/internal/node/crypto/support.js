// What the files of this folder share: bytes in, bytes out, and errors.
const { bytesOf, isArrayBuffer } = require('../buffer/basics.js');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction } = require('../errors/checks.js');

/** @typedef {import('../buffer/index.js').Buffer} Bytes */
/** @typedef {Record<string, unknown>} Options */

const errors = () => require('../errors/index.js');
const maxSize = 2 ** 31 - 1;
const viewTypes = ['Buffer', 'TypedArray', 'DataView'];
const nothing = new Uint8Array(0);

/** @type {(code: string, message: string, Type?: new (message: string) => Error) => Error} */
const failure = (code, message, Type = Error) => errors().codedError(Type, code, message);

/** @type {(value: unknown) => value is ArrayBuffer | ArrayBufferView} */
const isBinary = (value) => ArrayBuffer.isView(value) || isArrayBuffer(value);

/** @type {(value: unknown, name: string, encoding?: unknown) => Uint8Array} */
function toBytes(value, name, encoding) {
  if (typeof value === 'string') return Buffer.from(value, typeof encoding === 'string' && encoding !== 'buffer' ? encoding : 'utf8');
  if (isBinary(value)) return bytesOf(value);
  throw errors().invalidType(name, ['string', 'ArrayBuffer', ...viewTypes], value);
}

/**
 * Takes what an update method does. A string in UTF-8 is left for Go to convert.
 * @type {(data: unknown, encoding?: unknown, name?: string) => string | Uint8Array}
 */
function toData(data, encoding, name = 'data') {
  if (ArrayBuffer.isView(data)) return bytesOf(data);
  if (typeof data !== 'string') throw errors().invalidType(name, ['string', ...viewTypes], data);
  if (encoding === 'hex' && data.length % 2 === 1) throw errors().invalidValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  return encoding === undefined || encoding === 'utf8' || !Buffer.isEncoding(encoding) ? data : toBytes(data, name, encoding);
}

/**
 * Returns a string if encoding is one that Buffer knows.
 * @type {(memory: ArrayBuffer | Uint8Array, encoding?: unknown) => Bytes | string}
 */
function encoded(memory, encoding) {
  const bytes = Buffer.from(memory);
  return encoding && Buffer.isEncoding(`${encoding}`) ? bytes.toString(`${encoding}`) : bytes;
}

/**
 * Returns the callback for a job of the binding, which hands its bytes on as a Buffer.
 * @type {(callback: unknown) => import('./binding').Done<ArrayBuffer>}
 */
function withBuffer(callback) {
  checkFunction(callback, 'callback');
  return (error, memory) => (error ? callback(error) : callback(null, Buffer.from(memory)));
}

/** @type {(value: unknown) => Options} */
const fieldsOf = (value) => Object(value);

/** @param {() => void} callback */
const nextTick = (callback) => require('../process/index.js').nextTick(callback);

/**
 * Returns a constructor for the same instances that may be called without new, as Node's may.
 * @param {Function} Class
 * @returns {Function}
 */
function callable(Class) {
  /** @param {unknown[]} args */
  function Constructor(...args) { return Reflect.construct(Class, args, new.target ?? Class); }
  Object.defineProperty(Constructor, 'name', { value: Class.name });
  Constructor.prototype = Object.defineProperty(Class.prototype, 'constructor', { value: Constructor });
  return Object.setPrototypeOf(Constructor, Class);
}

module.exports = { errors, maxSize, viewTypes, nothing, failure, isBinary, toBytes, toData, encoded, withBuffer, fieldsOf, nextTick, callable };
