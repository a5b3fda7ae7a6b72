// Reads the options of each format.
const { bytesOf, isArrayBuffer } = require('../buffer/basics.js');
const { checkInteger, checkNumber } = require('../errors/checks.js');
const { constants } = require('./constants.js');

/** @typedef {import('./binding').Format} Format */
/** @typedef {Record<string, unknown>} Options */
/** @typedef {ReturnType<typeof settingsOf>} Settings */

const errors = () => require('../errors/index.js');
const { kMaxLength } = require('../buffer/index.js');

/**
 * Returns value, or fallback for undefined and NaN.
 * @type {(value: unknown, name: string, least: number, most: number, fallback: number) => number}
 */
function numberOf(value, name, least, most, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  checkNumber(value, name);
  if (!Number.isFinite(value)) throw errors().outOfRange(name, 'a finite number', value);
  if (value < least || value > most) throw errors().outOfRange(name, most === Infinity ? `>= ${least}` : `>= ${least} and <= ${most}`, value);
  return Math.trunc(value);
}

/** @param {unknown} dictionary */
function dictionaryOf(dictionary) {
  if (dictionary === undefined) return new Uint8Array(0);
  if (ArrayBuffer.isView(dictionary) || isArrayBuffer(dictionary)) return bytesOf(dictionary);
  throw errors().invalidType('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
}

/** @type {(params: unknown, library: string, highest: number) => Map<number, number>} */
function paramsOf(params, library, highest) {
  const found = new Map();
  for (const [name, value] of Object.entries(params ?? {})) {
    const key = Number(name);
    if (!(key >= 0 && key <= highest) || found.has(key)) {
      throw errors().codedError(RangeError, `ERR_${library.toUpperCase()}_INVALID_PARAM`, `${name} is not a valid ${library} parameter`);
    }
    if (typeof value !== 'number' && typeof value !== 'boolean') throw errors().invalidType('options.params[key]', 'number', value);
    found.set(key, Number(value) | 0);
  }
  return found;
}

/** @param {string} message */
const refused = (message) => errors().codedError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', message);

/** @type {(format: Format, compresses: boolean, options: Options) => { level: number, windowBits: number, strategy: number }} */
function deflateSettings(format, compresses, options) {
  const fromHeader = !compresses && format !== 'raw' && (options.windowBits ?? 0) === 0;
  const windowBits = fromHeader ? 0 : numberOf(options.windowBits, 'options.windowBits', format === 'gzip' && compresses ? 9 : 8, 15, 15);
  const level = numberOf(options.level, 'options.level', -1, 9, -1);
  numberOf(options.memLevel, 'options.memLevel', 1, 9, 8);
  return { level, windowBits, strategy: numberOf(options.strategy, 'options.strategy', 0, constants.Z_FIXED, 0) };
}

/** @param {Options} options */
function brotliSettings(options) {
  const params = paramsOf(options.params, 'Brotli', constants.BROTLI_PARAM_NDIRECT);
  if ((params.get(constants.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING) ?? 0) >>> 0 > 1) throw refused('Initialization failed');
  if (dictionaryOf(options.dictionary).length > 0) throw errors().notImplemented('The dictionary option of brotli');
  const windowBits = params.get(constants.BROTLI_PARAM_LGWIN) ?? constants.BROTLI_DEFAULT_WINDOW;
  return {
    level: params.get(constants.BROTLI_PARAM_QUALITY) ?? constants.BROTLI_DEFAULT_QUALITY,
    windowBits: Math.min(Math.max(windowBits, constants.BROTLI_MIN_WINDOW_BITS), constants.BROTLI_MAX_WINDOW_BITS),
  };
}

/** @type {(compresses: boolean, options: Options) => { level: number, windowBits: number, checksum: boolean, pledgedSize: number }} */
function zstdSettings(compresses, { params: given, pledgedSrcSize }) {
  const params = paramsOf(given, 'zstd', compresses ? constants.ZSTD_c_overlapLog : constants.ZSTD_d_windowLogMax);
  const windowBits = params.get(compresses ? constants.ZSTD_c_windowLog : constants.ZSTD_d_windowLogMax) ?? 0;
  const strategy = params.get(constants.ZSTD_c_strategy) ?? 0;
  if ((windowBits !== 0 && (windowBits < 10 || windowBits > 31)) || strategy >>> 0 > constants.ZSTD_btultra2) throw refused('Setting parameter failed');
  if (pledgedSrcSize !== undefined) checkInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
  return {
    level: params.get(constants.ZSTD_c_compressionLevel) || constants.ZSTD_CLEVEL_DEFAULT,
    windowBits,
    checksum: Boolean(params.get(constants.ZSTD_c_checksumFlag)),
    pledgedSize: pledgedSrcSize ?? -1,
  };
}

// For each of a library's kinds of flush, the binding's.
const deflateFlushes = { kinds: [0, 1, 1, 2, 4, 1], full: constants.Z_FULL_FLUSH, finish: constants.Z_FINISH };
const brotliFlushes = { kinds: [0, 1, 4, 1], full: constants.BROTLI_OPERATION_FLUSH, finish: constants.BROTLI_OPERATION_FINISH };
const zstdFlushes = { kinds: [0, 1, 4], full: constants.ZSTD_e_flush, finish: constants.ZSTD_e_end };

/**
 * @param {Format} format
 * @param {boolean} compresses
 * @param {Options} options
 */
function settingsOf(format, compresses, options) {
  const [own, flushes] = format === 'brotli' ? [brotliSettings(options), brotliFlushes]
    : format === 'zstd' ? [zstdSettings(compresses, options), zstdFlushes]
      : [deflateSettings(format, compresses, options), deflateFlushes];
  const lastKind = flushes.kinds.length - 1;
  return {
    format, compresses, flushes, strategy: 0, checksum: false, pledgedSize: -1, ...own,
    dictionary: dictionaryOf(options.dictionary),
    chunkSize: numberOf(options.chunkSize, 'options.chunkSize', constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK),
    flush: numberOf(options.flush, 'options.flush', 0, lastKind, 0),
    finishFlush: numberOf(options.finishFlush, 'options.finishFlush', 0, lastKind, flushes.finish),
    maxOutputLength: numberOf(options.maxOutputLength, 'options.maxOutputLength', 1, kMaxLength, kMaxLength),
  };
}

module.exports = { numberOf, settingsOf };
