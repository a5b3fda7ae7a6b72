// What may be sent as a datagram.
const { Buffer } = require('../buffer/index.js');
const { invalidType } = require('../errors/index.js');
const { outOfBounds } = require('./errors.js');

const kinds = ['Buffer', 'TypedArray', 'DataView', 'string'];

/** @param {unknown} data */
function bytesOf(data) {
  if (data instanceof Uint8Array) return data;
  if (typeof data === 'string') return Buffer.from(data);
  return ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : undefined;
}

/**
 * @param {unknown} data one piece, or a list of them
 * @returns {Uint8Array}
 */
function whole(data) {
  if (!Array.isArray(data)) return bytesOf(data) ?? refuse('buffer', data);
  return Buffer.concat(Array.from(data, (piece) => bytesOf(piece) ?? refuse('buffer list arguments', data)));
}

/**
 * @param {unknown} data
 * @param {unknown} offset
 * @param {unknown} length
 * @returns {Uint8Array}
 */
function part(data, offset, length) {
  const bytes = bytesOf(data) ?? refuse('buffer', data);
  const start = Number(offset) >>> 0;
  const end = start + (Number(length) >>> 0);
  if (end > bytes.length) throw outOfBounds(start > bytes.length ? 'offset' : 'length');
  return bytes.subarray(start, end);
}

/** @type {(name: string, data: unknown) => never} */
const refuse = (name, data) => { throw invalidType(name, kinds, data); };

module.exports = { whole, part };
