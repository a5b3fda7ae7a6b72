// Adds to goja_nodejs's Buffer what scripts commonly do with a file's contents.
const binding = require('../old/binding').all();
const Buffer = binding.oldBuffer();
const { from } = Buffer;
const { toString, subarray } = Buffer.prototype;

// Encodings that it lacks: the array that holds their code units, and the bits that count.
const latin1 = [Uint8Array, 0xff];
const utf16 = [Uint16Array, 0xffff];
const unitEncodings = {
  __proto__: null, latin1, binary: latin1, ascii: [Uint8Array, 0x7f], utf16le: utf16, 'utf-16le': utf16, ucs2: utf16, 'ucs-2': utf16,
};

// goja_nodejs knows one spelling of each name.
const spelling = (encoding) => (typeof encoding === 'string' ? encoding.toLowerCase().replace('url', 'Url') : encoding);

// Its constructor refuses the arguments with which inherited methods make their results.
function Species(...args) { return Object.setPrototypeOf(new Uint8Array(...args), Buffer.prototype); }
Object.defineProperty(Buffer, Symbol.species, { value: Species, configurable: true });

Object.assign(Buffer, {
  from(value, ...rest) {
    if (typeof value !== 'string') return from(value, ...rest);
    const encoding = spelling(rest[0]);
    if (!(encoding in unitEncodings)) return from(value, encoding);
    return from(unitEncodings[encoding][0].from(value.split(''), (unit) => unit.charCodeAt(0)).buffer);
  },
  isBuffer: (value) => value instanceof Buffer,
  isEncoding: (name) => typeof name === 'string' && (spelling(name) in unitEncodings || binding.hasEncoding(spelling(name))),
  byteLength: (value, encoding) => (typeof value === 'string' ? Buffer.from(value, encoding) : value).byteLength,
});

Object.assign(Buffer.prototype, {
  slice: subarray,
  includes(...args) { return this.indexOf(...args) >= 0; },
  indexOf(value, offset, encoding) {
    if (typeof offset === 'string') [offset, encoding] = [0, offset];
    const rest = this.subarray(offset);
    const index = binding.indexOf(rest, Buffer.from(typeof value === 'number' ? [value] : value, encoding));
    return index < 0 ? -1 : index + this.length - rest.length;
  },
  toJSON() { return { type: 'Buffer', data: Array.from(this) }; },
  toString(encoding, start = 0, end = this.length) {
    encoding = spelling(encoding);
    if (!(encoding in unitEncodings)) return toString.call(this, encoding, start, end);
    const [Units, mask] = unitEncodings[encoding];
    const bytes = new Uint8Array(this.subarray(Math.max(start, 0), Math.max(end, 0))); // a copy is aligned
    const units = new Units(bytes.buffer, 0, Math.floor(bytes.length / Units.BYTES_PER_ELEMENT));
    return Array.from(units, (unit) => String.fromCharCode(unit & mask)).join('');
  },
});

module.exports = Buffer;
