// The module stream/consumers.
const { Buffer } = require('../buffer/index.js');
const { forAwait } = require('./generator.js');

/** @typedef {Iterable<unknown> | AsyncIterable<unknown>} Source */

/** @param {Source} stream */
async function blob(stream) {
  /** @type {unknown[]} */
  const chunks = [];
  await forAwait(stream, (chunk) => { chunks.push(chunk); });
  return new (require('../buffer/blob.js').Blob)(chunks);
}

/** @param {Source} stream */
const arrayBuffer = async (stream) => (await blob(stream)).arrayBuffer();

/** @param {Source} stream */
const buffer = async (stream) => Buffer.from(await arrayBuffer(stream));

/** @param {Source} stream */
const bytes = async (stream) => new Uint8Array(await arrayBuffer(stream));

/** @param {Source} stream */
async function text(stream) {
  const decoder = new (require('../buffer/text.js').TextDecoder)();
  /** @type {string[]} */
  const parts = [];
  await forAwait(stream, (chunk) => { parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true })); });
  return parts.join('') + decoder.decode();
}

/** @type {(stream: Source) => Promise<unknown>} */
const json = async (stream) => JSON.parse(await text(stream));

module.exports = { arrayBuffer, blob, buffer, bytes, text, json };
