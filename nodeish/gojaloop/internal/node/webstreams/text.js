// TextEncoderStream and TextDecoderStream.
const { TextDecoder, TextEncoder } = require('../buffer/text.js');
const { invalidType } = require('../errors/index.js');
const { publish } = require('./support.js');
const { TransformStream } = require('./transform.js');

/** @typedef {import('./transform.js').TransformStreamDefaultController} Controller */

/**
 * @param {(chunk: unknown) => Uint8Array | string} convert
 * @param {() => Uint8Array | string} rest
 */
function converting(convert, rest) {
  /** @type {(controller: Controller, output: Uint8Array | string) => void} */
  const give = (controller, output) => { if (output.length > 0) controller.enqueue(output); };
  return new TransformStream({
    transform: (/** @type {unknown} */ chunk, /** @type {Controller} */ controller) => give(controller, convert(chunk)),
    flush: (/** @type {Controller} */ controller) => give(controller, rest()),
  });
}

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** A surrogate whose other half may come with the next chunk. */
  #half = '';
  #stream = converting((chunk) => {
    const text = `${this.#half}${chunk}`;
    this.#half = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : '';
    return this.#encoder.encode(text.slice(0, text.length - this.#half.length));
  }, () => this.#encoder.encode(this.#half));

  get encoding() { return this.#encoder.encoding; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}

class TextDecoderStream {
  #decoder;
  #stream;

  /**
   * @param {string} [encoding]
   * @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options]
   */
  constructor(encoding = 'utf-8', options = {}) {
    const decoder = this.#decoder = new TextDecoder(encoding, options);
    this.#stream = converting((chunk) => {
      if (chunk === undefined) throw invalidType('chunk', ['ArrayBuffer', 'ArrayBufferView'], chunk);
      return decoder.decode(chunk, { stream: true });
    }, () => decoder.decode());
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
  get readable() { return this.#stream.readable; }
  get writable() { return this.#stream.writable; }
}

publish(TextEncoderStream, ['encoding', 'readable', 'writable']);
publish(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = { TextDecoderStream, TextEncoderStream };
