// Reads the arguments that the operations share, and throws Node's errors for bad ones.

const { checkInteger, checkBoolean, checkSignal } = require('../errors/checks.js');
const constants = require('./constants.js');
const { bufferClass, errors, pathText } = require('./steps.js');

/** @typedef {import('./binding').Path} Path */
/** @typedef {Record<string, unknown>} Options */
/**
 * @typedef {object} Signal
 * @property {boolean} aborted
 * @property {unknown} reason
 * @property {(type: 'abort', listener: () => void) => void} addEventListener
 * @property {(type: 'abort', listener: () => void) => void} removeEventListener
 */

const maxInt32 = 2 ** 31 - 1;
const maxUint32 = 2 ** 32 - 1;

/** @type {(value: unknown) => value is Options} */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * @param {unknown} given
 * @param {string} [name]
 * @returns {Path}
 */
function toPath(given, name = 'path') {
  if (typeof given === 'string' && !given.includes('\0')) return given;
  const urls = isObject(given) && !(given instanceof Uint8Array) ? require('../url/files.js') : undefined;
  const path = urls?.isURL(given) ? urls.fileURLToPath(given) : given;
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) throw errors().invalidType(name, ['string', 'Buffer', 'URL'], path);
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw errors().invalidValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @type {(given: unknown, name?: string) => string} */
const toPathText = (given, name) => pathText(toPath(given, name));

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} [least]
 * @param {number} [most]
 */
function toInteger(value, name, least, most) {
  checkInteger(value, name, least, most);
  return value;
}

/** @type {(fd: unknown) => fd is number} */
const isDescriptor = (fd) => typeof fd === 'number' && (fd & maxInt32) === fd;

/** @param {unknown} fd */
const toDescriptor = (fd) => (isDescriptor(fd) ? fd : toInteger(fd, 'fd', 0, maxInt32));

/** @type {(id: unknown, name: string) => number} */
const toOwner = (id, name) => toInteger(id, name, -1, maxUint32);

/**
 * @param {unknown} given a number, or its octal digits
 * @param {number} [usual]
 */
function toMode(given, usual) {
  const mode = given ?? usual ?? given;
  if (typeof mode !== 'string') return toInteger(mode, 'mode', 0, maxUint32);
  if (!/^[0-7]+$/.test(mode)) throw errors().invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
  return toInteger(parseInt(mode, 8), 'mode', 0, maxUint32);
}

/**
 * Reads the mode of access or copyFile.
 * @param {unknown} mode
 */
function toThreeBits(mode) {
  if (mode === undefined || mode === null) return 0;
  return toInteger(typeof mode === 'number' && Number.isFinite(mode) ? Math.trunc(mode) : mode, 'mode', 0, 7);
}

/** @type {Record<string, number>} */
const flagsByName = Object.create(null);
{
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC = 0 } = constants;
  const truncates = O_CREAT | O_TRUNC;
  const appends = O_CREAT | O_APPEND;
  /** @type {[string, number][]} */
  const families = [
    ['r', 0], ['rs', O_SYNC], ['sr', O_SYNC], ['w', truncates], ['wx', truncates | O_EXCL], ['xw', truncates | O_EXCL],
    ['a', appends], ['ax', appends | O_EXCL], ['xa', appends | O_EXCL], ['as', appends | O_SYNC], ['sa', appends | O_SYNC],
  ];
  for (const [name, flags] of families) {
    flagsByName[name] = flags | (flags & O_CREAT ? O_WRONLY : O_RDONLY);
    flagsByName[`${name}+`] = flags | O_RDWR;
  }
}

/** @param {unknown} flags */
function toFlags(flags) {
  if (typeof flags === 'number') return toInteger(flags, 'flags', -maxInt32 - 1, maxInt32);
  const name = flags ?? 'r';
  if (typeof name === 'string' && name in flagsByName) return flagsByName[name];
  throw errors().invalidValue('flags', flags);
}

/**
 * Returns seconds. A negative number means now.
 * @param {unknown} time
 * @param {string} [name]
 */
function toSeconds(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (typeof time === 'number' && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (time instanceof Date) return time.getTime() / 1000;
  throw errors().invalidType(name, ['Date', 'Time in seconds'], time);
}

/**
 * @param {Options} options
 * @param {string} name
 * @param {boolean} [usual]
 */
function booleanOption(options, name, usual = false) {
  const value = options[name] === undefined ? usual : options[name];
  checkBoolean(value, `options.${name}`);
  return value;
}

/** @param {Options} options */
function signalOption({ signal }) {
  checkSignal(signal, 'options.signal');
  return /** @type {Signal | undefined} */ (signal);
}

/**
 * Reads options for which an encoding may stand.
 * @param {unknown} given
 * @returns {Options & { encoding?: string }}
 */
function toOptions(given) {
  if (given === undefined || given === null || typeof given === 'function') return {};
  const options = typeof given === 'string' ? { encoding: given } : given;
  if (!isObject(options)) throw errors().invalidType('options', ['string', 'Object'], given);
  const { encoding } = options;
  if (encoding && encoding !== 'utf8' && encoding !== 'buffer' && !bufferClass().isEncoding(encoding)) {
    throw errors().invalidValue('encoding', encoding, 'is invalid encoding');
  }
  return options;
}

/**
 * Whether names are needed from the binding as bytes.
 * @param {string | undefined} encoding
 */
const isRaw = (encoding) => Boolean(encoding) && encoding !== 'utf8';

/**
 * @param {import('./binding').Name} name
 * @param {string | undefined} encoding
 * @returns {string | Uint8Array}
 */
function encodeName(name, encoding) {
  if (typeof name === 'string') return name;
  return encoding === 'buffer' ? bufferClass().from(name) : bufferClass().from(name).toString(encoding);
}

/** @type {(view: ArrayBufferView) => Uint8Array} */
const bytesOf = (view) => (view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

/**
 * @param {unknown} data
 * @param {unknown} encoding
 * @param {string} name
 * @returns {Uint8Array}
 */
function toBytes(data, encoding, name) {
  if (ArrayBuffer.isView(data)) return bytesOf(data);
  if (typeof data !== 'string') throw errors().invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  return bufferClass().from(data, typeof encoding === 'string' && bufferClass().isEncoding(encoding) ? encoding : 'utf8');
}

module.exports = {
  maxInt32, maxUint32, isObject, toPath, toPathText, toInteger, isDescriptor, toDescriptor, toOwner, toMode, toThreeBits, toFlags, toSeconds,
  booleanOption, signalOption, toOptions, isRaw, encodeName, bytesOf, toBytes,
};
