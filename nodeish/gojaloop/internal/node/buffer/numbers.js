// Buffer's methods that read and write numbers.
const binding = require('./binding');
const { checkNumber } = require('../errors/checks.js');
const { errors, outOfBounds } = require('./basics.js');

/** @typedef {(this: Uint8Array, offset?: number) => number} Reader */
/** @typedef {(this: Uint8Array, value: number, offset?: number) => number} Writer */
/** @typedef {`${'UInt' | 'Int'}${'8' | `${'16' | '32'}${'LE' | 'BE'}`}` | `${'Float' | 'Double'}${'LE' | 'BE'}`} Kind */
/** @typedef {Record<`read${Kind}`, Reader> & Record<`write${Kind}`, Writer>} NumberMethods the ones that built-in files call */

/** @type {(value: unknown, name: string, least: number, most: number) => never} */
const refuse = (value, name, least, most) => {
  checkNumber(value, name);
  if (Math.floor(value) !== value) throw errors().outOfRange(name, 'an integer', value);
  throw most < 0 ? outOfBounds() : errors().outOfRange(name, `>= ${least} and <= ${most}`, value);
};

/**
 * Returns where a field of size bytes ends, if it lies within bytes.
 * @type {(bytes: Uint8Array, offset: number, size: number) => number}
 */
const endOf = (bytes, offset, size) =>
  (typeof offset === 'number' && offset >>> 0 === offset && offset + size <= bytes.length ? offset + size : refuse(offset, 'offset', 0, bytes.length - size));

/** @type {(size: number) => number} */
const checkedSize = (size) => (Number.isInteger(size) && size >= 1 && size <= 6 ? size : refuse(size, 'byteLength', 1, 6));

/** @type {(bytes: Uint8Array, given: number, offset: number, size: number, little: boolean, signed: boolean) => number} */
const writeInteger = (bytes, given, offset, size, little, signed) => {
  const value = +given;
  const bits = size * 8 - (signed ? 1 : 0);
  const limit = 2 ** bits;
  const least = signed ? -limit : 0;
  if (value < least || value > limit - 1) {
    if (size === 1) checkNumber(offset, 'offset');
    throw errors().outOfRange('value', size > 4 ? `>= ${signed ? `-(2 ** ${bits})` : 0} and < 2 ** ${bits}` : `>= ${least} and <= ${limit - 1}`, value);
  }
  const end = endOf(bytes, offset, size);
  binding.writeInteger(bytes, offset, end, little, value);
  return end;
};

/** @type {(bytes: Uint8Array, offset: number) => DataView} */
const viewOf64Bits = (bytes, offset) => {
  endOf(bytes, offset, 8);
  return new DataView(bytes.buffer, bytes.byteOffset + offset, 8);
};

/** @typedef {Record<'read' | 'write', Function> & ThisType<Uint8Array>} Pair */

/** @type {(size: number, little: boolean, signed: boolean) => Pair} */
const integers = (size, little, signed) => ({
  read(offset = 0) { return binding.readInteger(this, offset, endOf(this, offset, size), little, signed); },
  write(/** @type {number} */ value, offset = 0) { return writeInteger(this, value, offset, size, little, signed); },
});

/** @type {(little: boolean, signed: boolean) => Pair} */
const integersOfAnySize = (little, signed) => ({
  /** @type {(this: Uint8Array, offset: number, byteLength: number) => number} */
  read(offset, byteLength) {
    if (offset === undefined) checkNumber(offset, 'offset');
    return binding.readInteger(this, offset, endOf(this, offset, checkedSize(byteLength)), little, signed);
  },
  /** @type {(this: Uint8Array, value: number, offset: number, byteLength: number) => number} */
  write(value, offset, byteLength) { return writeInteger(this, value, offset, checkedSize(byteLength), little, signed); },
});

/** @type {(little: boolean, signed: boolean) => Pair} */
const bigIntegers = (little, signed) => ({
  read(offset = 0) { return viewOf64Bits(this, offset)[signed ? 'getBigInt64' : 'getBigUint64'](0, little); },
  write(/** @type {bigint} */ value, offset = 0) {
    if (typeof value !== 'bigint') throw errors().invalidType('value', 'bigint', value);
    if (signed ? value < -(2n ** 63n) || value >= 2n ** 63n : value < 0n || value >= 2n ** 64n) {
      throw errors().outOfRange('value', signed ? '>= -(2n ** 63n) and < 2n ** 63n' : '>= 0n and < 2n ** 64n', value);
    }
    viewOf64Bits(this, offset).setBigUint64(0, value, little);
    return offset + 8;
  },
});

/** @type {(size: number, little: boolean) => Pair} */
const floats = (size, little) => ({
  read(offset = 0) { return binding.readFloat(this, offset, endOf(this, offset, size), little); },
  write(/** @type {number} */ value, offset = 0) {
    binding.writeFloat(this, offset, endOf(this, offset, size), little, +value);
    return offset + size;
  },
});

/** @param {object} prototype */
function addNumberMethods(prototype) {
  const methods = /** @type {Record<string, Function>} */ (prototype);
  /** @type {(kind: string, pair: Pair) => void} */
  const add = (kind, { read, write }) => {
    const alias = kind.replace('UInt', 'Uint');
    methods[`read${kind}`] = read;
    methods[`write${kind}`] = write;
    methods[`read${alias}`] = read;
    methods[`write${alias}`] = write;
  };
  add('UInt8', integers(1, true, false));
  add('Int8', integers(1, true, true));
  for (const order of ['LE', 'BE']) {
    const little = order === 'LE';
    for (const type of ['UInt', 'Int']) {
      const signed = type === 'Int';
      add(`${type}16${order}`, integers(2, little, signed));
      add(`${type}32${order}`, integers(4, little, signed));
      add(`${type}${order}`, integersOfAnySize(little, signed));
      add(`Big${type}64${order}`, bigIntegers(little, signed));
    }
    add(`Float${order}`, floats(4, little));
    add(`Double${order}`, floats(8, little));
  }
}

module.exports = { addNumberMethods };
