// Feeds the bytes of a connection to the decoder in Go, and tells a handler what it finds.
const binding = require('./binding');
const { partOf } = require('../net/direct.js');

/** @typedef {import('./types.js').ParseError} ParseError */

/**
 * The strings of a head have one character for each byte.
 * @typedef {object} Handler
 * @property {(traits: import('./binding').Traits, methodOrStatus: never, urlOrReason: string, rawHeaders: string[]) => unknown} onHead
 * @property {(chunk: Uint8Array) => unknown} onBody
 * @property {(rawTrailers: string[] | undefined) => unknown} onEnd
 * @property {() => unknown} [beforeNext] follows onEnd if there is more input
 */

const maxHeaderSize = 16 * 1024;

/**
 * The decoder does not say where it gave up, so the whole packet counts as parsed.
 * @param {import('./binding').Refusal} refusal
 * @param {Uint8Array} [rawPacket]
 * @returns {ParseError}
 */
function parseError([code, reason], rawPacket) {
  if (code === 'HPE_HEADER_OVERFLOW') reason = 'Header overflow'; // programs look for this text
  return Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed: rawPacket?.length ?? 0, code, reason }, rawPacket && { rawPacket });
}

class Parser {
  /**
   * @param {Handler} handler
   * @param {number} [limit] of a head, in bytes
   */
  constructor(handler, limit) {
    this.handler = handler;
    this.decoder = binding.open(Math.min(limit || maxHeaderSize, 2 ** 31 - 1));
    this.running = false;
    this.stopped = false;
    /** The handler counts its messages here. */
    this.messageCount = 0;
    /**
     * Input that came from inside a handler, as it may from a stream in memory.
     * @type {Uint8Array[] | null}
     */
    this.backlog = null;
  }

  /** Whether the parser stands between two messages. */
  get idle() { return binding.idle(this.decoder); }

  /** @param {string} method of the request */
  expectResponse(method) { binding.expectResponse(this.decoder, method); }

  /** Makes execute return after the present event. */
  stop() {
    this.stopped = true;
    binding.stop(this.decoder);
  }

  /**
   * Makes execute fail, now and from now on.
   * @param {string} code
   * @param {string} reason
   */
  refuse(code, reason) { binding.refuse(this.decoder, code, reason); }

  /**
   * Returns how many bytes it has used, which is all unless a handler calls stop.
   * @param {Uint8Array} input
   * @param {number} [length] how much of it counts
   * @returns {number | ParseError}
   */
  execute(input, length = input.length) {
    if (this.running) {
      (this.backlog ??= []).push(partOf(input, 0, length));
      return length;
    }
    this.running = true;
    this.stopped = false;
    try {
      let used = binding.decode(this.decoder, this.handler, input, length, partOf);
      for (let more; this.backlog !== null && !this.stopped && (more = this.backlog.shift());) {
        const result = binding.decode(this.decoder, this.handler, more, more.length, partOf);
        if (typeof result !== 'number') used = result;
      }
      this.running = false;
      return typeof used === 'number' ? used : parseError(used, partOf(input, 0, length));
    } finally {
      // After a throw the rest of the input is lost, and a body could pass for the next message.
      if (this.running) this.refuse('HPE_JS_EXCEPTION', 'a listener has thrown');
      this.running = false;
    }
  }

  /**
   * Says that the input has ended, which may end a body. An error that execute has returned is not repeated.
   * @returns {ParseError | undefined}
   */
  finish() {
    const refusal = binding.finish(this.decoder, this.running ? null : this.handler);
    return refusal && parseError(refusal);
  }
}

module.exports = { Parser, maxHeaderSize };
