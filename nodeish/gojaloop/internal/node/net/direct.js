// Two short cuts past the stream of a Socket, for a protocol such as HTTP. Each steps aside when a script could tell,
// except that a patched emit misses the reads, as it does in Node.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { nextTick } = require('../stream/support.js');
const { Socket, plainMethods } = require('./socket.js');
const { systemError } = require('./support.js');

/** @typedef {import('../stream/types.js').Duplex} Duplex */
/** @typedef {import('./types.js').Socket} Instance */
/** @typedef {{ socket: Duplex, onData(input: Uint8Array, length: number): void }} Consumer */

const { write, _write, _writev } = plainMethods;
const { push } = Socket.prototype;

/** All consumers borrow this buffer. It holds nearly any head, and what is longer goes through the stream. */
const borrowed = Buffer.alloc(8 * 1024);

/**
 * Returns a part of a consumer's input that may be kept.
 * @type {(input: Uint8Array, start: number, end: number) => Uint8Array}
 */
function partOf(input, start, end) {
  if (input === borrowed) return Buffer.from(borrowed.buffer.slice(start, end));
  return end - start === input.length ? input : input.subarray(start, end);
}

/**
 * Returns a function that has a socket's reads go straight to a consumer, for as long as the stream would pass them on at
 * once to listener and to no other. The function takes null in place of a consumer to stop that.
 * @param {Function} listener the consumer's own for 'data'
 * @returns {(socket: Duplex, consumer: Consumer | null) => void}
 */
function consuming(listener) {
  /** @type {(consumer: Consumer, length: number) => boolean} */
  function take(consumer, length) {
    const { socket } = consumer;
    const state = socket._readableState;
    // TLS takes a socket over by replacing its push.
    if (!state.flowing || state.length > 0 || socket._events?.data !== listener || socket.push !== push) return false;
    consumer.onData(borrowed, length);
    return true;
  }
  return (socket, consumer) => {
    if (socket instanceof Socket && socket._handle?.native && socket._onread === null) binding.lend(socket._handle.native, consumer, borrowed, take);
  };
}

/** @type {(state: Duplex['_writableState'], failure: import('./binding').Failure | undefined) => void} */
function written(state, failure) { state.written(failure && systemError(failure, 'write')); }

/**
 * Writes a prefix and a chunk as one, if stream.write would hand them straight to the system, and returns what that would.
 * Otherwise it does nothing, and returns undefined.
 * @param {Duplex} stream
 * @param {string} prefix in Latin-1
 * @param {string | Uint8Array} chunk
 * @param {string | undefined} encoding
 * @param {import('../stream/types.js').Callback} [callback]
 */
function writeDirectly(stream, prefix, chunk, encoding, callback) {
  if (stream._write !== _write || stream._writev !== _writev || stream.write !== write) return undefined;
  const socket = /** @type {Instance} */ (stream);
  const { _handle: handle, _writableState: state } = socket;
  if (!handle || socket.connecting || !state.isIdle()) return undefined;
  encoding ||= state.defaultEncoding;
  if (encoding !== 'utf8' && encoding !== 'latin1') return undefined;
  const result = binding.write(handle.native, written, state, prefix, true, chunk, encoding === 'latin1');
  if (result === true) {
    if (callback) nextTick(callback, null);
    return true;
  }
  socket._queued = handle.writeQueueSize;
  return state.takeOver(prefix.length + chunk.length, callback ?? null, result && systemError(result, 'write'));
}

module.exports = { consuming, partOf, writeDirectly };
