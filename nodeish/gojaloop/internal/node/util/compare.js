// Deep comparison: loose, strict, and partial, where the second value need only be contained in the first.
const { kindOf, sameBytes } = require('./binding');
const slots = require('./slots.js');

const { getPrototypeOf, hasOwn, is } = Object;
const { toString } = Object.prototype;
const { get } = Reflect;
const equals = Symbol.for('gojaloop.equals');

/** @type {(value: unknown) => value is object} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {object} object */
function kindThroughProxy(object) {
  const kind = kindOf(object);
  if (kind !== 'Proxy') return kind;
  return Array.isArray(object) ? 'Array' : 'Object';
}

/** @type {(a: unknown, b: unknown) => boolean} */
const looselyEqual = (a, b) => a == b || is(a, b); // eslint-disable-line eqeqeq

class Comparison {
  /**
   * @param {'loose' | 'strict' | 'partial'} mode
   * @param {boolean} checksTypes whether both must have the same class
   */
  constructor(mode, checksTypes) {
    this.isLoose = mode === 'loose';
    this.isPartial = mode === 'partial';
    this.checksTypes = checksTypes;
    /**
     * The objects of both sides that are being compared.
     * @type {Set<object>}
     */
    this.open = new Set();
  }

  /** @type {(a: unknown, b: unknown) => boolean} */
  same(a, b) {
    if (is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return this.isLoose && !isObject(a) && !isObject(b) && looselyEqual(a, b);
    const kind = kindThroughProxy(a);
    if (kind !== kindThroughProxy(b) || toString.call(a) !== toString.call(b)) return false;
    if (this.checksTypes && !sameType(a, b)) return false;
    // Two cycles are the same if they close at the same step.
    const { open } = this;
    if (open.has(a) || open.has(b)) return open.has(a) && open.has(b);
    open.add(a).add(b);
    const result = this.sameContents(a, b, kind) && this.sameProperties(a, b, kind === 'Array' || kind === 'TypedArray' || kind === 'String');
    open.delete(a);
    open.delete(b);
    return result;
  }

  /** @type {(a: number, b: number) => boolean} */
  sameCount(a, b) { return this.isPartial ? a >= b : a === b; }

  /** @type {(a: object, b: object, kind: import('./binding').Kind | undefined) => boolean} */
  sameContents(a, b, kind) {
    switch (kind) {
      case 'Array': return this.sameItems(/** @type {unknown[]} */ (a), /** @type {unknown[]} */ (b));
      case 'Date': return is(slots.timeOf(a), slots.timeOf(b));
      case 'RegExp': return ['source', 'flags', 'lastIndex'].every((key) => get(a, key) === get(b, key));
      case 'TypedArray':
        if (slots.typedName(a) !== slots.typedName(b)) return false;
        if (this.isLoose && slots.typedName(a).startsWith('Float')) {
          const floats = /** @type {Float64Array} */ (a);
          return floats.length === slots.typedLength(b) && floats.every((item, i) => item === get(b, i));
        }
        return this.sameMemory(a, b);
      case 'ArrayBuffer':
      case 'DataView': return this.sameMemory(a, b);
      case 'Set': return this.sameMembers(new Map(Array.from(slots.setValues(a), (key) => [key, 0])), Array.from(slots.setValues(b), (key) => [key, 0]));
      case 'Map': return this.sameMembers(new Map(slots.mapEntries(a)), [...slots.mapEntries(b)]);
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise': return false;
      case 'String':
      case 'Number':
      case 'Boolean':
      case 'Symbol':
      case 'BigInt': return is(slots.unbox[kind]?.(a), slots.unbox[kind]?.(b));
      default:
    }
    if (slots.isError(a) || slots.isError(b)) return slots.isError(a) && slots.isError(b) && this.sameErrors(a, b);
    if (equals in a) return Object(a)[equals](b);
    return toString.call(a) !== '[object URL]' || get(a, 'href') === get(b, 'href');
  }

  /** @type {(a: Error, b: Error) => boolean} */
  sameErrors(a, b) {
    if (this.isPartial ? hasOwn(b, 'cause') && !hasOwn(a, 'cause') : hasOwn(a, 'cause') !== hasOwn(b, 'cause')) return false;
    return ['message', 'name', 'cause', 'errors'].every((key) => {
      const expected = get(b, key);
      const isLeftOut = this.isPartial && (key === 'message' ? expected === '' : expected === undefined && !hasOwn(b, key));
      return isLeftOut || slots.isEnumerable(b, key) || this.same(get(a, key), expected);
    });
  }

  /** @type {(a: object, b: object) => boolean} */
  sameMemory(a, b) {
    const [bytes, wanted] = [slots.bytesOf(a), slots.bytesOf(b)];
    if (!this.isPartial || bytes.length <= wanted.length) return sameBytes(bytes, wanted);
    let from = 0;
    return wanted.every((byte) => (from = bytes.indexOf(byte, from) + 1) > 0);
  }

  /** @type {(a: unknown[], b: unknown[]) => boolean} */
  sameItems(a, b) {
    if (!this.sameCount(a.length, b.length)) return false;
    /** @param {unknown[]} array */
    const indices = (array) => Object.keys(array).filter(slots.isIndex).map(Number);
    if (this.isPartial) {
      const items = indices(a);
      let next = 0;
      return indices(b).every((index) => {
        while (next < items.length) if (this.same(a[items[next++]], b[index])) return true;
        return false;
      });
    }
    for (let i = 0; i < a.length; i++) {
      const item = a[i];
      const other = b[i];
      if ((item === undefined || other === undefined) && !(hasOwn(a, i) && hasOwn(b, i))) {
        // An array with holes may be far longer than its items are many.
        const filled = indices(a);
        return filled.length === indices(b).length && filled.every((index) => index < i || (hasOwn(b, index) && this.same(a[index], b[index])));
      }
      if (!is(item, other) && !this.same(item, other)) return false;
    }
    return true;
  }

  /**
   * Pairs each wanted entry with another one of entries, which it uses up.
   * @type {(entries: Map<unknown, unknown>, wanted: [unknown, unknown][]) => boolean}
   */
  sameMembers(entries, wanted) {
    if (!this.sameCount(entries.size, wanted.length)) return false;
    const unpaired = wanted.filter(([key, value]) => !(entries.has(key) && this.same(entries.get(key), value) && entries.delete(key)));
    return unpaired.every(([key, value]) => {
      if (!this.isLoose && !isObject(key)) return false;
      for (const [otherKey, otherValue] of entries) {
        if (this.same(otherKey, key) && this.same(otherValue, value)) return entries.delete(otherKey);
      }
      return false;
    });
  }

  /** @type {(a: object, b: object, hasItems: boolean) => boolean} */
  sameProperties(a, b, hasItems) {
    /** @param {object} object */
    const keysOf = (object) => {
      const keys = hasItems ? slots.keysBesideItems(object) : slots.keysOf(object);
      return this.isLoose ? keys.filter((key) => typeof key === 'string') : keys;
    };
    const keys = keysOf(b);
    if (!this.isPartial && keysOf(a).length !== keys.length) return false;
    for (const key of keys) {
      if (!slots.isEnumerable(a, key) || !this.same(get(a, key), get(b, key))) return false;
    }
    return true;
  }
}

/**
 * Objects of one built-in class count as alike, also if one inherits through a further prototype.
 * @type {(a: object, b: object) => boolean}
 */
function sameType(a, b) {
  if (getPrototypeOf(a) === getPrototypeOf(b)) return true;
  return a.constructor !== undefined && a.constructor === b.constructor && !hasOwn(a, 'constructor');
}

/** @type {(val1: unknown, val2: unknown, skipPrototype?: boolean) => boolean} */
const isDeepStrictEqual = (val1, val2, skipPrototype) => new Comparison('strict', !skipPrototype).same(val1, val2);

/** @type {(a: unknown, b: unknown) => boolean} */
const isDeepEqual = (a, b) => new Comparison('loose', false).same(a, b);

/** @type {(whole: unknown, part: unknown) => boolean} */
const contains = (whole, part) => new Comparison('partial', false).same(whole, part);

module.exports = { isDeepStrictEqual, isDeepEqual, contains, looselyEqual };
