// Reads values in V8's format, as Node writes them.
const { Buffer } = require('../buffer/buffer.js');
const { errorTypes, regExpFlags, tags, version, viewNames } = require('./format.js');

const malformed = () => new Error('Unable to deserialize cloned data.');

/** @type {(target: object, key: PropertyKey, value: unknown, enumerable: boolean) => void} */
const define = (target, key, value, enumerable) => { Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true }); };

class Reader {
  at = 0;
  /** @type {unknown[]} */
  objects = [];

  /**
   * @param {ArrayBufferView} view
   * @param {boolean} forChannel
   */
  constructor(view, forChannel) {
    this.bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
    this.forChannel = forChannel;
  }

  /**
   * Passes over count bytes, and returns their offset.
   * @param {number} count
   */
  skip(count) {
    if (count > this.bytes.length - this.at) throw malformed();
    this.at += count;
    return this.at - count;
  }

  byte() { return this.bytes[this.skip(1)]; }

  double() { return this.bytes.readDoubleLE(this.skip(8)); }

  /** @param {number} count */
  copy(count) { return new Uint8Array(this.bytes.subarray(this.skip(count), this.at)).buffer; }

  varint() {
    for (let number = 0, shift = 0; shift < 32; shift += 7) {
      const byte = this.byte();
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number >>> 0;
    }
    throw malformed();
  }

  bigint() {
    const header = this.varint();
    const magnitude = BigInt(`0x0${Buffer.from(this.copy(header >>> 1)).reverse().toString('hex')}`);
    return header % 2 === 1 ? -magnitude : magnitude;
  }

  /** @param {'utf8' | 'latin1' | 'utf16le'} encoding */
  text(encoding) { return this.bytes.toString(encoding, this.skip(this.varint()), this.at); }

  string() {
    const value = this.value();
    if (typeof value !== 'string') throw malformed();
    return value;
  }

  /**
   * Reports whether tag is next, and if so passes over it.
   * @param {number} tag
   */
  takes(tag) {
    while (this.bytes[this.at] === tags.padding) this.at++;
    if (this.bytes[this.at] !== tag) return false;
    this.at++;
    return true;
  }

  /** @param {number} count */
  expect(count) {
    if (this.varint() !== count) throw malformed();
  }

  /** @type {<Kept>(object: Kept) => Kept} */
  keep(object) {
    this.objects.push(object);
    return object;
  }

  /** @returns {unknown} */
  value() {
    let tag = this.byte();
    while (tag === tags.padding) tag = this.byte();
    switch (tag) {
      case tags.undefined: return undefined;
      case tags.null: return null;
      case tags.true: return true;
      case tags.false: return false;
      case tags.int32: {
        const zigzag = this.varint();
        return zigzag >>> 1 ^ -(zigzag & 1);
      }
      case tags.uint32: return this.varint();
      case tags.double: return this.double();
      case tags.bigint: return this.bigint();
      case tags.utf8: return this.text('utf8');
      case tags.latin1: return this.text('latin1');
      case tags.utf16: return this.text('utf16le');
      default: return this.object(tag);
    }
  }

  /** @type {(tag: number) => unknown} */
  object(tag) {
    switch (tag) {
      case tags.reference: {
        const id = this.varint();
        if (id >= this.objects.length) throw malformed();
        return this.objects[id];
      }
      case tags.object: return this.properties(this.keep({}), tags.objectEnd);
      case tags.sparse:
      case tags.dense: return this.array(tag === tags.dense);
      case tags.date: return this.keep(new Date(this.double()));
      case tags.trueObject:
      case tags.falseObject: return this.keep(Object(tag === tags.trueObject));
      case tags.numberObject: return this.keep(Object(this.double()));
      case tags.bigintObject: return this.keep(Object(this.bigint()));
      case tags.stringObject: return this.keep(Object(this.string()));
      case tags.regExp: {
        const source = this.string();
        const bits = this.varint();
        return this.keep(new RegExp(source, regExpFlags.filter((_, bit) => bits >> bit & 1).join('')));
      }
      case tags.map: {
        const map = this.keep(new Map());
        this.expect(2 * this.until(tags.mapEnd, () => map.set(this.value(), this.value())));
        return map;
      }
      case tags.set: {
        const set = this.keep(new Set());
        this.expect(this.until(tags.setEnd, () => set.add(this.value())));
        return set;
      }
      case tags.arrayBuffer: return this.keep(this.copy(this.varint()));
      case tags.host: return this.hostObject();
      case tags.error: return this.error();
      default: throw malformed();
    }
  }

  /**
   * Calls read until end is next, and returns how often.
   * @type {(end: number, read: () => unknown) => number}
   */
  until(end, read) {
    let count = 0;
    for (; !this.takes(end); count++) read();
    return count;
  }

  /** @type {(object: object, end: number) => object} */
  properties(object, end) {
    this.expect(this.until(end, () => {
      const key = this.value();
      if (typeof key !== 'string' && typeof key !== 'number') throw malformed();
      define(object, key, this.value(), true);
    }));
    return object;
  }

  /** @param {boolean} dense */
  array(dense) {
    const length = this.varint();
    const array = this.keep(/** @type {unknown[]} */ ([]));
    for (let i = 0; dense && i < length; i++) if (!this.takes(tags.hole)) array[i] = this.value();
    this.properties(array, dense ? tags.denseEnd : tags.sparseEnd);
    this.expect(length);
    array.length = length;
    return array;
  }

  hostObject() {
    // On a channel, Node sends an object of its own classes as a copy of its properties.
    if (this.forChannel && this.varint() !== 0) {
      const id = this.objects.push(undefined) - 1;
      return (this.objects[id] = this.value());
    }
    const name = viewNames[this.varint()];
    const memory = this.copy(this.varint());
    if (name === 'Buffer') return this.keep(Buffer.from(memory));
    const View = name && Reflect.get(globalThis, name);
    if (!View) throw malformed();
    return this.keep(new View(memory));
  }

  error() {
    const Type = errorTypes.get(this.bytes[this.at]);
    if (Type) this.at++;
    const error = this.keep(new (Type ?? Error)());
    error.stack = undefined;
    this.until(tags.errorEnd, () => {
      if (this.takes(tags.message)) define(error, 'message', this.string(), false);
      else if (this.takes(tags.stack)) error.stack = this.string();
      else if (this.takes(tags.cause)) define(error, 'cause', this.value(), false);
      else throw malformed();
    });
    return error;
  }
}

/**
 * @param {ArrayBufferView} view
 * @param {boolean} forChannel as it was for the writer
 */
function deserialize(view, forChannel) {
  const reader = new Reader(view, forChannel);
  const found = reader.takes(tags.version) ? reader.varint() : 0;
  // Versions 13 and 14 differ in nothing that is read here.
  if (found < 13 || found > version) throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  return reader.value();
}

module.exports = { deserialize };
