// structuredClone. A class of the built-in modules takes part through a method under one of the two symbols.
const { kindOf } = require('../util/binding');
const slots = require('../util/slots.js');
const { isSharedArrayBuffer } = require('../util/types.js');

const cloneMethod = Symbol.for('gojaloop.clone');
const transferMethod = Symbol.for('gojaloop.transfer');
const errors = () => require('../errors/index.js');
const errorTypes = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const viewTypes = new Map(['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float16', 'Float32', 'Float64', 'BigInt64', 'BigUint64']
  .map((name) => [`${name}Array`, Reflect.get(globalThis, `${name}Array`)]));
// Classes whose state would be lost without notice.
const uncloneable = /^(WeakRef|FinalizationRegistry|URL|URLSearchParams|(Readable|Writable|Transform)Stream|AsyncGenerator|Intl\..*)$/;
/** @type {WeakSet<object>} */
const marked = new WeakSet();

/** @param {string} message */
const refusal = (message) => new (Reflect.get(globalThis, 'DOMException'))(message, 'DataCloneError');

/** @type {(target: object, key: string, value: unknown, enumerable: boolean) => void} */
const define = (target, key, value, enumerable) => { Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true }); };

class Cloner {
  /** @type {Map<unknown, unknown>} */
  copies = new Map();
  /**
   * Containers are filled from this list and not by recursion, so that any depth will do.
   * @type {(() => void)[]}
   */
  unfilled = [];

  /** @type {(value: unknown) => unknown} */
  copy(value) {
    if (typeof value === 'symbol' || typeof value === 'function') throw refusal(`${String(value)} could not be cloned.`);
    if (typeof value !== 'object' || value === null) return value;
    if (!this.copies.has(value)) this.copies.set(value, this.start(value));
    return this.copies.get(value);
  }

  /** @type {<Copy>(copy: Copy, fill: (copy: Copy) => void) => Copy} */
  later(copy, fill) {
    this.unfilled.push(() => fill(copy));
    return copy;
  }

  /** @type {(object: object, copy: object) => object} */
  withProperties(object, copy) {
    return this.later(copy, () => { for (const [key, value] of Object.entries(object)) define(copy, key, this.copy(value), true); });
  }

  /** @type {(object: object) => unknown} */
  start(object) {
    const kind = kindOf(object) ?? 'Object';
    if (kind === 'Object' && marked.has(object)) throw refusal('Cannot clone object of unsupported type.');
    if (kind === 'Proxy' && object === require('../process/env.js').env) return { ...object };
    try {
      if (kind !== 'Proxy' && cloneMethod in object) return Object(object)[cloneMethod]();
    } catch (error) {
      // An object that only has such a class's prototype is a plain one.
      if (Object(error).code !== 'ERR_INVALID_THIS') throw error;
    }
    switch (kind) {
      case 'Array': return this.withProperties(object, new Array(/** @type {unknown[]} */ (object).length));
      case 'Date': return new Date(slots.timeOf(object));
      case 'RegExp': return slots.copyOfRegExp(object);
      case 'Map': return this.later(new Map(), (map) => { for (const [key, value] of [...slots.mapEntries(object)]) map.set(this.copy(key), this.copy(value)); });
      case 'Set': return this.later(new Set(), (set) => { for (const value of [...slots.setValues(object)]) set.add(this.copy(value)); });
      case 'String':
      case 'Number':
      case 'Boolean':
      case 'BigInt': return Object(slots.unbox[kind]?.(object));
      case 'ArrayBuffer':
        if (slots.isDetached(object)) throw refusal('An ArrayBuffer is detached and could not be cloned.');
        return isSharedArrayBuffer(object) ? object : slots.bytesOf(object).slice().buffer;
      case 'DataView':
      case 'TypedArray': {
        const { buffer, byteOffset, byteLength } = /** @type {DataView} */ (object);
        const memory = /** @type {ArrayBuffer} */ (this.copy(buffer));
        return kind === 'DataView' ? new DataView(memory, byteOffset, byteLength) : new (viewTypes.get(slots.typedName(object)))(memory, byteOffset, slots.typedLength(object));
      }
      case 'Error': return this.error(/** @type {Error} */ (object));
      case 'Object':
        if (!uncloneable.test(String(Reflect.get(object, Symbol.toStringTag)))) return this.withProperties(object, {});
        break;
      default:
    }
    throw refusal(`#<${kind === 'Object' ? Reflect.get(object, Symbol.toStringTag) : kind}> could not be cloned.`);
  }

  /** @param {Error} error */
  error(error) {
    const Type = errorTypes.find(({ name }) => name === error.name) ?? Error;
    const copy = new Type(Object.hasOwn(error, 'message') ? String(error.message) : undefined);
    copy.stack = typeof error.stack === 'string' ? error.stack : undefined;
    return this.later(copy, () => { if (Object.hasOwn(error, 'cause')) define(copy, 'cause', this.copy(error.cause), false); });
  }
}

/** @type {(options: unknown) => object[]} */
function transferList(options) {
  /** @param {string} message */
  const invalid = (message) => errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `Failed to execute 'structuredClone': ${message}`);
  if (options === undefined || options === null) return [];
  if (Object(options) !== options) throw invalid('Options cannot be converted to a dictionary');
  const { transfer = [] } = Object(options);
  if (Object(transfer) !== transfer || typeof transfer[Symbol.iterator] !== 'function') throw invalid('transfer in Options can not be converted to sequence.');
  const list = [...transfer];
  for (const [i, item] of list.entries()) {
    if (Object(item) !== item) throw invalid(`transfer in Options[${i}] is not an object.`);
    if (list.indexOf(item) < i) throw refusal(`Transfer list contains duplicate ${item[Symbol.toStringTag]}`);
    if (kindOf(item) === 'ArrayBuffer' ? isSharedArrayBuffer(item) : !(transferMethod in item)) throw refusal('Found invalid object in transferList.');
  }
  return list;
}

/** @type {(...args: unknown[]) => unknown} */
function structuredClone(...args) {
  if (args.length === 0) throw errors().missingArguments('value');
  const transfers = transferList(args[1]);
  const buffers = transfers.filter((item) => kindOf(item) === 'ArrayBuffer');
  const cloner = new Cloner();
  for (const item of transfers) {
    if (buffers.includes(item)) cloner.copy(item);
    else cloner.copies.set(item, Reflect.get(item, transferMethod).call(item));
  }
  const copy = cloner.copy(args[0]);
  for (const fill of cloner.unfilled) fill();
  // A buffer is given up only once nothing can fail.
  for (const buffer of buffers) ArrayBuffer.prototype.transfer.call(buffer, 0);
  return copy;
}

/** @param {unknown} value */
function markAsUncloneable(value) {
  if (typeof value === 'object' && value !== null) marked.add(value);
}

/**
 * Reports whether the properties of an ordinary object are all that there is to copy.
 * @param {object} object
 */
const isPlain = (object) => !marked.has(object) && !(cloneMethod in object) && !uncloneable.test(String(Reflect.get(object, Symbol.toStringTag)));

module.exports = { structuredClone, isPlain, markAsUncloneable };
