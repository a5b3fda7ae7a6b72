// The module string_decoder.
const { findEncoding, bytesOf, errors } = require('../buffer/basics.js');
const { decode } = require('../buffer/binding');
const { Buffer } = require('../buffer/buffer.js');

/** @typedef {import('../buffer/binding').Encoding} Encoding */
/** @typedef {{ encoding: Encoding, held: Uint8Array }} State held is the start of a character whose end has yet to come. */

const kState = Symbol('state');
const nothing = new Uint8Array(0);

/** @param {number} lead */
const utf8Size = (lead) => (lead >= 0xf8 || lead < 0xc0 ? 1 : 2 + Number(lead >= 0xe0) + Number(lead >= 0xf0));

/**
 * Returns how many of the last bytes must wait for more.
 * @type {(bytes: Uint8Array, state: State) => number}
 */
const unfinished = (bytes, { encoding, held }) => {
  const { length } = bytes;
  if (encoding === 'utf8') {
    for (let count = 1; count <= 3 && count <= length; count++) {
      const byte = bytes[length - count];
      if ((byte & 0xc0) !== 0x80) return utf8Size(byte) > count ? count : 0;
    }
  } else if (encoding === 'utf16le') {
    const odd = length % 2;
    const mayWait = odd ? length === 3 && held.length > 0 : length > 0; // Node lets a surrogate go if a stray byte comes with it
    return mayWait && (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  } else if (encoding === 'base64' || encoding === 'base64url') {
    return length % 3;
  }
  return 0;
};

/** @param {State} state */
function sizeOfHeld({ encoding, held }) {
  if (held.length === 0) return 0;
  if (encoding === 'utf8') return utf8Size(held[0]);
  if (encoding === 'utf16le') return held.length < 2 ? 2 : 4;
  return 3;
}

/** @type {(decoder: unknown) => State} */
const stateOf = (decoder) => {
  const state = /** @type {{ [kState]?: State } | undefined} */ (decoder)?.[kState];
  if (state === undefined) throw errors().invalidThis('StringDecoder');
  return state;
};

const methods = {
  /** @param {string | ArrayBufferView} buf */
  write(buf) {
    if (typeof buf === 'string') return buf;
    if (!ArrayBuffer.isView(buf)) throw errors().invalidType('buf', ['Buffer', 'TypedArray', 'DataView'], buf);
    const state = stateOf(this);
    const bytes = state.held === nothing ? bytesOf(buf) : Buffer.concat([state.held, bytesOf(buf)]);
    const end = bytes.length - unfinished(bytes, state);
    const text = decode(bytes, 0, end, state.encoding);
    state.held = end === bytes.length ? nothing : new Uint8Array(bytes.subarray(end));
    return text;
  },

  /** @param {string | ArrayBufferView} [buf] */
  end(buf) {
    const text = buf === undefined ? '' : this.write(buf);
    const state = stateOf(this);
    const { held } = state;
    state.held = nothing;
    return held === nothing ? text : text + decode(held, 0, held.length, state.encoding);
  },

  /** @type {(buf: Uint8Array, offset: number) => string} */
  text(buf, offset) {
    stateOf(this).held = nothing;
    return this.write(buf.subarray(offset));
  },

  get lastChar() { return Buffer.concat([stateOf(this).held], 4); },
  get lastNeed() { return sizeOfHeld(stateOf(this)) - stateOf(this).held.length; },
  get lastTotal() { return sizeOfHeld(stateOf(this)); },
};

/**
 * @this {object}
 * @param {unknown} [name]
 */
function StringDecoder(name) {
  const encoding = name === undefined || name === null || name === '' ? 'utf8' : findEncoding(`${name}`);
  if (encoding === undefined) throw errors().unknownEncoding(name);
  Object.assign(this, { encoding, [kState]: { encoding, held: nothing } });
}
Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(methods));

/** @typedef {typeof methods & { encoding: Encoding }} Decoder */

module.exports = { StringDecoder: /** @type {new (encoding?: string | null) => Decoder} */ (/** @type {unknown} */ (StringDecoder)) };
