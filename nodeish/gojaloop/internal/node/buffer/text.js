// TextEncoder and TextDecoder.
const binding = require('./binding');
const { checkString } = require('../errors/checks.js');
const { asInterface } = require('../events/webidl.js');
const { errors, isBytes, isArrayBuffer, bytesOf, optionsOf } = require('./basics.js');

/** @typedef {(value: unknown, options: object) => string} Inspect */

const custom = Symbol.for('nodejs.util.inspect.custom');

/** @type {Inspect} */
const inspect = (value, options) => require('../util/inspect.js').inspect(value, options);

class TextEncoder {
  #encoding = 'utf-8';

  /** @param {unknown} value */
  static #check(value) {
    if (typeof value !== 'object' || value === null || !(#encoding in value)) throw errors().invalidThis('TextEncoder');
  }

  get encoding() {
    TextEncoder.#check(this);
    return this.#encoding;
  }

  /** @param {unknown} [input] */
  encode(input = '') {
    TextEncoder.#check(this);
    return new Uint8Array(binding.encode(`${input}`, 'utf8'));
  }

  /** @type {(src: string, dest: Uint8Array) => { read: number, written: number }} */
  encodeInto(src, dest) {
    TextEncoder.#check(this);
    checkString(src, 'src');
    if (!isBytes(dest)) throw errors().invalidType('dest', 'Uint8Array', dest);
    const written = binding.write(dest, 0, dest.length, src, 'utf8');
    return { read: binding.decode(dest, 0, written, 'utf8').length, written };
  }

  /** @type {(depth: number, options: object) => unknown} */
  [custom](depth, options) {
    TextEncoder.#check(this);
    return depth < 0 ? this : inspect({ encoding: this.#encoding }, options);
  }
}
asInterface(TextEncoder);

class TextDecoder {
  #native;
  #encoding;
  #fatal;
  #ignoreBOM;
  #atStart = true;

  /**
   * @param {unknown} [label]
   * @param {unknown} [options]
   */
  constructor(label = 'utf-8', options = undefined) {
    const text = `${label}`;
    const { fatal, ignoreBOM } = optionsOf(options);
    const made = binding.newDecoder(text);
    if (made === undefined) throw errors().codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${text}" encoding is not supported`);
    this.#native = made[0];
    this.#encoding = made[1];
    this.#fatal = Boolean(fatal);
    this.#ignoreBOM = Boolean(ignoreBOM);
  }

  /** @param {unknown} value */
  static #checked(value) {
    if (typeof value !== 'object' || value === null || !(#native in value)) throw errors().invalidThis('TextDecoder');
    return value;
  }

  get encoding() { return TextDecoder.#checked(this).#encoding; }

  get fatal() { return TextDecoder.#checked(this).#fatal; }

  get ignoreBOM() { return TextDecoder.#checked(this).#ignoreBOM; }

  /** @type {(input?: unknown, options?: { stream?: boolean }) => string} */
  decode(input = new Uint8Array(0), options = undefined) {
    TextDecoder.#checked(this);
    if (!ArrayBuffer.isView(input) && !isArrayBuffer(input)) throw errors().invalidType('input', ['ArrayBuffer', 'ArrayBufferView'], input);
    const isLast = !optionsOf(options).stream;
    const text = binding.decodeText(this.#native, bytesOf(input), isLast, this.#fatal);
    const dropsMark = this.#atStart && !this.#ignoreBOM && this.#encoding.startsWith('utf-');
    this.#atStart = isLast || (this.#atStart && text === '');
    if (text === undefined) {
      throw errors().codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', `The encoded data was not valid for encoding ${this.#encoding}`);
    }
    return dropsMark && text[0] === '\ufeff' ? text.slice(1) : text;
  }

  /** @type {(depth: number, options: object) => unknown} */
  [custom](depth, options) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return depth < 0 ? this : `${this.constructor.name} ${inspect({ encoding, fatal, ignoreBOM }, options)}`;
  }
}
asInterface(TextDecoder);

module.exports = { TextEncoder, TextDecoder };
