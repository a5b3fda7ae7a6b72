// Content-Encoding.

/**
 * What fetch uses of a response or a decoder.
 * @typedef {object} Flow
 * @property {(event: string, listener: (value: never) => void) => Flow} on
 * @property {(event: string, listener: (value: never) => void) => Flow} once
 * @property {(event: string, listener: (value: never) => void) => Flow} off
 * @property {(destination: Flow) => Flow} pipe
 * @property {() => Flow} unpipe
 * @property {() => Flow} pause
 * @property {() => Flow} resume
 * @property {() => void} destroy
 */
/** @typedef {Flow & { write(chunk: Uint8Array): boolean }} Decoder */

// A server could otherwise have each of thousands of decoders take its memory.
const maxCodings = 5;

/** @type {Map<string, [create: string, flush: string]>} */
const decoders = new Map([
  ['gzip', ['createGunzip', 'Z_SYNC_FLUSH']],
  ['x-gzip', ['createGunzip', 'Z_SYNC_FLUSH']],
  ['deflate', ['createInflate', 'Z_SYNC_FLUSH']],
  ['br', ['createBrotliDecompress', 'BROTLI_OPERATION_FLUSH']],
  ['zstd', ['createZstdDecompress', 'ZSTD_e_flush']],
]);

/**
 * Returns the codings in the order in which to undo them. If one is unknown, the body stays as it came.
 * @param {import('./body.js').HeaderList} headers
 */
function codingsOf(headers) {
  const codings = headers.get('content-encoding')?.toLowerCase().split(',').map((coding) => coding.trim()) ?? [];
  if (codings.length > maxCodings) throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${maxCodings}`);
  return codings.every((coding) => decoders.has(coding)) ? codings.reverse() : [];
}

/**
 * Like browsers, the decoder forgives a missing trailer, and "deflate" without zlib's header.
 * @param {string} coding
 * @param {Uint8Array} firstChunk
 * @returns {Decoder}
 */
function createDecoder(coding, firstChunk) {
  const zlib = Object(require('../zlib/index.js'));
  const [create, flush] = decoders.get(coding) ?? ['', ''];
  const isRaw = coding === 'deflate' && (firstChunk[0] & 0x0f) !== 8;
  return zlib[isRaw ? 'createInflateRaw' : create]({ finishFlush: zlib.constants[flush] });
}

module.exports = { codingsOf, createDecoder };
