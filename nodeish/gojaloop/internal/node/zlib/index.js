// node:zlib. The streams load only if a script uses them.
const binding = require('./binding');
const { lazily } = require('../bootstrap/lazily.js');
const { bytesOf, isArrayBuffer } = require('../buffer/basics.js');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction, checkInteger } = require('../errors/checks.js');
const { codes, constants } = require('./constants.js');
const { Handle } = require('./handle.js');
const { settingsOf } = require('./options.js');

/** @typedef {import('./options.js').Options} Options */

const errors = () => require('../errors/index.js');

/** @param {unknown} data */
function inputOf(data) {
  if (typeof data === 'string') return Buffer.from(data);
  if (ArrayBuffer.isView(data) || isArrayBuffer(data)) return bytesOf(data);
  throw errors().invalidType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], data);
}

/** @type {(data: unknown, value?: unknown) => number} */
function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) throw errors().invalidType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  checkInteger(value, 'value', 0, 2 ** 32 - 1);
  return binding.crc32(typeof data === 'string' ? data : bytesOf(data), value);
}

/** @type {Record<string, unknown>} */
const zlib = { crc32 };

/**
 * Adds a class, its create function, and its two one-call forms.
 * @param {string} name
 * @param {import('./binding').Format} format
 * @param {boolean} compresses
 */
function addCodec(name, format, compresses) {
  /** @type {ReturnType<typeof import('./streams.js').makeClass> | undefined} */
  let Class;
  const classOf = () => (Class ??= require('./streams.js').makeClass(name, format, compresses));
  /** @param {Options} [options] */
  const create = (options) => new (classOf())(options);

  /** @type {(buffer: Uint8Array | undefined, handle: Handle, options?: Options) => unknown} */
  const resultOf = (buffer, handle, options) => {
    if (!options?.info) return buffer;
    const engine = create(options);
    engine.bytesWritten = handle.used;
    engine.close();
    return { buffer, engine };
  };

  /** @type {(data: unknown, options?: Options) => unknown} */
  function convertSync(data, options) {
    const input = inputOf(data);
    const handle = new Handle(settingsOf(format, compresses, options ?? {}));
    try {
      return resultOf(handle.convertSync(input, handle.lastFlush), handle, options);
    } finally {
      handle.close();
    }
  }

  /** @type {(data: unknown, options?: Options, callback?: unknown) => void} */
  function convert(data, options, callback) {
    const [chosen, done] = typeof options === 'function' ? [undefined, options] : [options, callback];
    const settings = settingsOf(format, compresses, chosen ?? {});
    checkFunction(done, 'callback');
    const input = inputOf(data);
    const handle = new Handle(settings);
    handle.convert(input, handle.lastFlush, (error, buffer) => {
      handle.close();
      if (error) done(error);
      else done(null, resultOf(buffer, handle, chosen));
    });
  }

  const verb = name[0].toLowerCase() + name.slice(1);
  lazily(zlib, { [name]: classOf });
  Object.assign(zlib, { [verb]: convert, [`${verb}Sync`]: convertSync });
  Object.defineProperty(zlib, `create${name}`, { value: create, enumerable: true, configurable: true });
}

addCodec('Deflate', 'zlib', true);
addCodec('Inflate', 'zlib', false);
addCodec('Gzip', 'gzip', true);
addCodec('Gunzip', 'gzip', false);
addCodec('DeflateRaw', 'raw', true);
addCodec('InflateRaw', 'raw', false);
addCodec('Unzip', 'either', false);
addCodec('BrotliCompress', 'brotli', true);
addCodec('BrotliDecompress', 'brotli', false);
addCodec('ZstdCompress', 'zstd', true);
addCodec('ZstdDecompress', 'zstd', false);

Object.defineProperties(zlib, { constants: { value: constants, enumerable: true }, codes: { value: codes, enumerable: true } });
// Older packages read the constants from the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

module.exports = zlib;
