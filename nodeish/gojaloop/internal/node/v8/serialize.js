// Writes values in V8's format, so that Node can read them.
const { Buffer } = require('../buffer/buffer.js');
const { isPlain } = require('../language/clone.js');
const { kindOf } = require('../util/binding');
const slots = require('../util/slots.js');
const { isSharedArrayBuffer } = require('../util/types.js');
const { errorTypes, regExpFlags, tags, version, viewNames } = require('./format.js');

class Writer {
  bytes = Buffer.alloc(256);
  length = 0;
  /** @type {Map<object, number>} */
  ids = new Map();

  /** @param {boolean} forChannel */
  constructor(forChannel) {
    this.forChannel = forChannel;
  }

  /**
   * Makes room for count bytes, which may replace this.bytes, and returns their offset.
   * @param {number} count
   */
  reserve(count) {
    const at = this.length;
    this.length += count;
    if (this.length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], Math.max(this.length + 256, 2 * at));
    return at;
  }

  /** @param {number} byte */
  byte(byte) {
    const at = this.reserve(1);
    this.bytes[at] = byte;
    return this;
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    const at = this.reserve(bytes.length);
    this.bytes.set(bytes, at);
    return this;
  }

  /** @param {number} number */
  varint(number) {
    for (; number > 0x7f; number >>>= 7) this.byte(number & 0x7f | 0x80);
    return this.byte(number);
  }

  /** @param {number} number */
  double(number) {
    const at = this.reserve(8);
    this.bytes.writeDoubleLE(number, at);
    return this;
  }

  /** @param {bigint} number */
  bigint(number) {
    const digits = number === 0n ? '' : (number < 0n ? -number : number).toString(16);
    const bytes = Buffer.from(digits.padStart(Math.ceil(digits.length / 16) * 16, '0'), 'hex').reverse();
    return this.varint(2 * bytes.length + Number(number < 0n)).raw(bytes);
  }

  /** @param {string} text */
  string(text) {
    if (!/[^\0-\xff]/.test(text)) return this.byte(tags.latin1).varint(text.length).raw(Buffer.from(text, 'latin1'));
    const size = 2 * text.length;
    // The characters start at an even offset.
    if ((this.length + 1 + Math.ceil(size.toString(2).length / 7)) % 2 === 1) this.byte(tags.padding);
    return this.byte(tags.utf16).varint(size).raw(Buffer.from(text, 'utf16le'));
  }

  /** @type {(value: unknown) => Writer} */
  value(value) {
    switch (typeof value) {
      case 'undefined': return this.byte(tags.undefined);
      case 'boolean': return this.byte(value ? tags.true : tags.false);
      case 'number': return Object.is(value, value | 0) ? this.byte(tags.int32).varint((value << 1 ^ value >> 31) >>> 0) : this.byte(tags.double).double(value);
      case 'bigint': return this.byte(tags.bigint).bigint(value);
      case 'string': return this.string(value);
      case 'object': return value === null ? this.byte(tags.null) : this.object(value);
      default: throw new Error(`${String(value)} could not be cloned.`);
    }
  }

  /** @type {(object: object) => Writer} */
  object(object) {
    const id = this.ids.get(object);
    if (id !== undefined) return this.byte(tags.reference).varint(id);
    this.ids.set(object, this.ids.size);
    const kind = kindOf(object) ?? 'Object';
    switch (kind) {
      case 'Array': return this.array(/** @type {unknown[]} */ (object));
      case 'Date': return this.byte(tags.date).double(slots.timeOf(object));
      case 'RegExp': {
        const { source, flags } = slots.copyOfRegExp(object);
        return this.byte(tags.regExp).string(source).varint([...flags].reduce((bits, flag) => bits | 1 << regExpFlags.indexOf(flag), 0));
      }
      case 'Map': return this.byte(tags.map).list([...slots.mapEntries(object)].flat(), tags.mapEnd);
      case 'Set': return this.byte(tags.set).list([...slots.setValues(object)], tags.setEnd);
      case 'String': return this.byte(tags.stringObject).string(String.prototype.valueOf.call(object));
      case 'Number': return this.byte(tags.numberObject).double(Number.prototype.valueOf.call(object));
      case 'Boolean': return this.byte(Boolean.prototype.valueOf.call(object) ? tags.trueObject : tags.falseObject);
      case 'BigInt': return this.byte(tags.bigintObject).bigint(BigInt.prototype.valueOf.call(object));
      case 'ArrayBuffer':
        if (slots.isDetached(object) || isSharedArrayBuffer(object)) break;
        return this.byte(tags.arrayBuffer).varint(slots.bytesOf(object).length).raw(slots.bytesOf(object));
      case 'DataView':
      case 'TypedArray': return this.view(object, kind === 'DataView' ? kind : slots.typedName(object));
      case 'Error': return this.error(/** @type {Error} */ (object));
      default:
        if (kind === 'Object' ? isPlain(object) : object === require('../process/env.js').env) {
          return this.byte(tags.object).properties(object, Object.keys(object), tags.objectEnd);
        }
    }
    throw new Error(`#<${kind === 'Object' ? Reflect.get(object, Symbol.toStringTag) ?? kind : kind}> could not be cloned.`);
  }

  /** @type {(values: unknown[], end: number) => Writer} */
  list(values, end) {
    for (const value of values) this.value(value);
    return this.byte(end).varint(values.length);
  }

  /** @type {(object: object, keys: string[], end: number) => Writer} */
  properties(object, keys, end) {
    for (const key of keys) this.value(slots.isIndex(key) ? Number(key) : key).value(Reflect.get(object, key));
    return this.byte(end).varint(keys.length);
  }

  /** @param {unknown[]} array */
  array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    if (length > 0 && keys[length - 1] !== String(length - 1)) return this.byte(tags.sparse).varint(length).properties(array, keys, tags.sparseEnd).varint(length);
    this.byte(tags.dense).varint(length);
    for (let i = 0; i < length; i++) this.value(array[i]);
    return this.properties(array, keys.slice(length), tags.denseEnd).varint(length);
  }

  /** @type {(view: object, name: string) => Writer} */
  view(view, name) {
    this.byte(tags.host);
    if (this.forChannel) this.varint(0);
    const type = viewNames.indexOf(Buffer.isBuffer(view) ? 'Buffer' : name);
    const bytes = slots.bytesOf(view);
    return this.varint(type).varint(bytes.length).raw(bytes);
  }

  /** @param {Error} error */
  error(error) {
    this.byte(tags.error);
    for (const [tag, { name }] of errorTypes) if (name === error.name) this.byte(tag);
    if (Object.hasOwn(error, 'message')) this.byte(tags.message).string(String(error.message));
    if (typeof error.stack === 'string') this.byte(tags.stack).string(error.stack);
    if (Object.hasOwn(error, 'cause')) this.byte(tags.cause).value(error.cause);
    return this.byte(tags.errorEnd);
  }
}

/**
 * @param {unknown} value
 * @param {boolean} forChannel child_process puts one more number before each view
 */
function serialize(value, forChannel) {
  const { bytes, length } = new Writer(forChannel).byte(tags.version).varint(version).value(value);
  return bytes.subarray(0, length);
}

module.exports = { serialize };
