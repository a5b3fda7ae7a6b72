// What all the files of this folder need. Errors and Buffer load at first use.
const binding = require('../process/binding');

const errors = () => require('../errors/index.js');

/** @type {typeof import('../buffer/index.js').Buffer | undefined} */
let loadedBuffer;
const bufferClass = () => loadedBuffer ??= require('../buffer/index.js').Buffer;

/**
 * This is process.nextTick without the checks, for which goja would gather the arguments in an array.
 * @type {<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args) => void}
 */
const nextTick = binding.nextTick;

const messages = {
  ERR_MULTIPLE_CALLBACK: 'Callback called multiple times',
  ERR_METHOD_NOT_IMPLEMENTED: 'The %s method is not implemented',
  ERR_STREAM_ALREADY_FINISHED: 'Cannot call %s after a stream was finished',
  ERR_STREAM_CANNOT_PIPE: 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: 'Cannot call %s after a stream was destroyed',
  ERR_STREAM_NULL_VALUES: 'May not write null values to stream',
  ERR_STREAM_PREMATURE_CLOSE: 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: 'stream.push() after EOF',
  ERR_STREAM_UNABLE_TO_PIPE: 'Cannot pipe to a closed or destroyed stream',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: 'write after end',
};

/**
 * @param {keyof typeof messages} code
 * @param {string} [method]
 */
const streamError = (code, method = '') =>
  errors().codedError(code === 'ERR_STREAM_NULL_VALUES' ? TypeError : Error, code, messages[code].replace('%s', method));

/** @param {{ reason?: unknown }} [signal] */
const abortError = (signal) => new (errors().AbortError)(undefined, signal && { cause: signal.reason });

/** @param {unknown} chunk */
const invalidChunk = (chunk) => errors().invalidType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

/** @param {ArrayBufferView} view */
const asBuffer = (view) => bufferClass().from(view.buffer, view.byteOffset, view.byteLength);

/** @param {string} encoding */
function checkEncoding(encoding) {
  if (encoding !== 'utf8' && !bufferClass().isEncoding(encoding)) throw errors().unknownEncoding(encoding);
  return encoding;
}

/**
 * Copies members to a prototype. Methods are enumerable, since packages mix them in with for-in; accessors are not.
 * @template {object} Instance
 * @param {Instance} prototype
 * @param {Partial<Instance> & ThisType<Instance>} members
 */
function define(prototype, members) {
  for (const name of Reflect.ownKeys(members)) {
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(members, name));
    descriptor.enumerable = descriptor.get === undefined;
    Object.defineProperty(prototype, name, descriptor);
  }
}

/**
 * Makes a plain function the subclass of Parent.
 * @param {Function} Child
 * @param {Function} Parent
 * @returns {unknown}
 */
function derive(Child, Parent) {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  return Object.setPrototypeOf(Child, Parent);
}

/**
 * Takes the options that are functions, such as read, as the stream's methods, such as _read.
 * @param {object} stream
 * @param {import('./types.js').Options} options
 * @param {readonly (keyof import('./types.js').Options)[]} names
 */
function adopt(stream, options, names) {
  for (const name of names) if (typeof options[name] === 'function') Reflect.set(stream, `_${name}`, options[name]);
}

const ignore = () => {};

module.exports = { errors, bufferClass, nextTick, streamError, abortError, invalidChunk, asBuffer, checkEncoding, define, derive, adopt, ignore };
