// The module util/types. The answers do not depend on prototypes or tags, except for what the
// loader builds from plain objects: module namespaces and async generators, and for SharedArrayBuffer.
const { kindOf } = require('./binding');

const typedArrayTag = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get;

/** @type {(...kinds: import('./binding').Kind[]) => (value: unknown) => boolean} */
const is = (...kinds) => (value) => kinds.includes(/** @type {import('./binding').Kind} */ (kindOf(value)));

/** @type {(name: string) => (value: unknown) => boolean} */
const isTyped = (name) => (value) => typedArrayTag?.call(value) === name;

/** @type {(value: unknown, kind: import('./binding').Kind, tag: string) => boolean} */
const isTagged = (value, kind, tag) => kindOf(value) === kind && Object.prototype.toString.call(value) === `[object ${tag}]`;

/** @type {(value: unknown) => boolean} */
const isAsyncGeneratorFunction = (value) => isTagged(value, 'Function', 'AsyncGeneratorFunction');

/** @type {(value: unknown) => boolean} */
const isSharedArrayBuffer = (value) => isTagged(value, 'ArrayBuffer', 'SharedArrayBuffer');

/** @type {(name: string) => (value: unknown) => boolean} */
const isCrypto = (name) => (value) => kindOf(value) === 'Object' && Symbol.toStringTag in Object(value)
  && Reflect.get(Object(value), Symbol.toStringTag) === name && value instanceof Reflect.get(name === 'CryptoKey' ? globalThis : require('../crypto/index.js'), name);

module.exports = {
  isAnyArrayBuffer: /** @type {(value: unknown) => value is ArrayBuffer} */ (is('ArrayBuffer')),
  isArgumentsObject: is('Arguments'),
  isArrayBuffer: /** @type {(value: unknown) => value is ArrayBuffer} */ ((value) => kindOf(value) === 'ArrayBuffer' && !isSharedArrayBuffer(value)),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: (/** @type {unknown} */ value) => kindOf(value) === 'AsyncFunction' || isAsyncGeneratorFunction(value),
  isBigInt64Array: isTyped('BigInt64Array'),
  isBigIntObject: is('BigInt'),
  isBigUint64Array: isTyped('BigUint64Array'),
  isBooleanObject: is('Boolean'),
  isBoxedPrimitive: is('String', 'Number', 'Boolean', 'Symbol', 'BigInt'),
  isCryptoKey: isCrypto('CryptoKey'),
  isDataView: /** @type {(value: unknown) => value is DataView} */ (is('DataView')),
  isDate: /** @type {(value: unknown) => value is Date} */ (is('Date')),
  isEventTarget: (/** @type {unknown} */ value) => value instanceof Reflect.get(globalThis, 'EventTarget'),
  isExternal: is(), // only native add-ons make one
  isSharedArrayBuffer,
  isFloat16Array: isTyped('Float16Array'),
  isFloat32Array: isTyped('Float32Array'),
  isFloat64Array: isTyped('Float64Array'),
  isGeneratorFunction: (/** @type {unknown} */ value) => kindOf(value) === 'GeneratorFunction' || isAsyncGeneratorFunction(value),
  isGeneratorObject: (/** @type {unknown} */ value) => kindOf(value) === 'Generator' || isTagged(value, 'Object', 'AsyncGenerator'),
  isInt16Array: isTyped('Int16Array'),
  isInt32Array: isTyped('Int32Array'),
  isInt8Array: isTyped('Int8Array'),
  isKeyObject: isCrypto('KeyObject'),
  isMap: /** @type {(value: unknown) => value is Map<unknown, unknown>} */ (is('Map')),
  isMapIterator: is('MapIterator'),
  isModuleNamespaceObject: (/** @type {unknown} */ value) => isTagged(value, 'Object', 'Module') && Object.getPrototypeOf(value) === null,
  isNativeError: /** @type {(value: unknown) => value is Error} */ (is('Error')),
  isNumberObject: is('Number'),
  isPromise: /** @type {(value: unknown) => value is Promise<unknown>} */ (is('Promise')),
  isProxy: is('Proxy'),
  isRegExp: /** @type {(value: unknown) => value is RegExp} */ (is('RegExp')),
  isSet: /** @type {(value: unknown) => value is Set<unknown>} */ (is('Set')),
  isSetIterator: is('SetIterator'),
  isStringObject: is('String'),
  isSymbolObject: is('Symbol'),
  isTypedArray: is('TypedArray'),
  isUint16Array: isTyped('Uint16Array'),
  isUint32Array: isTyped('Uint32Array'),
  isUint8Array: /** @type {(value: unknown) => value is Uint8Array} */ (isTyped('Uint8Array')),
  isUint8ClampedArray: isTyped('Uint8ClampedArray'),
  isWeakMap: is('WeakMap'),
  isWeakSet: is('WeakSet'),
};
