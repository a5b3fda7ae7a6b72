// Feeds the bytes of a connection to the decoder in Go, and tells a handler what it finds.
const binding = require('./binding');

/** @typedef {import('./types.js').ParseError} ParseError */

/**
 * @typedef {object} Handler
 * @property {(head: import('./binding').Head) => unknown} onHead
 * @property {(chunk: Uint8Array) => unknown} onBody
 * @property {(rawTrailers: string[] | undefined) => unknown} onEnd
 */

const maxHeaderSize = 16 * 1024;
const [REFUSAL, HEAD, DATA, TRAILERS] = /** @type {const} */ ([-1, 1, 2, 3]);

/**
 * The decoder does not say where it gave up, so the whole packet counts as parsed.
 * @param {{ code: string, reason: string }} refusal
 * @param {Uint8Array} [rawPacket]
 * @returns {ParseError}
 */
function parseError({ code, reason }, rawPacket) {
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
    /** Whether a head has come whose message has not ended. */
    this.inMessage = false;
    this.running = false;
    this.stopped = false;
    /**
     * Input that came from inside a handler, as it may from a stream in memory.
     * @type {Uint8Array[] | null}
     */
    this.backlog = null;
    /** @type {{ code: string, reason: string } | null} */
    this.refusal = null;
  }

  /** Whether the parser stands between two messages. */
  get idle() { return !this.inMessage && binding.idle(this.decoder); }

  /** @param {string} method of the request */
  expectResponse(method) { binding.expectResponse(this.decoder, method); }

  /** Makes execute return after the present event. */
  stop() { this.stopped = true; }

  /**
   * Makes execute fail, now and from now on.
   * @param {string} code
   * @param {string} reason
   */
  refuse(code, reason) { this.refusal ??= { code, reason }; }

  /**
   * Returns how many bytes it has used, which is all unless a handler calls stop.
   * @param {Uint8Array} input
   * @returns {number | ParseError}
   */
  execute(input) {
    if (this.running) {
      (this.backlog ??= []).push(input);
      return input.length;
    }
    this.running = true;
    this.stopped = false;
    try {
      const used = this.decode(input);
      for (let more; this.backlog !== null && !this.stopped && (more = this.backlog.shift());) this.decode(more);
      this.running = false;
      return this.refusal === null ? used : parseError(this.refusal, input);
    } finally {
      // After a throw the rest of the input is lost, and a body could pass for the next message.
      if (this.running) this.refuse('HPE_JS_EXCEPTION', 'a listener has thrown');
      this.running = false;
    }
  }

  /** @param {Uint8Array} input */
  decode(input) {
    const { handler, decoder } = this;
    const { length } = input;
    let at = 0;
    while (at < length && !this.stopped && this.refusal === null) {
      const event = binding.next(decoder, input, at);
      if (event[0] === REFUSAL) {
        this.refuse(event[1], event[2]);
        break;
      }
      at = event[1];
      if (event[0] === HEAD) {
        this.inMessage = true;
        handler.onHead(event[3]);
      } else if (event[0] === DATA) {
        handler.onBody(event[3] === length ? input : input.subarray(at - event[3], at));
      }
      if (event[2] && this.refusal === null) {
        this.inMessage = false;
        handler.onEnd(event[0] === TRAILERS ? event[3] : undefined);
      }
    }
    return at;
  }

  /**
   * Says that the input has ended, which may end a body. An error that execute has returned is not repeated.
   * @returns {ParseError | undefined}
   */
  finish() {
    if (this.refusal !== null) return undefined;
    const refusal = binding.finish(this.decoder);
    if (refusal) return parseError({ code: refusal[1], reason: refusal[2] });
    if (this.inMessage && !this.running) {
      this.inMessage = false;
      this.handler.onEnd(undefined);
    }
    return undefined;
  }
}

module.exports = { Parser, maxHeaderSize };
