// CompressionStream and DecompressionStream, on the streams of zlib.
const { codedError, invalidType, invalidValue } = require('../errors/index.js');
const { streamError } = require('../stream/support.js');
const { readableToWeb } = require('../stream/to_web.js');
const { isArrayBuffer, isSharedArrayBuffer } = require('../util/types.js');
const { publish } = require('./support.js');
const { WritableStream } = require('./writable.js');

/** The classes of zlib that compress and decompress each format. */
const formats = new Map([
  ['deflate', ['Deflate', 'Inflate']],
  ['deflate-raw', ['DeflateRaw', 'InflateRaw']],
  ['gzip', ['Gzip', 'Gunzip']],
  ['brotli', ['BrotliCompress', 'BrotliDecompress']],
]);

/** @param {unknown} chunk */
function bytesOf(chunk) {
  if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
  if (typeof chunk === 'string') return require('../buffer/index.js').Buffer.from(chunk);
  if (isArrayBuffer(chunk)) return new Uint8Array(/** @type {ArrayBuffer} */ (chunk));
  if (!ArrayBuffer.isView(chunk) || isSharedArrayBuffer(chunk.buffer)) throw invalidType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
  return chunk;
}

/**
 * @param {unknown} format
 * @param {0 | 1} direction
 */
function open(format, direction) {
  const name = formats.get(`${format}`)?.[direction];
  if (name === undefined) throw invalidValue('format', format, 'is not a valid enum value of type CompressionFormat');
  /** @type {import('../stream/types.js').Transform & { bytesWritten: number }} */
  const engine = new (Object(require('../zlib/index.js'))[name])();
  // The standard reports broken input with a TypeError.
  const { destroy } = engine;
  engine.destroy = (error, callback) => {
    const isOfZlib = error instanceof Error && 'errno' in error;
    return destroy.call(engine, isOfZlib ? Object.assign(new TypeError(error.message, { cause: error }), { code: Object(error).code }) : error, callback);
  };
  let given = 0;
  /** @type {(begin: (done: (error?: unknown) => void) => void) => Promise<void>} */
  const step = (begin) => new Promise((resolve, reject) => {
    const onClose = () => reject(engine.errored);
    engine.once('close', onClose);
    begin((error) => {
      engine.off('close', onClose);
      if (error) reject(engine.errored ?? error);
      else resolve();
    });
  });
  const readable = readableToWeb(engine);
  const writable = new WritableStream({
    /** @param {import('./writable.js').WritableStreamDefaultController} controller */
    start(controller) { engine.on('error', (/** @type {unknown} */ error) => controller.error(error)); },
    /** @param {unknown} chunk */
    async write(chunk) {
      try {
        const bytes = bytesOf(chunk);
        given += bytes.byteLength;
        await step((done) => engine.write(bytes, done));
        if (direction === 1 && engine.bytesWritten < given) throw codedError(TypeError, 'ERR_TRAILING_JUNK_AFTER_STREAM_END', 'Trailing junk found after the end of the compressed stream');
      } catch (error) {
        engine.destroy(error);
        throw error;
      }
    },
    close: () => step((done) => engine.end(done)),
    /** @param {unknown} reason */
    abort(reason) { engine.destroy(reason); },
  });
  return { readable, writable };
}

class CompressionStream {
  #sides;
  /** @param {string} format */
  constructor(format) { this.#sides = open(format, 0); }
  get readable() { return this.#sides.readable; }
  get writable() { return this.#sides.writable; }
}

class DecompressionStream {
  #sides;
  /** @param {string} format */
  constructor(format) { this.#sides = open(format, 1); }
  get readable() { return this.#sides.readable; }
  get writable() { return this.#sides.writable; }
}

publish(CompressionStream, ['readable', 'writable']);
publish(DecompressionStream, ['readable', 'writable']);

module.exports = { CompressionStream, DecompressionStream };
