// Reads what built-in objects hold, also where a script has shadowed their members or changed their prototypes.
const { kindOf, namedKeys } = require('./binding');

const { getOwnPropertyDescriptor, getOwnPropertySymbols, getOwnPropertyNames, keys } = Object;
const { propertyIsEnumerable } = Object.prototype;
const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** @type {(prototype: object, name: PropertyKey) => (object: object) => never} */
const reader = (prototype, name) => {
  const { get, value } = getOwnPropertyDescriptor(prototype, name) ?? {};
  return (object) => /** @type {never} */ (Reflect.apply(get ?? value, object, []));
};

/** @type {(list: object) => number} */
const typedLength = reader(typedArrayPrototype, 'length');
/** @type {(list: object) => string} */
const typedName = reader(typedArrayPrototype, Symbol.toStringTag);
/** @type {(date: object) => number} */
const timeOf = reader(Date.prototype, 'getTime');
/** @type {(map: object) => Iterable<[unknown, unknown]>} */
const mapEntries = reader(Map.prototype, 'entries');
/** @type {(set: object) => Iterable<unknown>} */
const setValues = reader(Set.prototype, 'values');
const sizes = { Map: reader(Map.prototype, 'size'), Set: reader(Set.prototype, 'size') };
/** @type {(collection: object) => number} */
const sizeOf = (collection) => sizes[kindOf(collection) === 'Map' ? 'Map' : 'Set'](collection);
/** @type {(buffer: object) => boolean} */
const isDetached = reader(ArrayBuffer.prototype, 'detached');

/** @type {Record<string, ((box: object) => unknown) | undefined>} */
const unbox = Object.fromEntries([String, Number, Boolean, Symbol, BigInt].map(({ name, prototype }) => [name, reader(prototype, 'valueOf')]));

/**
 * Returns a view on the memory of an ArrayBuffer or of a view.
 * @param {object} object
 */
function bytesOf(object) {
  const kind = kindOf(object);
  if (kind === 'ArrayBuffer') return isDetached(object) ? new Uint8Array(0) : new Uint8Array(/** @type {ArrayBuffer} */ (object));
  const prototype = kind === 'DataView' ? DataView.prototype : typedArrayPrototype;
  const buffer = Reflect.get(prototype, 'buffer', object);
  return isDetached(buffer) ? new Uint8Array(0) : new Uint8Array(buffer, Reflect.get(prototype, 'byteOffset', object), Reflect.get(prototype, 'byteLength', object));
}

const flagNames = Object.entries({ g: 'global', i: 'ignoreCase', m: 'multiline', s: 'dotAll', u: 'unicode', y: 'sticky' });

/** @param {object} regexp */
function copyOfRegExp(regexp) {
  /** @param {string} name */
  const slot = (name) => Reflect.get(RegExp.prototype, name, regexp);
  // A pattern that language/surrogates.js has repaired keeps what the script wrote in a property.
  const source = String(slot('source')).includes('(?u:') ? Reflect.get(regexp, 'source') : slot('source');
  return new RegExp(source, flagNames.map(([flag, name]) => (slot(name) ? flag : '')).join(''));
}

/** @type {(object: object, key: PropertyKey) => boolean} */
const isEnumerable = (object, key) => propertyIsEnumerable.call(object, key);

/** @type {(key: string) => boolean} */
const isIndex = (key) => `${Number(key) >>> 0}` === key && key !== '4294967295';

/** @type {(object: object, hiddenToo?: boolean) => symbol[]} */
const symbolsOf = (object, hiddenToo) => getOwnPropertySymbols(object).filter((key) => hiddenToo || isEnumerable(object, key));

/** @type {(object: object, hiddenToo?: boolean) => (string | symbol)[]} */
const keysOf = (object, hiddenToo) => /** @type {(string | symbol)[]} */ (hiddenToo ? getOwnPropertyNames(object) : keys(object)).concat(symbolsOf(object, hiddenToo));

/**
 * keysOf without the indices of an array, typed array or boxed string.
 * @param {object} list
 * @param {boolean} [hiddenToo]
 */
function keysBesideItems(list, hiddenToo) {
  const kind = kindOf(list);
  if (kind === 'Proxy' || (kind === 'Array' && /** @type {unknown[]} */ (list).length < 8)) {
    return keysOf(list, hiddenToo).filter((key) => typeof key === 'symbol' || !isIndex(key));
  }
  const names = namedKeys(list).filter((key) => key !== 'length' || kind === 'TypedArray');
  if (kind !== 'TypedArray') names.unshift('length');
  return [...names.filter((key) => hiddenToo || isEnumerable(list, key)), ...symbolsOf(list, hiddenToo)];
}

/** @type {(value: unknown) => value is Error} */
const isError = (value) => kindOf(value) === 'Error' || value instanceof Error;

module.exports = {
  typedLength, typedName, timeOf, mapEntries, setValues, sizeOf, isDetached, unbox, bytesOf, copyOfRegExp,
  isEnumerable, isIndex, symbolsOf, keysOf, keysBesideItems, isError,
};
